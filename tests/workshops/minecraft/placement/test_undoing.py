from dataclasses import replace

import numpy as np
import pytest
from nbtlib import parse_nbt as tags

from bobcrew.workshops.minecraft.boxes import Box
from bobcrew.workshops.minecraft.game import registry, versions
from bobcrew.workshops.minecraft.placement import belongings, leftovers, likeness, replies, steps, undoing
from bobcrew.workshops.minecraft.placement.changes import Change, Survey
from bobcrew.workshops.minecraft.placement.world import About, Answer, Outcome
from support import lands
from support.physics import Replay, blocks_of, contents_of
from support.schematics import CHEST, SIGN, grid_of, states

CORNER = (0, 64, 0)
DOOR = {(0, 0, 0): "stone", (0, 1, 0): "oak_door[half=lower]", (0, 2, 0): "oak_door[half=upper]"}
either_way = pytest.mark.parametrize("reads", [True, False], ids=["player", "rcon"])


def still_placed(world, change):
    return undoing.standing(world, change).still


class Land:
    """The part of a `World` that looks at blocks, which are given from `CORNER`."""

    about = About(versions=(versions.named("1.16.5"),), plugins=False, operator=True)

    def __init__(self, blocks, reads, held=None, tells=True):
        self.blocks, self.reads, self.held, self.tells, self.probes = blocks, reads, held or {}, tells, 0

    def read(self, box):
        assert self.reads
        return self._grid(box)

    def _grid(self, box):
        moved = {tuple(np.add(at, CORNER) - box.low): state for at, state in self.blocks.items()}
        return grid_of(
            {at: it for at, it in moved.items() if Box.sized((0, 0, 0), box.size).holds(Box(at, at))}, box.size
        )

    def occupied(self, box, cells):
        return cells & (self._grid(box).cells > 0)

    def differing(self, box, grid, cells):
        self.probes += int(cells.sum())
        assert all(registry.exists(grid.palette[number].name, *self.about.versions) for number in grid.cells[cells])
        return likeness.differing(self._grid(box), grid, cells)

    def contents(self, at):
        return tags(self.held.get(tuple(np.subtract(at, CORNER)), "{}")) if self.tells else None

    def visit(self, box):
        pass

    def run(self, command):
        return Answer(Outcome.UNKNOWN)


def change_of(blocks, size=None, held=None):
    grid = grid_of(blocks, size, block_entities={at: tags(text) for at, text in (held or {}).items()})
    return Change(CORNER, grid, np.ones(grid.cells.shape, bool))


def survey_of(blocks, size, held=None):
    before = change_of(blocks, size, held).grid
    return Survey(before=before, unread=np.zeros(before.cells.shape, bool))


def left(still):
    return {(x, y, z) for y, z, x in np.argwhere(~still).tolist()}


@either_way
@pytest.mark.parametrize(
    ("placed", "found", "still"),
    [
        ("oak_trapdoor[open=false]", "oak_trapdoor[open=true]", True),
        ("grass_block", "dirt", True),
        ("dirt", "grass_block[snowy=false]", True),
        ("farmland", "grass_block", True),
        ("air", "water[level=3]", True),
        ("air", "cave_air", True),
        ("red_concrete_powder", "red_concrete", True),
        ("brain_coral_block", "dead_brain_coral_block", True),
        ("cauldron", "stone", False),
        ("stone", "air", False),
        ("stone", "dirt", False),
        ("air", "stone", False),
        ("red_concrete", "red_concrete_powder", False),
    ],
)
def test_a_cell_still_holds_a_block_that_only_time_has_changed(placed, found, still, reads):
    assert still_placed(Land({(0, 0, 0): found}, reads), change_of({(0, 0, 0): placed})).item() == still


@pytest.mark.parametrize(
    ("placed", "found", "still"),
    [
        ("copper_block", "oxidized_copper", True),
        ("exposed_cut_copper_stairs", "weathered_cut_copper_stairs", True),
        ("weathered_copper", "exposed_copper", False),
        ("waxed_copper_block", "exposed_copper", False),
    ],
)
def test_copper_only_gets_older(placed, found, still):
    assert still_placed(Land({(0, 0, 0): found}, True), change_of({(0, 0, 0): placed})).item() == still


@either_way
def test_a_changed_chest_or_sign_stays_with_what_holds_it_up(reads):
    blocks = {(0, 0, 0): "stone", (0, 1, 0): "sand", (0, 2, 0): "oak_sign", (1, 0, 0): "stone", (1, 1, 0): "chest"}
    blocks |= {(2, 0, 0): "barrel", (2, 1, 0): "oak_wall_sign[facing=east]"}
    change = change_of(blocks, held={(0, 2, 0): SIGN, (2, 0, 0): CHEST, (2, 1, 0): SIGN})
    now = {(0, 2, 0): SIGN.replace("café", "pub"), (1, 1, 0): CHEST, (2, 0, 0): CHEST, (2, 1, 0): SIGN}
    found = undoing.standing(Land(blocks, reads, now), change)
    assert left(found.still) == {(0, 0, 0), (0, 1, 0), (0, 2, 0), (1, 1, 0)}
    assert (set(found.kept), found.holding, found.unchecked) == ({(0, 66, 0), (1, 65, 0)}, 2, ())


