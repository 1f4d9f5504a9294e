"""Components, judged on the blocks that they compile to."""

import json
import re
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import Literal, get_args, get_origin

import numpy as np
import pytest
from pydantic import ValidationError
from scipy import ndimage

from bobcrew.workshops.minecraft.blueprint.components import Component
from bobcrew.workshops.minecraft.blueprint.components.pen import cut
from bobcrew.workshops.minecraft.blueprint.document import Blueprint
from bobcrew.workshops.minecraft.game import registry, traits
from bobcrew.workshops.minecraft.turning import turned
from bobcrew.workshops.minecraft.validation.faults import Expected
from bobcrew.workshops.minecraft.validation.quality import judge
from bobcrew.workshops.minecraft.validation.site import Site
from bobcrew.workshops.minecraft.validation.walking import BELOW, MARGIN, Walk
from support.blueprints import blocks_of, compiled, section

EVERY = {model.model_fields["component"].default: model for model in get_args(get_args(Component)[0])}
PAGE = (Path(__file__).parents[4] / "docs/minecraft/components.md").read_text(encoding="utf-8")
SHARED = {"component", "start", "end", "block", "trim", "phase", "repeat", "mirror"}
PALETTE = {"plain": "red_wool", "mixed": {"cobblestone": 2, "andesite": 1}}
MATERIALS = ("stone_bricks", "iron_block", "spruce_log", "$plain", "$mixed")
FRONT_SOUTH = {"arch": {"along": "x"}, "bridge": {"along": "x"}, "wall_gate": {"facing": "south"}}
FRONT_SOUTH["gable_roof"] = {"ridge": "z"}


def step(name, size, block="stone_bricks", **fields):
    return {"component": name, "start": (0, 0, 0), "end": [n - 1 for n in size], "block": block, **fields}


def built(name, size, block="stone_bricks", **fields):
    return compiled(step(name, size, block, **fields), palette=PALETTE)


def choices(annotation):
    if annotation is bool:
        return [True, False]
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [choice for inner in get_args(annotation) for choice in choices(inner)]


def reached(grid):
    """Where a player's feet get to from outside, by [y, z, x], with a layer above the grid."""
    walk = Walk(Site(grid), arrives_from_above=False)
    return np.array([walk.reached_in(y + BELOW)[MARGIN:-MARGIN, MARGIN:-MARGIN] for y in range(grid.size[1] + 1)])


def assert_sound(grid):
    assert judge(grid, Expected()) == []
    for block in grid.palette:
        assert registry.exists(block.name), block
        assert registry.state_problems(block) == []
    ladders = np.array([block.name == "ladder" for block in grid.palette])[grid.cells]
    assert not ladders.any() or reached(grid)[:-1][ladders].all()


def assert_extent(name, grid, size):
    if name in ("statue_armature", "staircase"):
        assert grid.origin[1] == 0
        assert grid.size[1] in (size[1], size[1] + (name == "staircase"))
        assert all(0 <= grid.origin[axis] <= size[axis] - grid.size[axis] for axis in (0, 2))
    else:
        assert (grid.origin, grid.size) == ((0, 0, 0), tuple(size))


@pytest.mark.parametrize("name", EVERY)
def test_the_smallest_is_sound(name):
    grid = built(name, EVERY[name].smallest, **FRONT_SOUTH.get(name, {}))
    assert_extent(name, grid, EVERY[name].smallest)
    assert_sound(grid)


@pytest.mark.slow
@pytest.mark.parametrize("name", EVERY)
def test_any_size_options_and_materials_give_the_stated_extent_and_no_fault(name):
    dice, model = Random(name), EVERY[name]
    across = max(3, model.smallest[0], model.smallest[2])
    for spare in (1, 3, 5, 8, 12, 16, 20, 24):
        size = [least + dice.randint(0, spare) for least in (across, model.smallest[1], across)]
        options = {key: choices(field.annotation) for key, field in model.model_fields.items() if key not in SHARED}
        fields = {key: dice.choice(values) for key, values in options.items() if values}
        grid = built(name, size, dice.choice(MATERIALS), trim=dice.choice((None, *MATERIALS)), **fields)
        assert_extent(name, grid, size)
        assert_sound(grid)


