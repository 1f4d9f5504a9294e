"""Building on a server, and undoing it, through the command line."""

import re
import threading
from contextlib import ExitStack, contextmanager

import numpy as np
import pytest

from bobcrew.cli import output
from bobcrew.runtime import leases
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.jobs import engine, records, routing, stalls, workflows
from bobcrew.runtime.leases import LeaseRow
from bobcrew.workshops import registry
from bobcrew.workshops.minecraft import formats
from bobcrew.workshops.minecraft.blocks import Block
from bobcrew.workshops.minecraft.placement import connections, filling, health, plans, servers, steps
from bobcrew.workshops.minecraft.placement.job import carrying, laying, shift
from bobcrew.workshops.minecraft.preview import sheet
from bobcrew.workshops.minecraft.voxels import Grid
from bobcrew.workshops.protocol import Plan
from support import lands, squid
from support.bob import eventually, read_independently
from support.game import OVERWORLD, Game, refused_by_mecha
from support.repeats import long

pytestmark = pytest.mark.slow

CORNER = (-10, 64, -5)
AT = ("--at", "-10,64,-5")
WOOLS = [f"{colour}_wool" for colour in ("red", "blue", "lime", "white", "black")]
POSTS = {(2 * x, 0, 2 * z): WOOLS[(x + 2 * z) % 5] for x in range(12) for z in range(10)}
"""No two touch, so it takes a command a block."""
WALL = {(x, y, 0): "glass" if (x, y) in ((1, 1), (3, 1), (5, 1)) else "bricks" for x in range(7) for y in range(3)}
"""One fill covers the windows, and later ones set them."""
DIAMONDS = '{Items:[{Slot:0b,count:3,id:"minecraft:diamond"}]}'


@pytest.fixture(autouse=True)
def _no_waiting(monkeypatch):
    monkeypatch.setattr(carrying, "BACK_OFF", (0, 0, 0))
    monkeypatch.setattr(filling, "BACK_OFF_SECONDS", (0,))
    monkeypatch.setattr(stalls, "STALLED_SECONDS", 0)
    monkeypatch.setattr(shift, "CHECK_SECONDS", 0.01)


@pytest.fixture(autouse=True)
def _no_pictures_or_launches(request, monkeypatch):
    """They are most of the time that a small build takes, so a test has them only if it asks to be `whole`."""

    def run_here(context, advance, show):
        while workflows.step(advance, context) is None:
            pass

    if "whole" not in request.fixturenames:
        monkeypatch.setattr(engine, "run_here", run_here)
        monkeypatch.setattr(sheet, "png", lambda grid: b"a picture")


@pytest.fixture
def whole():
    return


@pytest.fixture
def file(tmp_path):
    def written(blocks, name="thing"):
        palette = ["air", *sorted(set(blocks.values()))]
        width, height, length = (max(axis) + 1 for axis in zip(*blocks, strict=True))
        cells = np.zeros((height, length, width), np.uint16)
        for (x, y, z), block in blocks.items():
            cells[y, z, x] = palette.index(block)
        path = tmp_path / f"{name}.schem"
        path.write_bytes(formats.write(Grid(tuple(map(Block.parse, palette)), cells), ".schem", name=name).data)
        return str(path)

    return written


@pytest.fixture
def build(bob, rcon, file):
    def run(blocks, *flags, code=0, at=AT):
        return bob("mc", "build", file(blocks), "--rcon", rcon.address, *at, *flags, code=code)

    return run


@pytest.fixture(params=[False, True], ids=["rcon", "read"])
def reads(request, rcon, monkeypatch):
    """With and without the sight that the player bot has."""
    plain = connections.opened

    @contextmanager
    def sighted(*arguments, **keywords):
        with plain(*arguments, **keywords) as world:
            yield lands.Sighted(world, rcon.game)

    if request.param:
        monkeypatch.setattr(connections, "opened", sighted)
    return request.param


def placed(blocks, corner=CORNER):
    return {tuple(map(sum, zip(at, corner, strict=True))): f"minecraft:{block}" for at, block in blocks.items()}


def sets(command):
    return command.startswith(("setblock", "fill"))


def sent(game):
    return sum(map(sets, game.commands))


def on_block_command(game, actions):
    """Do each action as the block command of that number arrives. What it returns is the reply."""
    game.before = lambda command: actions.pop(sent(game), lambda: None)() if sets(command) else None


