"""The flow, through the command line."""

from collections import Counter

import pytest
from PIL import Image

from bobcrew.crew import rooms, turns
from bobcrew.runtime.inbox import MAX_MESSAGE_CHARACTERS
from support.bob import read_independently, schematics
from support.inbox import left_waiting
from support.repeats import long

pytestmark = pytest.mark.used_home

CASTLE = "build a Minecraft castle with four towers"
HOUSE = "build a small oak Minecraft house with one floor"


def materials(path):
    return Counter(name for name, _ in read_independently(path).values())


@pytest.mark.slow
@pytest.mark.new_home
def test_one_process_per_turn_through_questions_a_revision_and_approval(bob):
    bob.separate = True
    asked = bob.say(CASTLE)
    assert (asked["room"][:24], asked["intent"], asked["phase"]) == ("project-minecraft-castle", "build", "discovery")
    assert "How big" in asked.said
    assert "made of" in bob.say("small").said

    brief = bob.say("you choose")
    assert brief["phase"] == "approval"
    for heading in ("Goal:", "In scope:", "Out of scope:", "Constraints:", "Next steps:", "Estimate: 41 wide"):
        assert heading in brief.said
    assert Image.open(brief.file(".png")).width > 800

    revised = bob.say("Yes, but make it blue")
    assert revised["phase"] == "approval"
    assert revised.file(".png") != brief.file(".png")
    assert schematics(bob) == []
    assert bob.jobs() == []

    built = bob.say("yes")
    assert built["phase"] == "review"
    assert "Verified" in built.said
    assert materials(built.file(".schem")).most_common(1)[0][0] == "minecraft:blue_concrete"
    assert [entry["answer"] for entry in bob("project", "log")["log"]] == ["small", "stone"]
    assert bob.say("looks great, thanks")["phase"] == "idle"


@pytest.mark.new_home
def test_yes_takes_the_defaults_and_builds_a_full_size_castle(bob):
    found = materials(bob("--yes", CASTLE).file(".schem"))
    assert found.total() > 10_000
    assert sum(count >= 100 for count in found.values()) >= 6


@pytest.mark.parametrize("reply", ["ok?", "add a bus stop", "how long will it take?", *long("hmm", "maybe")])
@pytest.mark.slow
def test_other_replies_leave_the_brief_waiting(bob, reply):
    before = bob.say(HOUSE)
    after = bob.say(reply)
    assert before["phase"] == after["phase"] == "approval"
    assert "Shall I go ahead?" in after.said
    assert schematics(bob) == []


@pytest.mark.slow
def test_a_change_that_cannot_be_made_is_named(bob):
    assert 'I do not know how to do "bus stop"' in bob.say(HOUSE, "add a bus stop").said


@pytest.mark.slow
def test_a_bare_rejection_returns_to_discovery(bob):
    assert bob.say(HOUSE, "not ok")["phase"] == "discovery"
    assert "red roofing" in bob.say("a red roof").said
    assert bob("project", "status")["phase"] == "approval"


@pytest.mark.slow
def test_a_yes_after_a_rejection_shows_the_brief_again_and_starts_nothing(bob):
    assert bob.say(HOUSE, "no", "yes")["phase"] == "approval"
    assert bob.jobs() == []


@pytest.mark.slow
@pytest.mark.both_databases
def test_a_change_in_review_is_briefed_built_and_leaves_the_first_file(bob):
    first = bob.say(HOUSE, "yes").file(".schem")
    assert bob.say("make it brick")["phase"] == "approval"
    second = bob.say("go ahead").file(".schem")
    assert "minecraft:bricks" in materials(second)
    assert "minecraft:bricks" not in materials(first)


@pytest.mark.parametrize("said", [[CASTLE], [HOUSE], [HOUSE, "no"], [HOUSE, "yes"]])
@pytest.mark.slow
def test_cancel_works_in_every_waiting_phase(bob, said):
    assert bob.say(*said, "cancel")["phase"] == "idle"


