"""From `bob say` to blocks on a saved server."""

import hashlib
import json

import pytest

from bobcrew.crew import turns
from bobcrew.runtime.home import open_home
from bobcrew.runtime.jobs import records
from bobcrew.workshops.minecraft.building import Build
from bobcrew.workshops.minecraft.placement.job import shift
from bobcrew.workshops.protocol import Plan
from support.bob import read_independently
from support.game import Game
from support.inbox import left_waiting
from support.rcon_server import RconServer

pytestmark = pytest.mark.used_home

CUBE = "build a minecraft stone cube 3x3x3"
NOWHERE = 'rcon = "127.0.0.1:9"\npassword = "secret"\n'


def save(bob, **servers):
    bob.home.mkdir(exist_ok=True)
    text = "".join(f"[minecraft.servers.{name}]\n{entry}" for name, entry in servers.items())
    (bob.home / "config.toml").write_text(text)


@pytest.fixture(autouse=True)
def _no_pictures(monkeypatch):
    """Drawing them would take most of the time here, and has tests of its own."""
    monkeypatch.setattr(Build, "picture", lambda build: b"picture")
    monkeypatch.setattr(Build, "viewer", lambda build: b"viewer")


@pytest.fixture
def game(bob):
    with RconServer(Game(ground=63)) as server:
        save(bob, survival=f'rcon = "{server.address}"\npassword = "{server.password}"\nversion = "1.21.4"\n')
        server.game.join("Steve", (0, 64, 0), yaw=90)
        yield server.game
    assert not server.faults


def brief(bob, *messages):
    ran = bob.say(*messages)
    ran = bob.say("just build it") if ran["phase"] == "discovery" else ran
    assert ran["phase"] == "approval", ran.said
    return ran.said


def cube(x, y, z, side=3):
    return {(x + a, y + b, z + c) for a in range(side) for b in range(side) for c in range(side)}


@pytest.mark.slow
def test_an_approved_brief_lands_on_the_saved_server_and_is_undone(bob, game):
    said = brief(bob, "build a small minecraft well at 100 64 -20")
    assert "Placing it on survival, at 100,64,-20" in said
    assert "Blocks of Minecraft Java 1.21.4" in said
    assert game.commands == []
    built = bob.say("yes")
    assert built["phase"] == "review"
    design = {
        (x + 100, y + 64, z - 20): name for (x, y, z), (name, _) in read_independently(built.file(".schem")).items()
    }
    assert {at: state.partition("[")[0] for at, state in game.blocks().items()} == design

    assert "Goal: Undo: " in brief(bob, "thanks", "undo that")
    assert game.blocks()
    assert "Undone." in bob.say("yes").said
    assert (game.blocks(), game.dug(), game.forced) == ({}, set(), set())
    assert "Nothing of this request is on a server" in bob.say("undo").said


@pytest.mark.slow
def test_a_change_takes_the_place_of_what_was_built_and_undo_goes_back_a_step(bob, game):
    game.set((-4, 64, 0), "stone")
    game.set((-3, 63, 1), "air")
    before = game.blocks().keys()
    brief(bob, "build a minecraft oak planks cube 4x4x4")
    bob.say("yes")
    first = game.blocks()
    assert cube(-6, 65, -2, 4) | {(-3, 63, 1)} <= first.keys()

    game.join("Steve", (50, 64, 50))
    said = brief(bob, "make it 2x2x2")
    assert "where the earlier one stands" in said
    assert "It takes the place of the one that I built from -6,63,-2 to -3,68,1 on survival" in said
    assert bob.say("yes")["phase"] == "review"
    assert game.blocks().keys() == cube(-4, 65, -1, 2) | {(x, 64, z) for x in (-4, -3) for z in (-1, 0)}

    bob.say("undo that", "yes")
    assert game.blocks() == first
    bob.say("undo that", "yes")
    assert (game.blocks().keys(), game.dug()) == (before, {(-3, 63, 1)})