def cancel_all(home):
    with home.store.write() as session:
        for job in records.unfinished(session):
            job.cancelling = True


def statuses(bob):
    return [each["status"] for each in bob("mc", "builds")["builds"]]


@pytest.mark.usefixtures("whole")
@pytest.mark.both_databases
def test_a_cottage_lands_as_its_file_has_it_and_undo_leaves_a_players_edits(bob, rcon):
    game, theirs = rcon.game, {(OVERWORLD, -1, -1), (OVERWORLD, 40, 40)}
    game.forced |= theirs
    ran = bob("mc", "build", "a small cottage", "--rcon", rcon.address, *AT, "--game-version", "1.21.4")
    wanted = {at: name for at, (name, _) in read_independently(ran.file(".schem")).items()}
    found = {at: state.partition("[")[0] for at, state in game.blocks().items()}
    assert found == placed({at: name.removeprefix("minecraft:") for at, name in wanted.items()})
    assert (ran["placed"], ran["failed"], ran["commands"]) == (ran["blocks"], 0, sent(game))
    assert (ran["at"], ran["world"], ran["source"]) == (list(CORNER), OVERWORLD, "parametric")
    assert (game.forced, game.drops) == (theirs, [])
    assert re.search(r"\[ +\d+%\] Building, about \d+ \w+ left", ran.err)

    floor, chest = min(found), next(at for at, name in found.items() if name.endswith(("chest", "barrel")))
    game.set(floor, "gold_block")
    game.set(chest, game.block(chest), DIAMONDS)
    rcon.stop()
    rcon.start()
    undone = bob("mc", "undo")
    assert (set(game.blocks()), undone["left"], game.forced, game.drops) == ({floor, chest}, 2, theirs, [])
    assert statuses(bob) == ["undone"]
    assert "nothing to undo" in bob("mc", "undo", code=2)["error"]
    assert "already undone" in bob("mc", "undo", ran["id"], code=2)["error"]
    assert refused_by_mecha(c for c in game.commands if not c.startswith(("version", "worldedit", "/"))) == []


def test_a_line_that_keeps_dropping_and_chunks_that_unload_give_the_same_world(build, rcon):
    game = rcon.game

    def trouble(command):
        if len(game.commands) % 37 == 0:
            rcon.drop_after(0)
        if len(game.commands) in (100, 200, 400):
            game.unload()

    game.before = trouble
    ran = build(POSTS)
    assert (game.blocks(), game.forced, ran["placed"]) == (placed(POSTS), set(), len(POSTS))
    assert rcon.logins > 5
    assert sent(game) <= len(POSTS) + rcon.logins + 3


def test_a_line_that_breaks_at_every_first_block_still_gets_there(build, rcon):
    game = rcon.game
    game.before = lambda command: rcon.drop_after(0) if sets(command) and not sets(game.commands[-2]) else None
    assert build(WALL)["placed"] == len(game.blocks()) == len(WALL)


@pytest.mark.parametrize(("refused", "status"), [(2, "done"), (3, "interrupted")])
def test_it_backs_off_until_its_tries_are_used_up(bob, build, rcon, monkeypatch, refused, status):
    pauses = []

    def pause(_, seconds):
        pauses.append(seconds)
        if len(pauses) > refused:
            rcon.start()

    monkeypatch.setattr(carrying, "BACK_OFF", (1, 2, 4))
    monkeypatch.setattr(shift.Shift, "pause", pause)
    on_block_command(rcon.game, {2: rcon.stop})
    build(WALL, code=None)
    assert (pauses, statuses(bob)) == ([1, 2, 4], [status])


def test_a_worker_rests_from_a_server_that_stays_away(build, rcon, home):
    on_block_command(rcon.game, {2: rcon.stop})
    job = build(WALL, code=1)["id"]
    with home.store.write() as session:
        records.find(session, job).detached = True
    with home.store.read() as session:
        assert not routing.due(session, [records.find(session, job)], patience=3600)
        assert routing.due(session, [records.find(session, job)], patience=0)


def test_a_process_that_lost_its_lease_stops_by_the_next_batch_and_leaves_the_chunks(build, rcon, home, monkeypatch):
    def take_over():
        with home.store.write() as session:
            session.get_one(LeaseRow, f"server {rcon.address}").epoch += 1

    monkeypatch.setattr(shift.Shift, "check", lambda _: None)
    on_block_command(rcon.game, {3: take_over})
    build(POSTS, code=3)
    assert sent(rcon.game) == laying.BATCH
    assert rcon.game.forced