@pytest.mark.parametrize("name", EVERY)
def test_a_box_past_the_limits_is_refused_with_the_range(name):
    model, fields = EVERY[name], FRONT_SOUTH.get(name, {})
    Blueprint(name="x", steps=[step(name, model.largest, **fields)])
    for axis, (least, most) in enumerate(zip(model.smallest, model.largest, strict=True)):
        for wrong in {least - 1, most + 1} - {0}:
            size = [*model.largest[:axis], wrong, *model.largest[axis + 1 :]]
            with pytest.raises(ValidationError, match=f"{least} to {most} blocks along {'xyz'[axis]}, not {wrong}"):
                Blueprint(name="x", steps=[step(name, size, **fields)])


@pytest.mark.slow
@pytest.mark.parametrize("name", ["room", "wall_gate", "platform", "staircase", "statue_armature"])
def test_another_facing_gives_the_same_build_turned(name):
    south = built(name, (13, 10, 11), facing="south")
    for quarters, facing in enumerate(("west", "north", "east"), 1):
        size = (11, 10, 13) if quarters % 2 else (13, 10, 11)
        assert built(name, size, facing=facing).holds_the_same_as(turned(south, quarters)), facing


def test_corners_come_in_any_order_and_the_cursor_repeat_and_mirror_apply():
    column = {"component": "column", "start": (2, 2, 0), "end": (2, 0, 0), "block": "stone", "mirror": "x"}
    grid = compiled({"op": "move", "by": (10, 0, 0)}, column | {"repeat": {"times": 2, "by": (2, 0, 0)}})
    assert (grid.origin, section(blocks_of(grid), z=0)) == ((6, 0, 0), ["s.s...s.s"] * 3)


def test_a_blueprint_with_components_survives_json():
    blueprint = Blueprint(name="x", steps=[step("room", (5, 4, 5), door=None), step("sphere", (3, 3, 3))])
    assert Blueprint.model_validate_json(blueprint.model_dump_json()) == blueprint


def test_a_material_is_cut_where_it_can_be():
    assert cut("stone_bricks", "stairs", half="top") == "stone_brick_stairs[half=top]"
    assert cut("red_wool", "stairs", half="top") == "red_wool"
    assert (cut("oak_log", "fence"), cut("gold_block", "fence")) == ("oak_fence", "iron_bars")
    assert (cut("$wall", "slab"), cut("$trim_slab", "slab")) == ("$wall_slab", "$trim_slab")


def test_an_arch_is_cut_through_a_wall_and_a_pointed_one_narrows_sooner():
    wall = {"op": "box", "start": (0, 0, 0), "end": (12, 13, 0), "block": "dirt"}
    round_, pointed = (compiled(wall, step("arch", (13, 14, 1), style=style)) for style in ("round", "pointed"))
    gaps = [(grid.cells[:, 0] == 0).sum(axis=1) for grid in (round_, pointed)]
    assert gaps[0][0] == gaps[1][0] == 9
    assert gaps[0][9] > gaps[1][9] > 0
    assert gaps[0][12] == gaps[1][12] == 0


