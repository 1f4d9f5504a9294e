import json
from functools import partial

import pytest

from support.game import Game
from support.rcon_server import RconServer
from support.snapshot import hold

pytestmark = pytest.mark.slow


def test_the_json_of_minecraft(bob, rcon, seen):
    server, site = f"--rcon {rcon.address}", "--at 0,70,0 --yes"
    bob("say", "build a small minecraft well")
    bob.say("you choose the rest")
    for line in (
        *("project status", "project log", "project brief", "project reset"),
        *("mc build well --out well.schem --preview well.png", "mc info well.schem", "mc convert well.schem well.nbt"),
        *("mc gallery add well.schem", "mc gallery list", "mc gallery search well"),
        *(f"mc build well.schem {server} {site}", f"mc builds {server}", f"mc undo {server} --yes"),
        *(f"mc server add home {server}", "mc server list", "mc server check", "mc server use home"),
        *("mc server allow Alex", "mc server region 0,0,0,9,99,9", "mc server remove home"),
    ):
        bob(*line.split())
    hold("minecraft's json", seen)


def test_the_json_of_designs_and_saved_servers(rcon, seen):
    seen("mc build 'a small well that sings' --out well.schem", "mc gallery add well.schem", "mc gallery", "mc schema")
    seen(f"mc server add home --rcon {rcon.address} --owner Alex --allow Sam --region 0,0,0,9,99,9", "mc server")
    seen("mc server list", "mc server allow Kim")
    hold("designs' json", seen)


def ignoring_blocks(command, then=lambda: None):
    if not command.startswith(("fill", "setblock")):
        return None
    then()
    return ""


def test_the_json_of_work_that_goes_wrong_on_a_server(bob, seen, monkeypatch):
    with RconServer(Game(ground=63)) as server:
        monkeypatch.setenv("BOB_RCON_PASSWORD", server.password)
        game, on, obeying = server.game, f"--rcon {server.address}", server.game.before
        for action in ("fill", "flatten", "smooth"):
            for y in (62, 63):
                game.set((2, y, 2), "air")
            work = f"mc terrain {action} 0,60,0 4,70,4 {on} --force" + " --level 63" * (action != "smooth")
            game.before = ignoring_blocks
            seen(work, code=1)
            game.before = obeying
            seen(work)
        game.before = ignoring_blocks
        seen(f"mc undo {on}", code=1)
        post = {"name": "Post", "steps": [{"op": "box", "start": [0, 0, 0], "end": [0, 2, 0], "block": "bricks"}]}
        (bob.folder / "post.json").write_text(json.dumps(post))
        seen(f"mc build post.json {on} --at 9,64,9", code=1)
        running = bob.start(*f"mc build post.json {on} --at 9,64,9".split())
        game.before = partial(ignoring_blocks, then=running.kill)
        running.wait()
        game.before = ignoring_blocks
        seen(f"mc resume {on} --force", code=1)
    hold("terrain's json", seen)