@pytest.mark.parametrize(("seconds", "again"), [(3600, False), (0, True)])
def test_a_long_job_keeps_the_health_record_fresh(build, rcon, home, monkeypatch, seconds, again):
    server, first = servers.chosen(home, rcon=rcon.address), []
    monkeypatch.setattr(shift, "HEALTH_SECONDS", seconds)
    on_block_command(rcon.game, {1: lambda: first.append(health.latest(home, server))})
    build(WALL)
    assert first[0].operator
    assert (health.latest(home, server).checked > first[0].checked) == again


def test_a_crashed_server_is_resumed_and_what_it_rolled_back_is_mended(bob, build, rcon, monkeypatch):
    game = rcon.game
    on_block_command(game, {80: rcon.stop})
    away = build(POSTS, code=1)
    assert "bob mc resume" in away["error"]
    assert (away["placed"], away["blocks"], away["at"], statuses(bob)) == (0, 120, list(CORNER), ["interrupted"])
    rcon.start()
    monkeypatch.setenv("BOB_RCON_PASSWORD", "mistyped")
    assert "The job is kept" in bob("mc", "resume", code=1)["error"]
    monkeypatch.setenv("BOB_RCON_PASSWORD", rcon.password)
    for at in list(game.blocks())[:50]:
        game.set(at, "air")
    monkeypatch.setattr(steps, "of", later_planner(steps.of))
    ran = bob("mc", "resume", "--rcon", rcon.address)
    assert (game.blocks(), game.forced, ran["placed"], ran["id"]) == (placed(POSTS), set(), 120, away["id"])
    assert ran["commands"] == sent(game) == 120 + 1 + 50


def interrupt(rcon, after, run):
    on_block_command(rcon.game, {sent(rcon.game) + after: rcon.stop})
    ran = run()
    rcon.start()
    return ran


def test_what_a_player_builds_during_an_interruption_is_asked_about_and_saved(bob, build, rcon, reads):
    game, window = rcon.game, (-5, 65, -5)
    interrupt(rcon, 2, lambda: build(WALL, code=1))
    game.set(window, "chest", DIAMONDS)
    theirs, commands, flag = (game.block(window), game.data(window)), sent(game), "--yes" if reads else "--force"
    held = bob("mc", "resume", code=3)
    assert (held["options"], sent(game), statuses(bob), game.forced) == ([flag], commands, ["interrupted"], set())
    assert re.search(r"replace 1 block that .* at -5,65,-5", held["error"])
    bob("mc", "resume", flag)
    assert game.blocks() == placed(WALL)
    assert bob("mc", "undo")["lost"] == (not reads)
    assert [(state, game.data(at)) for at, state in game.blocks().items()] == [theirs] * reads


def test_a_resume_takes_neither_its_own_fills_nor_a_rollback_for_a_players_work(bob, build, rcon, reads):
    game = rcon.game
    build({(0, 0, 0): "gold_block", (5, 1, 0): "gold_block"})
    before = game.blocks()
    interrupt(rcon, 2, lambda: build(WALL, "--yes", code=1))
    game.set((-5, 65, -5), "gold_block")
    game.set((-9, 65, -5), "water")
    assert game.block((-7, 65, -5)) == "minecraft:bricks"
    bob("mc", "resume")
    bob("mc", "undo")
    assert game.blocks() == before


def test_what_goes_into_a_saved_chest_while_the_server_is_away_is_saved_too(bob, build, rcon, monkeypatch):
    game, window = rcon.game, (-5, 65, -5)
    build({(0, 0, 0): "chest"}, at=("--at", "-5,65,-5"))

    def pause(*_):
        if pauses.pop():
            game.set(window, "chest", DIAMONDS)
            rcon.start()

    pauses = [True, False]
    monkeypatch.setattr(shift.Shift, "pause", pause)
    game.before = lambda command: (rcon.stop(), "")[1] if sets(command) and pauses else None
    build(WALL, "--yes")
    bob("mc", "undo")
    assert "diamond" in game.data(window)


