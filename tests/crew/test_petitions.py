"""A guest's yes, and the owners' answer to it."""

import sys

import pytest

from bobcrew.crew import granting, petitions, vouching
from bobcrew.crew.pressing import STALE
from bobcrew.runtime.questions import Question
from bobcrew.workshops import registry
from bobcrew.workshops.protocol import Plan
from support.chats import GROUP, GUEST, OTHER_OWNER, OWNER

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("saved_server")]

CUBE = "build a minecraft stone cube 3x3x3"


def test_files_need_no_owner_and_an_unknown_workshops_plan_does(chats):
    assert "Starting now." in chats.say(GUEST, f"{CUBE}, just the file", "yes")
    assert (len(chats.jobs), len(chats.hear(OWNER))) == (1, 0)
    plan = Plan.model_validate(chats.jobs[0].plan)
    for workshop in ("writing", "software", "toys"):
        assert registry.needs_owner(chats.home, plan.model_copy(update={"workshop": workshop}))


def test_the_owners_are_asked_once_and_the_first_answer_starts_one_job(chats, bob):
    brief = chats.say(GUEST, CUBE)
    for heard in (chats.say(GUEST, "yes"), chats.say(GUEST, "yes"), chats.press(GUEST, brief.buttons["Approve"])):
        assert heard.texts == [petitions.WAITS]
    assert "waits for an owner's yes" in chats.say(GUEST, "what's the status?")
    assert petitions.WAITS in chats.say(GUEST, "what's waiting?")
    first, second = chats.look(OWNER), chats.hear(OTHER_OWNER)
    assert (len(first), list(first.buttons), list(first.files.values())) == (1, ["Approve", "Reject"], [b"picture"])
    assert "Person 3 (3), a guest on telegram" in first
    assert "Placing it on survival" in first
    assert [(one["id"], one["options"]) for one in bob("answer")["waiting"]] == [("q1", ["approve", "reject"])]
    assert "Only an owner" in chats.say(GUEST, "q1 approve")
    assert STALE in chats.press(GUEST, first.buttons["Approve"])
    assert not chats.jobs

    chats.restart()
    assert "Approved q1" in chats.press(OWNER, first.buttons["Approve"])
    assert STALE in chats.press(OTHER_OWNER, second.buttons["Reject"])
    assert "stands" in bob("answer", "q1", "reject").out
    chats.restart()
    assert "An owner has said yes" in chats.look(GUEST)
    assert STALE in chats.press(OTHER_OWNER, second.buttons["Approve"])
    assert not chats.look(GUEST)
    assert [job.detached for job in chats.jobs] == [True]
    assert bob("answer")["waiting"] == []


def test_a_kill_while_the_answer_is_acted_on_loses_nothing(chats, bob, monkeypatch):
    chats.say(GUEST, CUBE, "yes")
    bob("answer", "q1", "approve")
    with monkeypatch.context() as patch:
        patch.setattr(granting.questions, "close", lambda *_: sys.exit())
        with pytest.raises(SystemExit):
            chats.look(GUEST)
    assert (chats.jobs, len(chats.hear(GUEST)), bob("answer")["finished"]) == ([], 0, [])
    assert "Starting now." in chats.look(GUEST)
    assert len(chats.jobs) == 1


@pytest.mark.parametrize("words", ["make it brick", "cancel"])
def test_a_change_or_a_cancellation_voids_the_request(chats, words):
    chats.say(GUEST, CUBE, "yes")
    asked = chats.hear(OWNER)
    chats.say(GUEST, words)
    assert "no longer waits" in chats.say(OWNER, "yes")
    assert STALE in chats.press(OWNER, asked.buttons["Approve"])
    assert (len(chats.look(GUEST)), chats.jobs) == (0, [])


def test_a_change_that_is_still_unread_outruns_the_owners_yes(chats):
    chats.say(GUEST, CUBE, "yes")
    chats.hear(OWNER)
    chats.write(GUEST, "make it brick")
    assert "Approved q1" in chats.say(OWNER, "yes")
    assert not chats.look(GUEST)
    assert "revised brief" in chats.handle(GUEST)
    assert "started nothing" in chats.look(OWNER)
    assert not chats.jobs


def test_a_rejected_brief_is_not_put_again_for_a_day(chats):
    chats.say(GUEST, CUBE, "yes")
    chats.hear(OWNER)
    assert "Rejected q1" in chats.say(OWNER, "no")
    assert petitions.REJECTED in chats.look(GUEST)
    for seconds, told in ((petitions.REJECTION_SECONDS - 60, petitions.REJECTED), (120, petitions.WAITS)):
        with chats.home.store.write() as session:
            session.get_one(Question, 1).asked -= seconds
        assert chats.say(GUEST, "yes").texts == [told]
    assert (len(chats.look(OWNER)), chats.jobs) == (1, [])


