"""Nothing is faked: Bob says what it cannot do or has not verified, and no notice poses as a bot's answer."""

import pytest

from support.bob import schematics

pytestmark = pytest.mark.slow


def test_with_no_model_chat_gets_a_notice_that_no_bot_poses_as(bob):
    answered = bob.say("What is a castle?")
    assert (answered["intent"], answered["phase"], answered["replies"][0]["bot"]) == ("research", "idle", "system")
    assert "BOB_MODEL" in answered.said


def test_an_unknown_structure_is_never_swapped_for_a_known_one(bob):
    asked = bob("--yes", "build a Minecraft dragon", code=3)
    assert 'I do not know how to build "dragon"' in asked.said
    assert schematics(bob) == []
    assert "Only you can settle" in bob.say("you choose").said
    assert '"dragon"' in bob("say", "a tower then", "--yes").said


def test_with_no_checks_bob_says_that_nothing_was_verified(bob, repo):
    bob("backlog", "add", "one")
    assert "Not verified" in bob.text("sprint", "run", "--agent", "command:cat > one").out