def test_a_question_about_a_changed_site_ends_with_an_undo(bob, build, rcon, monkeypatch):
    answers = iter([True])
    monkeypatch.setattr(output, "can_prompt", lambda: next(answers, False))
    interrupt(rcon, 2, lambda: build(WALL, code=1))
    rcon.game.set((-5, 65, -5), "lectern")
    assert (bob("mc", "resume", code=3)["options"], statuses(bob)) == (["yes", "no"], ["waiting"])
    bob("mc", "undo")
    assert (list(rcon.game.blocks()), bob.jobs()) == ([(-5, 65, -5)], ["done", "cancelled"])


def test_a_resumed_undo_leaves_what_a_player_has_changed_meanwhile(bob, build, rcon):
    game = rcon.game
    build({(2 * x, 0, 0): "bricks" for x in range(4)})
    interrupt(rcon, 2, lambda: bob("mc", "undo", code=1))
    theirs = min(game.blocks())
    game.set(theirs, "gold_block")
    assert (bob("mc", "resume")["left"], list(game.blocks()), statuses(bob)) == (1, [theirs], ["undone"])


@pytest.mark.parametrize("flags", [(), ("--force",)])
def test_mending_replaces_a_players_block_only_with_permission(build, rcon, flags):
    on_block_command(rcon.game, {2: lambda: rcon.game.set(CORNER, "chest", DIAMONDS)})
    ran = build(WALL, *flags, code=0 if flags else 1)
    assert (ran["failed"], "chest" in rcon.game.block(CORNER)) == ((0, False) if flags else (1, True))


def test_a_build_that_changed_nothing_is_not_what_undo_takes_back(bob, build, rcon):
    assert [build(WALL)["changed"] for _ in range(2)] == [True, False]
    rcon.game.claim((0, 70, 0), (9, 79, 9))
    assert not build(WALL, at=("--at", "0,70,0"), code=1)["changed"]
    assert (bob("mc", "undo")["left"], rcon.game.blocks()) == (0, {})
    assert "nothing to undo" in bob("mc", "undo", code=2)["error"]


def test_a_build_that_replaces_a_stopped_one_asks_nothing_about_its_fills(bob, build, rcon, home):
    job = interrupt(rcon, 2, lambda: build(WALL, code=1))["id"]
    bob("jobs", "cancel", job)
    assert rcon.game.block((-5, 65, -5)) == "minecraft:bricks"
    assert build(WALL, code=3)["options"] == ["--force"]
    with home.store.write() as session:
        plan = Plan.model_validate(records.find(session, job).plan)
        plan.body["order"]["replaces"] = job
        again = registry.submit(session, home, plan, "again", queue=True)
    assert registry.carry(home, again, print)[0].result.ok
    assert rcon.game.blocks() == placed(WALL)


@pytest.mark.parametrize("feet", [64, 75], ids=["beside", "flying"])
def test_a_build_of_bobs_is_no_hill_whatever_it_is_made_of(build, rcon, reads, feet):
    rcon.game = game = Game(ground=63)
    game.join("Alex", (0, feet, 0))
    build({(x, y, 0): "calcite" for x in range(3) for y in range(4)}, at=("--at", "-1,64,3"))
    refused = build({(0, 0, 0): "bricks"}, at=(), code=3)
    assert (refused["at"], refused["options"]) == ([0, 64, 3], ["--yes"])
    game.join("Alex", (0, 68, 0))
    assert build({(0, 0, 0): "bricks"}, at=())["at"] == [0, 68, 3]


def later_planner(planner):
    return lambda change, before, reach, **keywords: planner(change, before, 4, **keywords)


def test_after_sigkill_another_build_is_refused_and_the_same_one_resumes(bob, build, rcon, file):
    game = rcon.game
    running = bob.start("mc", "build", file(POSTS), "--rcon", rcon.address, *AT)
    on_block_command(game, {90: running.kill})
    running.wait()
    assert game.forced
    refused = build(WALL, code=3)
    assert f"`bob mc resume`, or end it with `bob jobs cancel {refused['holder']}`" in refused["error"]
    assert (refused["placed"], bob.jobs()) == (0, ["interrupted"])
    ran = build(POSTS, "--yes")
    assert (game.blocks(), game.forced, ran["id"]) == (placed(POSTS), set(), refused["holder"])
    assert 120 < sent(game) <= 120 + laying.BATCH