def test_changing_and_asking_again_neither_floods_the_owners_nor_catches_their_yes(chats):
    chats.say(GUEST, CUBE, "yes")
    for x in range(petitions.MAX_AN_HOUR - 1):
        assert petitions.WAITS in chats.say(GUEST, f"place it at {x} 64 0", "yes")
    assert len(chats.hear(OWNER)) == petitions.MAX_AN_HOUR
    assert "not taken that as an answer" in chats.say(OWNER, "yes")
    assert "times an hour" in chats.say(GUEST, "place it at 99 64 0", "yes")
    assert (len(chats.look(OWNER)), chats.jobs) == (0, [])


def test_a_brief_that_was_set_aside_starts_without_disturbing_the_next(chats):
    chats.say(GUEST, CUBE, "yes")
    later = chats.say(GUEST, "build a minecraft brick sphere 5x5x5, just the file")
    chats.say(OWNER, "q1 yes")
    assert "Starting now." in chats.look(GUEST)
    assert "Starting now." in chats.press(GUEST, later.buttons["Approve"])
    assert ["cube" in job.title.lower() for job in chats.jobs] == [True, False]
    assert len({job.room for job in chats.jobs}) == 2


def test_a_yes_that_could_be_for_the_owners_own_brief_answers_neither(chats):
    chats.say(OWNER, "build a minecraft brick sphere 5x5x5")
    chats.say(GUEST, CUBE, "yes")
    chats.hear(OWNER)
    assert "could answer two things" in chats.say(OWNER, "yes")
    assert not chats.jobs
    assert "Starting now." in chats.say(OWNER, "yes")
    assert (len(chats.look(GUEST)), ["sphere" in job.title.lower() for job in chats.jobs]) == (0, [True])


def test_a_request_reaches_an_owner_who_writes_only_later(chats, monkeypatch):
    for name, value in {"BOB_TELEGRAM__ALLOW": "[7]", "BOB_NOTIFY_CHATS": "false"}.items():
        monkeypatch.setenv(name, value)
    chats.restart()
    chats.say(GUEST, CUBE, "yes")
    assert not chats.look(OWNER)
    chats.say("7", "/help")
    assert (list(chats.look("7").buttons), len(chats.look("7"))) == (["Approve", "Reject"], 0)


def test_in_a_group_an_owners_own_yes_starts_it_and_settles_the_request(chats):
    assert petitions.WAITS in chats.say(GUEST, CUBE, "yes", to=GROUP)
    asked = chats.hear(OTHER_OWNER)
    assert "Starting now." in chats.say(OWNER, "yes", to=GROUP)
    assert STALE in chats.press(OTHER_OWNER, asked.buttons["Approve"])
    assert (len(chats.look(GROUP)), len(chats.jobs)) == (0, 1)


@pytest.mark.parametrize("swap", [["make it brick"], ["cancel", "build a minecraft brick cube 9x9x9"]])
def test_a_guest_cannot_slip_a_change_under_an_owners_yes(chats, swap):
    first = chats.say(GUEST, CUBE, to=GROUP)
    chats.say(GUEST, *swap, to=GROUP)
    assert STALE in chats.press(OWNER, first.buttons["Approve"], to=GROUP)
    assert vouching.CHANGED in chats.say(OWNER, "yes", to=GROUP)
    chats.say(GUEST, "make it glass", to=GROUP)
    assert vouching.CHANGED in chats.say(OWNER, "yes", to=GROUP)
    chats.write(GUEST, "make it oak", to=GROUP)
    assert vouching.CHANGED in chats.say(OWNER, "yes", to=GROUP)
    assert not chats.jobs
    assert "Starting now." in chats.say(OWNER, "yes", to=GROUP)
    assert ["oak" in job.title for job in chats.jobs] == [True]


def test_an_owners_own_change_to_a_guests_brief_takes_one_yes(chats):
    chats.say(GUEST, CUBE, to=GROUP)
    assert "Starting now." in chats.say(OWNER, "make it brick", "yes", to=GROUP)


@pytest.mark.parametrize("reachable", [True, False])
def test_the_owners_are_told_once_if_what_they_allowed_fails(chats, rcon, reachable):
    if reachable:
        (chats.home.path / "config.toml").write_text(f'[minecraft.servers.survival]\nrcon = "{rcon.address}"\n')
        chats.restart()
    chats.say(GUEST, f"{CUBE} at 0 64 0", "yes")
    chats.press(OWNER, chats.look(OWNER).buttons["Approve"])
    assert "Starting now." in chats.look(GUEST)
    chats.work()
    told = chats.look(OWNER)
    assert ["has failed: A Minecraft" in text for text in told.texts] == ([] if reachable else [True])
    assert not chats.look(OWNER)