@pytest.mark.slow
def test_reset_cancels_only_its_own_room(bob):
    bob("say", HOUSE, "--room", "../a b")
    bob.say(CASTLE)
    bob("project", "reset")
    assert bob("project", "status")["phase"] == "idle"
    assert "house" in bob("project", "brief", "--room", "../a b")["goal"]


def test_when_two_workshops_fit_bob_asks_which(bob):
    asked = bob("say", "build a tower defence game", "--yes", code=3)
    assert asked["options"] == ["minecraft", "software"]
    assert "name or number" in bob.say("the nice one").said
    bob.say("1")
    assert bob("project", "status")["workshop"] == "minecraft"


@pytest.mark.slow
def test_an_impossible_size_is_declined_with_the_limit_and_can_be_corrected(bob):
    assert "9 to 128 blocks wide, not 5000" in bob.say("build a Minecraft castle 5000 blocks wide").said
    assert "Estimate: 45 wide" in bob.say("ok, forty-five", "just build it").said


@pytest.mark.slow
def test_an_unreadable_answer_is_asked_again(bob):
    assert 'could not use "banana"' in bob.say(CASTLE, "hello", "banana").said
    brief = bob.say("60", "oak")
    assert "60 wide" in brief.said
    assert "banana" not in brief.said


@pytest.mark.slow
@pytest.mark.long
def test_a_change_after_accepting_reopens_the_build(bob):
    assert "house in blue" in bob.say(HOUSE, "yes", "thanks", "make it blue").said


@pytest.mark.slow
def test_a_declined_change_is_not_a_success_for_a_script(bob):
    bob("--yes", HOUSE)
    assert "bus stop" in bob("--yes", "add a bus stop", code=3).said


def test_a_message_given_up_on_is_not_acted_on_later(bob, home, monkeypatch):
    monkeypatch.setattr(turns, "ROOM_WAIT_SECONDS", 0)
    with turns.turn(home, "general"):
        bob("--yes", HOUSE, code=3)
    assert bob.say("hello")["phase"] == "idle"


@pytest.mark.slow
def test_a_new_request_with_yes_never_approves_the_waiting_brief(bob):
    bob.say(HOUSE)
    built = bob("--yes", "build a small tower")
    assert "set aside" in built.said
    assert [job["title"][:17] for job in bob("jobs")["jobs"]] == ["A Minecraft tower"]


@pytest.mark.parametrize("reply", ["no", "hmm"])
@pytest.mark.slow
def test_the_yes_flag_does_not_turn_a_no_or_a_doubt_into_approval(bob, reply):
    bob.say(HOUSE)
    bob("say", reply, "--yes", code=3)
    assert bob.jobs() == []


@pytest.mark.slow
def test_a_turn_that_was_killed_is_finished_and_its_unseen_brief_cannot_be_approved(bob, home):
    left_waiting(home, "general", HOUSE, sender="terminal")
    late = bob.say("yes")
    assert late["phase"] == "approval"
    assert "Goal: A Minecraft house" in late.said
    assert bob.say("yes")["phase"] == "review"


def test_without_a_terminal_an_open_question_is_exit_3(bob):
    assert "How big" in bob.text(CASTLE, code=3).out
    assert "no terminal" in bob(code=2)["error"]


def test_message_limits(bob):
    assert "empty" in bob.say("  ", code=2)["error"]
    bob.say("x" * MAX_MESSAGE_CHARACTERS)
    assert "limit is 20,000" in bob.say("x" * (MAX_MESSAGE_CHARACTERS + 1), code=2)["error"]
    bob("say", "hi", "--room", "r" * rooms.MAX_ROOM_CHARACTERS)
    bob("say", "hi", "--room", "r" * (rooms.MAX_ROOM_CHARACTERS + 1), code=2)


@pytest.mark.slow
@pytest.mark.new_home
def test_processes_that_race_in_a_new_home_start_one_job_for_two_yeses(bob):
    racers = [bob.start("say", "hello", "--room", f"room {number}") for number in range(3)]
    assert [racer.wait() for racer in racers] == [0, 0, 0]
    bob.say(HOUSE)
    assert [racer.wait() for racer in [bob.start("say", "yes"), bob.start("say", "yes")]] == [0, 0]
    assert bob.jobs() == ["done"]