@pytest.mark.parametrize("reply", ["An unexpected error occurred trying to execute that command", ""])
@pytest.mark.parametrize(("bad", "stopped"), [(5, None), (6, "aborted")])
def test_it_aborts_only_when_more_than_a_quarter_has_failed(build, rcon, reply, bad, stopped):
    # The failing fill is sent early and covers the other blocks' cells too, which are not its loss.
    row = ["bricks"] * (bad - 1) + [WOOLS[x % 5] for x in range(20 - bad)] + ["bricks"]
    rcon.game.before = lambda command: reply if sets(command) and "bricks" in command else None
    ran = build({(x, 0, 0): block for x, block in enumerate(row)}, code=1)
    assert (ran["stopped"], ran["placed"]) == (stopped, len(rcon.game.blocks()))
    assert ran["failed"] == 20 - ran["placed"]
    assert (ran["failed"] == bad) == (not (stopped and reply))
    assert {"at": [-10, 64, -5], "wanted": "minecraft:bricks"} in ran["differences"]
    assert "-10,64,-5 should be minecraft:bricks" in ran["error"]
    assert "Verified" not in ran["error"]
    assert reply in ran["error"].partition("should be")[0]


def test_a_server_that_silently_does_nothing_is_caught_before_the_end(build, rcon):
    rcon.game.before = lambda command: "" if sets(command) else None
    ran = build(POSTS, code=1)
    assert (ran["stopped"], ran["placed"], ran["failed"]) == ("aborted", 0, 120)
    assert sent(rcon.game) == 2 * laying.BATCH


def test_already_that_block_is_no_failure_and_a_lost_block_is_mended(build, rcon):
    game, wanted = rcon.game, placed(POSTS)

    def someone_is_quicker():
        for at, block in list(wanted.items())[1:]:
            game.set(at, block)

    on_block_command(game, {1: someone_is_quicker, 120: lambda: game.set(CORNER, "air")})
    ran = build(POSTS)
    assert (game.blocks(), ran["placed"], ran["failed"], ran["commands"]) == (wanted, 120, 0, 121)


def test_protected_land_stops_it_with_no_mending(build, rcon):
    rcon.game.claim((-4, 64, 1), (-4, 64, 1))
    ran = build(POSTS, code=1)
    assert (ran["stopped"], ran["placed"]) == ("forbidden", len(rcon.game.blocks()))
    assert sent(rcon.game) == ran["placed"] + 1
    assert not rcon.game.forced


def test_a_build_that_may_not_be_read_back_is_not_verified_and_can_be_undone(bob, build, rcon):
    game, refusal = rcon.game, "You do not have permission to use this command"
    game.before = lambda command: refusal if sent(game) > 1 and "forceload" not in command else None
    ran = build(WALL, code=1)
    assert (ran["stopped"], ran["verified"], ran["changed"]) == ("forbidden", False, True)
    game.before = None
    bob("mc", "undo")
    assert game.blocks() == {}


def test_a_cancelled_build_is_undone_with_the_blocks_that_were_to_be_covered(bob, build, rcon, home):
    game = rcon.game

    def cancel_and_hang():
        cancel_all(home)
        eventually(noticed.is_set)

    noticed, leave = threading.Event(), carrying.Ledger.chunks
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(carrying.Ledger, "chunks", lambda it: (sent(game) and noticed.set(), leave(it))[1])
        on_block_command(game, {1: cancel_and_hang})
        ran = build(WALL, code=1)
    assert (ran["stopped"], sent(game), game.forced, statuses(bob)) == ("cancelled", 1, set(), ["cancelled"])
    assert set(game.blocks().values()) == {"minecraft:bricks"}
    assert (bob("mc", "undo")["left"], game.blocks()) == (0, {})


@pytest.mark.parametrize("how", ["cancel", "undo"])
def test_ending_an_interrupted_build_releases_its_chunks(bob, build, rcon, how):
    on_block_command(rcon.game, {2: rcon.stop})
    job = build(WALL, code=1)["id"]
    rcon.start()
    assert rcon.game.forced
    bob(*(("jobs", "cancel", job) if how == "cancel" else ("mc", "undo", "--rcon", rcon.address)))
    assert (rcon.game.forced, bool(rcon.game.blocks())) == (set(), how == "cancel")
    assert statuses(bob) == ["cancelled" if how == "cancel" else "undone"]


