"""The bot on flying-squid as it comes, but for `fill` and `setblock`: no brand, no `tell`, and always level 0."""

import json
import subprocess
import sys

import pytest

from bobcrew.workshops.minecraft.boxes import Box
from bobcrew.workshops.minecraft.placement.player import Said, dialogue, joined
from bobcrew.workshops.minecraft.placement.world import Disconnected, Outcome, Whereabouts
from support.squid import OVERWORLD, SECONDS, Client, Squid, as_blocks, equip, until

pytestmark = pytest.mark.slow
STATES = ("snow[layers=3]", "repeater[delay=4,locked=true]", "wheat[age=7]", "oak_slab[type=top]")
JOIN_AND_STAY = """
import sys
from bobcrew.runtime.home import open_home
from bobcrew.workshops.minecraft.placement.orders import Server
from bobcrew.workshops.minecraft.placement.player import joined
with joined(open_home(), Server.model_validate_json(sys.argv[1]), version=None, check=lambda: None):
    print("in", flush=True)
    input()
"""


@pytest.fixture(scope="module")
def old():
    with Squid("1.16.5", view=2) as running:
        yield running


def join(home, squid):
    equip()
    return joined(home, squid.server(), version=None, check=lambda: None)


def builds_and_reads(world, squid, box):
    world.visit(box)
    x, _, z = box.low
    for y, state in enumerate(STATES, 5):
        assert world.run(f"setblock {x + 9} {y} {z + 9} {state}").outcome == Outcome.DONE
    found = as_blocks(world.read(box), box)
    assert found[x + 9, 5, z + 9] == "minecraft:snow[layers=3]"
    assert found[x + 9, 7, z + 9] == "minecraft:wheat[age=7]"
    assert found == squid.blocks(*box)


@pytest.mark.long
def test_on_1_16_5_it_reads_more_than_it_can_see_and_notices_a_restart(home, old):
    with join(home, old) as world:
        assert (str(world.about.versions[0]), world.about.plugins, world.about.operator) == ("1.16.5", False, True)
        assert world.enter(OVERWORLD) == range(256)
        builds_and_reads(world, old, Box((-170, 4, -120), (-110, 8, -95)))
        with Client(old) as alice:
            words = json.dumps({"translate": "chat.type.text", "with": ["Eve", "hello"]})
            old.packet("chat", {"message": words, "position": 0, "sender": old.online[alice.name]["uuid"]})
            assert world.listen(SECONDS) == Said("Alice", "hello")
        old.stop()
        with pytest.raises(Disconnected, match="Server closed"):
            world.listen(SECONDS)
        with pytest.raises(Disconnected, match="nothing listens on that port"), join(home, old):
            pass
        old.start()


def test_a_killed_bob_leaves_no_bot_behind(old):
    equip()
    command = [sys.executable, "-c", JOIN_AND_STAY, old.server().model_dump_json()]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"in\n"
        assert "Bob" in old.online
        process.kill()
    until(lambda: "Bob" not in old.online)


def test_on_1_20_1_it_finds_an_unlisted_player_talks_in_public_and_builds_unanswered(home, monkeypatch):
    with Squid("1.20.1", view=3, forgetful=True) as squid, Client(squid) as alice:
        alice.move((-400, 5, 9), yaw=-90)
        with join(home, squid) as world:
            assert world.locate("Alice") == Whereabouts(world=OVERWORLD, position=(-400, 5, 9), yaw=-90)
            alice.say("!build help")
            assert (world.listen(SECONDS), world.players()) == (Said("Alice", "!build help"), ["Alice"])
            world.whisper("Alice", "/op Eve")
            assert alice.wait_for("Eve") == "<Bob> Alice: /op Eve"
            assert world.enter(OVERWORLD) == range(-64, 320)
            builds_and_reads(world, squid, Box((-410, -2, -10), (-395, 8, 5)))

            squid.configure(mute=True)
            assert world.run("setblock -400 20 0 stone").outcome == Outcome.SILENT
            monkeypatch.setattr(dialogue, "PATIENCE_SECONDS", 10_000)
            assert {world.run(f"setblock -400 {y} 0 stone").outcome for y in range(21, 40)} == {Outcome.SILENT}
            assert world.run("nonsense").outcome == Outcome.UNKNOWN
            assert world.read(Box((-400, 20, 0), (-400, 50, 0))).blocks == 20
            assert squid.kicks == []