@pytest.mark.slow
def test_a_rebuild_asks_about_what_a_player_has_changed_and_a_second_site_leaves_the_first(bob, game):
    bob("say", f"{CUBE} at 0 70 0", "--yes")
    game.set((1, 71, 1), "gold_block")
    asked = bob.say("make it oak planks", "yes", code=3).said
    assert "1 block that Bob cannot read over RCON, at 1,71,1" in asked
    bob.say("yes")
    assert game.blocks() == dict.fromkeys(cube(0, 70, 0), "minecraft:oak_planks")

    assert "from 0,70,0 to 2,72,2 on survival stays as it is" in brief(bob, "put it at 9 70 9")
    assert "stays as it is" in brief(bob, "make it stone")
    bob.say("yes")
    assert game.blocks().keys() == cube(0, 70, 0) | cube(9, 70, 9)


@pytest.mark.slow
def test_a_job_for_a_busy_server_waits_its_turn(bob, game):
    home = open_home()
    for room, site in (("first", "0 70 0"), ("second", "9 70 9")):
        left_waiting(home, room, f"{CUBE} at {site}", sender="me", yes=True)
        with turns.turn(home, room) as turn:
            turn.handle_inbox()
    with home.store.read() as session:
        first, second = records.unfinished(session)
        assert records.ahead_of(session, second).id == first.id
    for room in ("first", "second"):
        assert bob("say", "continue", "--room", room)["phase"] == "review"
    assert game.blocks().keys() == cube(0, 70, 0) | cube(9, 70, 9)


@pytest.mark.slow
def test_a_build_that_was_cancelled_can_be_undone(bob, game, monkeypatch):
    def cancel(command):
        if "fill " in command:
            game.before = None
            with store.write() as session:
                records.unfinished(session)[0].cancelling = True

    monkeypatch.setattr(shift, "CHECK_SECONDS", 0)
    store, game.before = open_home().store, cancel
    assert bob("say", f"{CUBE} at 0 70 0", "--yes", code=None)["phase"] == "idle"
    assert game.blocks()
    bob.say("undo that", "yes")
    assert game.blocks() == {}


@pytest.mark.slow
def test_a_failed_placement_can_be_tried_again(bob, game):
    game.players = {}
    assert 'lists nobody as online. Say "in front of NAME"' in bob("say", CUBE, "--yes", code=1).said
    game.join("Alex", (0, 64, 0))
    bob.say("try again", "yes")
    assert game.blocks().keys() == cube(-1, 64, 3)


@pytest.mark.slow
def test_words_choose_the_site_and_change_it(bob):
    save(bob, old=NOWHERE + 'version = "1.18.2"\n', new='player = "127.0.0.1:19"\nversion = "1.21.4"\n')
    assert 'To place it, say "on old" or "on new"' in brief(bob, f"{CUBE} in front of Steve in the nether")
    for change, wanted in [
        ("on old", ["on old, in front of Steve in minecraft:the_nether", "Java 1.18.2"]),
        ("make it 4x4x4, at 1, 2, 3 on new", ["on new, at 1,2,3 in minecraft:the_nether", "Java 1.21.4", "4 wide"]),
        ("for 1.19.4", ["on new, at 1,2,3", "Java 1.19.4"]),
        ("put it on old instead", ["on old, at 1,2,3", "Java 1.19.4"]),
        ("on the lobby server", ["No server is saved as 'lobby'"]),
        ("at 5 5", ["three numbers"]),
        ("now I want a dome", ["on old, in front of you"]),
        ("don't place it", ["Out of scope:\n- Placing it in a world"]),
    ]:
        said = brief(bob, change)
        assert all(text in said for text in wanted), said
        assert "Left out" not in said


@pytest.mark.slow
def test_with_no_server_it_says_how_to_add_one_and_offers_the_file(bob):
    said = brief(bob, f"{CUBE} on my server at 1 64 1")
    assert "`bob mc server add`" in said
    assert "Left out" not in said
    assert bob.say("yes").file(".schem").exists()
    save(bob, home=NOWHERE)
    assert "Placing it on home, at 1,64,1" in brief(bob, "place it")


@pytest.mark.slow
def test_a_request_for_a_format_is_for_the_file(bob):
    save(bob, home=NOWHERE)
    assert "Placing it in a world" in brief(bob, f"{CUBE} as a litematic")


def test_a_stored_plan_keeps_its_hash():
    brief = {"goal": "", "in_scope": [], "out_of_scope": [], "constraints": [], "next_steps": [], "estimate": ""}
    stored = {"workshop": "minecraft", "version": 2, "brief": brief | {"picture": None}, "body": {}, "resource": None}
    assert Plan(**stored).hash == hashlib.sha256(json.dumps(stored, sort_keys=True).encode()).hexdigest()