@pytest.mark.parametrize("first", ["earlier", *long("latest")])
def test_overlapping_builds_are_undone_in_either_order(bob, build, rcon, first):
    game, over = rcon.game, {(x, 0, 0): "bricks" if x % 2 else "gold_block" for x in range(9)}
    earlier = build(WALL)["id"]
    if first == "latest":
        refused = build(over, code=3)
        assert (refused["options"], refused["placed"], refused["failed"]) == (["--yes"], 0, 9)
        assert (game.blocks(), bob.jobs()) == (placed(WALL), ["failed", "done"])
    build(over, "--yes")
    bob("mc", "undo", *[earlier] * (first == "earlier"))
    assert game.blocks() == placed(WALL if first == "latest" else over)
    bob("mc", "undo")
    assert game.blocks() == {}


def test_what_cannot_be_saved_takes_force(bob, build, rcon):
    rcon.game.set(CORNER, "lectern")
    refused = build(WALL, "--yes", code=3)
    assert (refused["options"], sent(rcon.game)) == (["--force"], 0)
    assert refused["concerns"] in refused["error"]
    build(WALL, "--force")
    assert (bob("mc", "undo")["lost"], rcon.game.blocks()) == (1, {})


def test_a_question_holds_up_nobody_and_a_yes_covers_only_the_loss_that_was_named(bob, build, rcon, monkeypatch):
    game = rcon.game
    game.set(CORNER, "lectern")
    with monkeypatch.context() as patch:
        answers = iter([True])
        patch.setattr(output, "can_prompt", lambda: next(answers, False))
        asked = build(WALL, code=3)
    assert (asked["options"], statuses(bob), game.forced) == (["yes", "no"], ["waiting"], set())
    build({(0, 0, 0): "stone"}, at=("--at", "50,64,50"))
    game.set((-9, 64, -5), "lectern")
    assert "2 blocks" in bob("jobs", "answer", asked["id"], "yes", code=3)["error"]
    assert bob("mc", "resume", "--force")["placed"] == len(WALL)


def test_a_no_ends_the_job_without_another_connection(bob, build, rcon, monkeypatch):
    rcon.game.set(CORNER, "lectern")
    answers = iter([True])
    monkeypatch.setattr(output, "can_prompt", lambda: next(answers, False))
    job = build(WALL, code=3)["id"]
    assert "Nothing was changed" in bob("jobs", "answer", job, "no", code=1)["error"]
    assert (bob.jobs(), rcon.logins, sent(rcon.game)) == (["cancelled"], 1, 0)


def test_a_player_undoes_only_their_own_and_the_owner_any(build, home):
    hers, owners = build(WALL)["id"], build(WALL, at=("--at", "0,80,0"))["id"]
    with home.store.write() as session:
        job = records.find(session, hers)
        job.plan = job.plan | {"body": {"order": job.plan["body"]["order"] | {"requester": "Alex"}}}

    def target(requester, job=None):
        return plans.for_undo(home, requester=requester, job=job).body["order"]["undoes"]

    assert (target("alex"), target(None), target(None, hers)) == (hers, owners, hers)
    for requester, job in (("Steve", None), ("Steve", hers), ("Alex", owners)):
        with pytest.raises(BadInput, match="of yours"):
            target(requester, job)


def test_as_a_player_it_builds_into_the_ground_and_undo_restores_that(bob, file):
    squid.equip()
    box = (2, 0, 2), (12, 8, 6)
    with squid.Squid() as server:
        server.set((4, 5, 4), "oak_stairs[facing=west]")
        before = server.blocks(*box)
        ran = bob("mc", "build", file(WALL), "--player", server.address, "--at", "3,3,4", "--yes")
        assert (server.blocks(*box), ran["placed"]) == (before | placed(WALL, (3, 3, 4)), len(WALL))
        bob("mc", "undo")
        assert server.blocks(*box) == before


def test_a_build_that_waits_is_refused_once_the_one_ahead_is_interrupted(bob, build, rcon, home, monkeypatch):
    on_block_command(rcon.game, {2: rcon.stop})
    job = build(WALL, code=1)["id"]
    with ExitStack() as running:
        running.enter_context(leases.hold(home.store, f"job {job}"))
        monkeypatch.setattr(output, "note", lambda text: "which is running" in str(text) and running.close())
        assert build(POSTS, code=3)["holder"] == job
    assert bob.jobs() == ["interrupted", "cancelled"]