@pytest.mark.parametrize("plugins", [False, True])
def test_a_container_is_taken_back_unseen_only_if_the_server_has_no_command_to_tell_its_contents(plugins):
    blocks = {(0, 0, 0): "chest"}
    land = Land(blocks, True, tells=False)
    land.about = replace(land.about, plugins=plugins)
    found = undoing.standing(land, change_of(blocks, held={(0, 0, 0): CHEST}))
    assert (found.still.item(), found.unchecked, found.untold) == (
        not plugins,
        (CORNER,) * (not plugins),
        (CORNER,) * plugins,
    )


def test_a_server_that_tells_only_of_failures_keeps_each_container_that_is_not_proven_empty():
    with lands.opened(reads=True) as land:
        for x, (state, held) in enumerate([("chest", ""), ("chest", CHEST), ("lectern", '{Book:{id:"written_book"}}')]):
            land.game.set((x, 64, 0), state, held)

        def mute(command):
            answer = replies.answer(land.game.run(command))
            return Answer(Outcome.SILENT) if answer.outcome == Outcome.DONE else answer

        land.world.run, land.world.contents = mute, lambda at: None
        found = undoing.standing(land.world, change_of({(0, 0, 0): "chest", (1, 0, 0): "chest", (2, 0, 0): "lectern"}))
    assert (left(found.still), found.untold) == ({(1, 0, 0), (2, 0, 0)}, ((1, 64, 0), (2, 64, 0)))


@pytest.mark.parametrize(
    ("ours", "theirs", "alike"),
    [
        (CHEST, '{Items: [{count: 3, Slot: 0b, id: "minecraft:diamond"}], Lock: ""}', True),
        (CHEST, CHEST.replace("3b", "4b"), False),
        (CHEST, "{Items: []}", False),
        ("{}", "{Items: [], BurnTime: 0s}", True),
        ("{}", '{Book: {id: "minecraft:written_book", count: 1}}', False),
        (SIGN, """{front_text: {messages: ["Bob's café", "", "", ""]}, back_text: {messages: ["", ""]}}""", True),
        (SIGN, """{Text1: '{"extra":[{"text":"Bob\\'s "},"café"],"text":""}', Text2: '{"text":""}'}""", True),
        ("""{Text1: '{"text":"12"}'}""", '{front_text: {messages: ["12"]}}', True),
        ("{}", '{back_text: {messages: ["", "mine"]}}', False),
        ("{}", "{Items: 3}", False),
    ],
)
def test_contents_are_compared_however_the_server_spells_them(ours, theirs, alike):
    assert belongings.alike(tags(ours), tags(theirs)) == alike


@either_way
def test_the_wall_behind_a_players_torch_stays_but_not_the_roof_under_snow(reads):
    wall = {(0, y, 0): "stone" for y in range(3)}
    land = Land(wall | {(1, 1, 0): "wall_torch[facing=east]", (0, 3, 0): "snow"}, reads)
    assert left(still_placed(land, change_of(wall, (2, 3, 1)))) == {(0, 1, 0), (1, 1, 0)}


def test_a_player_sees_what_leans_on_a_build_from_outside():
    wall = {(0, y, 0): "stone" for y in range(3)}
    land = Land(wall | {(-1, 0, 0): "ladder[facing=west]", (0, 3, 0): "torch"}, True)
    assert left(still_placed(land, change_of(wall))) == {(0, 0, 0), (0, 2, 0)}


@pytest.mark.parametrize(("was", "stays"), [("dirt", set()), ("air", {(0, 0, 0)})])
def test_a_support_is_taken_back_if_the_old_block_serves_as_well(was, stays):
    land, change = Land({(0, 0, 0): "stone", (0, 1, 0): "sand"}, True), change_of({(0, 0, 0): "stone"})
    assert left(undoing.standing(land, change, survey_of({(0, 0, 0): was}, (1, 1, 1))).still) == stays


@pytest.mark.parametrize("more", [0, 1])
def test_only_so_many_of_the_players_blocks_are_probed(more):
    count = leftovers.MAX_PROBED + more
    floor = {(x, 0, 0): "stone" for x in range(count)}
    land = Land(floor | {(x, 1, 0): "torch" for x in range(count)}, False)
    assert undoing.standing(land, change_of(floor, (count, 2, 1))).holding == (0 if more else count)


def test_an_undo_restores_blocks_and_contents_and_empties_what_was_not_read():
    old, size = DOOR | {(1, 0, 0): "chest", (1, 1, 0): "dirt"}, (2, 3, 1)
    new = {(1, 0, 0): "chest", (1, 1, 0): "stone", (0, 1, 0): "wall_torch[facing=west]", (1, 2, 0): "sand"}
    change, survey = change_of(new, size, {(1, 0, 0): SIGN}), survey_of(old, size, {(1, 0, 0): CHEST})
    survey.unread[1, 0, 1] = True
    found = undoing.standing(Land(new, True, {(1, 0, 0): SIGN}), change, survey)
    world = Replay(change.grid)
    for station in steps.of(undoing.reverse(change, survey, found.still), found.found, 64):
        for fill in station.fills:
            world.run(fill)
    assert world.blocks == blocks_of(grid_of(DOOR | {(1, 0, 0): "chest"}))
    assert world.contents == contents_of(survey.before)


def test_half_a_door_is_not_put_back_under_a_players_block():
    change, still = change_of({}, (1, 3, 1)), np.array([True, True, False]).reshape(3, 1, 1)
    undo = undoing.reverse(change, survey_of(DOOR, (1, 3, 1)), still)
    assert left(undo.cells) == {(0, 2, 0)}
    assert states(replace(undo.grid, cells=undo.grid.cells * undo.cells)) == {(0, 0, 0): "stone"}