@pytest.mark.parametrize("size", [(7, 5, 3), (8, 7, 4), (21, 8, 5), (22, 13, 7), (57, 12, 9)])
def test_a_bridge_is_crossed_without_a_jump_and_is_open_underneath(size):
    blocks, road = blocks_of(built("bridge", size)), []
    for x in range(size[0]):
        y = max(y for y in range(size[1]) if (x, y, size[2] // 2) in blocks)
        block = blocks[x, y, size[2] // 2]
        top = 2 * y + max(box.top for box in traits.of(block).boxes) // 8
        road += [top - (block.is_stairs and block.facing == side) for side in ("east", "west")]
    assert road[0] == road[-1] == 2
    assert max(abs(a - b) for a, b in pairwise(road)) == 1
    assert not any((size[0] // 2, 0, z) in blocks for z in range(size[2]))


def test_a_level_bridge_has_its_road_three_below_the_top():
    assert reached(compiled(step("bridge", (31, 6, 5), level=True)))[3, 2].all()


@pytest.mark.slow
@pytest.mark.parametrize("size", [(9, 7, 3), (16, 10, 3), (24, 12, 4), (35, 14, 5), (65, 23, 7), (58, 30, 12)])
def test_a_wall_has_an_open_gate_and_a_walk_from_end_to_end(size):
    grid = built("wall_gate", size, roof="bricks")
    assert not grid.cells[1:3, :, size[0] // 2].any()
    feet = reached(grid)
    # A player steps across the head of a ladder.
    feet[1:] |= feet[:-1] & np.array([block.name == "ladder" for block in grid.palette])[grid.cells]
    assert feet[4:, :, 1:-1].any(axis=1).all(axis=1).any()


def test_a_wall_has_spires_from_eighteen_high():
    for height, spired in ((17, False), (18, True)):
        assert ("minecraft:gold_block" in built("wall_gate", (21, height, 5), roof="gold_block").materials) == spired


@pytest.mark.parametrize("size", [(1, 6, 6), (5, 13, 20), (3, 9, 3), (6, 14, 7)])
def test_a_staircase_leads_to_its_top(size):
    assert reached(built("staircase", size))[size[1]].any()


def test_a_staircase_with_no_room_to_climb_is_refused():
    with pytest.raises(ValidationError, match="needs 6 blocks of length towards the north, or 3 x 3"):
        Blueprint(name="x", steps=[step("staircase", (2, 6, 5))])


@pytest.mark.slow
def test_a_lattice_tower_is_open_narrows_and_is_climbed_to_its_cabin():
    grid = built("lattice_tower", (31, 72, 31))
    widths = [np.ptp(np.flatnonzero(grid.cells[y].any(axis=0))) + 1 for y in (0, 20, 35, 55)]
    assert all(lower > upper for lower, upper in pairwise(widths))
    assert not grid.cells[:8, :, 15].any()
    assert ndimage.label(grid.cells[0] > 0)[1] == 4
    assert reached(grid)[62].sum() >= 6
    assert "minecraft:ladder" not in built("lattice_tower", (11, 24, 11), ladder=False).materials


def test_the_way_between_the_ladders_leaves_no_girder_loose():
    assert_sound(built("lattice_tower", (18, 42, 26)))


@pytest.mark.slow
@pytest.mark.parametrize("size", [(5, 5, 5), (16, 9, 11), (21, 30, 21), (30, 6, 30)])
@pytest.mark.parametrize(
    "shape",
    [("sphere", {}), ("cylinder", {}), *(("dome", {"style": style}) for style in ("round", "pointed", "onion"))],
)
def test_a_hollow_shape_has_no_gap(shape, size):
    name, fields = shape
    solid, shell = (built(name, size, hollow=hollow, **fields).cells > 0 for hollow in (False, True))
    ground = np.full((1, *shell.shape[1:]), name == "dome")
    assert shell.sum() < solid.sum()
    assert np.array_equal(ndimage.binary_fill_holes(np.concatenate([ground, shell]))[1:], solid)


@pytest.mark.parametrize("size", [(11, 6, 9), (12, 3, 9), (9, 14, 7)])
def test_a_gable_roof_encloses_its_attic(size):
    roof = built("gable_roof", size, ridge="z", gable="dirt").cells > 0
    assert not roof[0, 3, size[0] // 2]
    assert ndimage.binary_fill_holes(np.concatenate([np.ones_like(roof[:1]), roof]))[1, 3, size[0] // 2]


def test_a_figure_is_symmetrical_until_it_raises_its_right_hand():
    standing = built("statue_armature", (21, 36, 21)).cells
    assert np.array_equal(standing, standing[:, :, ::-1])
    blocks = blocks_of(built("statue_armature", (21, 36, 21), pose="raised", right="torch"))
    (x, _, _), flame = max(blocks.items(), key=lambda item: item[0][1])
    assert (flame.name, x < 10) == ("glowstone", True)


@pytest.mark.slow
@pytest.mark.parametrize("example", re.findall(r"```json\n(.*?)```", PAGE, re.DOTALL), ids=lambda text: text[15:25])
def test_the_documented_examples_are_sound(example):
    assert_sound(compiled(*json.loads(f"[{example}]")))


@pytest.mark.parametrize("name", EVERY)
def test_the_page_has_every_limit_field_and_value(name):
    model = EVERY[name]
    limits = " | ".join(f"{least} to {most}" for least, most in zip(model.smallest, model.largest, strict=True))
    assert f"| `{name}` | {limits} |" in PAGE
    assert f'"component": "{name}"' in PAGE
    part = PAGE.split(f"## `{name}`")[1].split("\n## ")[0]
    for key, field in model.model_fields.items():
        if key not in SHARED:
            values = [] if key == "facing" else [value for value in choices(field.annotation) if isinstance(value, str)]
            assert [word for word in (key, *values) if f"`{word}`" not in part] == []