def test_a_second_build_waits_for_the_first(build, rcon, home, monkeypatch):
    game, at_work, waiting = rcon.game, threading.Event(), threading.Event()
    on_block_command(game, {2: rcon.stop, 3: lambda: (at_work.set(), eventually(waiting.is_set), None)[-1]})
    first = build(POSTS, code=1)["id"]
    rcon.start()
    ahead = threading.Thread(target=registry.carry, args=(home, first, print))
    ahead.start()
    eventually(at_work.is_set)
    monkeypatch.setattr(output, "note", lambda text: f"Waiting for job {first}" in str(text) and waiting.set())
    build(WALL, at=("--at", "0,70,0"))
    ahead.join()
    assert game.blocks() == placed(POSTS) | placed(WALL, (0, 70, 0))
    assert all("wool" in command for command in list(filter(sets, game.commands))[:121])


def test_it_faces_the_player_in_their_world_and_fits_the_servers_release(bob, rcon):
    rcon.game = game = Game(version="1.19.4", flavour="paper", ground=40)
    game.join("Alex", (100, 41, 100), yaw=90, world="minecraft:the_end")
    ran = bob("mc", "build", "a tiny cottage", "--swap", "wood=cherry", "--rcon", rcon.address)
    found = game.blocks("minecraft:the_end")
    assert (ran["world"], ran["game_version"], ran["at"][1], game.blocks()) == ("minecraft:the_end", "1.19.4", 41, {})
    assert (len(found), ran["failed"]) == (ran["placed"], 0)
    east = ran["at"][0] + ran["size"][0] - 1
    doors = [at for at, state in found.items() if re.search(r"_door\[facing=(east|west)", state)]
    assert east < 100
    assert min(east - x for x, _, _ in doors) <= 2


@pytest.mark.parametrize(
    ("trouble", "code", "words"),
    [
        ("down", 1, "cannot reach"),
        ("password", 1, "refused the RCON password"),
        ("operator", 3, "does not let RCON set blocks"),
        ("height", 3, "only from y=-64 to y=319"),
        ("region", 3, "may build only within"),
        ("nobody", 2, "lists nobody as online"),
    ],
)
def test_what_cannot_begin_ends_at_once_and_leaves_nothing_queued(bob, build, rcon, monkeypatch, trouble, code, words):
    monkeypatch.setattr(carrying, "BACK_OFF", (3600,))
    at = {"height": ("--at", "0,318,0"), "nobody": ()}.get(trouble, AT)
    if trouble == "down":
        rcon.stop()
    elif trouble == "password":
        monkeypatch.setenv("BOB_RCON_PASSWORD", "mistyped")
    elif trouble == "operator":
        rcon.game.before = lambda command: "You do not have permission to use this command"
    elif trouble == "region":
        monkeypatch.setenv("BOB_MINECRAFT__REGION", "[-10, 0, -10, -5, 100, 10]")
    ran = build(WALL, code=code, at=at)
    assert words in ran["error"]
    assert (ran["placed"], ran["failed"], ran["commands"], len(ran["files"])) == (0, 21, 0, 2)
    assert (bob.jobs(), statuses(bob), sent(rcon.game), rcon.game.forced) == (["failed"], [], 0, set())


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--rcon 127.0.0.1:9 --at 1,2", "three whole numbers"),
        ("--rcon 127.0.0.1:9 --at 1,2,3 --near Alex", "not both"),
        ("--rcon 127.0.0.1:9 --near @a", "player's name"),
        ("--rcon 127.0.0.1:9 --world a;b", "id of a dimension"),
        ("--rcon 127.0.0.1:9 --player 127.0.0.1:9", "only one of"),
        ("--rcon 127.0.0.1:9", "BOB_RCON_PASSWORD"),
        ("--server home", "No server is saved"),
        ("--place", "which server"),
        ("--at 1,2,3", "which server"),
    ],
)
def test_bad_flags_are_told_before_a_model_is_asked(bob, model, flags, words):
    assert words in bob("mc", "build", "a dragon", *flags.split(), code=2)["error"]
    assert not model.requests


def test_a_saved_server_is_touched_only_when_asked(bob, rcon, file):
    bob.home.mkdir(exist_ok=True)
    (bob.home / "config.toml").write_text(f'[minecraft.servers.home]\nrcon = "{rcon.address}"\n')
    assert "placed" not in bob("mc", "build", file(WALL)).json
    assert "placed" not in bob("mc", "build", file(WALL), *AT, "--dry-run").json
    assert rcon.logins == 0
    assert bob("mc", "build", file(WALL), *AT, "--world", "nether")["server"] == "home"
    assert rcon.game.blocks("minecraft:the_nether") == placed(WALL)
