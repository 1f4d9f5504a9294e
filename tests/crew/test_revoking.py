"""What becomes of the reminders and schedules of a person who is shut out."""

import pytest

from bobcrew.bots import reminders
from bobcrew.bots.reminding import agenda
from bobcrew.bots.reminding.agenda import Reminder
from bobcrew.runtime.inbox import Message
from support.pigeon import Pigeon
from support.services import rows, serving

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("home")]


@pytest.fixture
def pigeon(bob, monkeypatch):
    """Its settings are in the file, which `bob channel` can change."""
    made = Pigeon(monkeypatch)
    for name in ("TOKEN", "ALLOW", "GUESTS"):
        monkeypatch.delenv(f"BOB_TELEGRAM__{name}")
    (bob.home / "config.toml").write_text('[telegram]\ntoken = "1:a-pigeons-token"\nallow = [5, 55]\n')
    return made


def order(pigeon, text, sender, *, chat=None, name="Ann"):
    pigeon.say(f"every day at 8am, give me {text}", sender, chat=chat or sender, direct=not chat, name=name)
    pigeon.awaits(text, chat or sender)


def left(home):
    return sorted(one.text for one in rows(home, Reminder))


def test_what_a_revoked_person_set_stops_and_is_listed_and_nobody_elses_does(pigeon, bob, home, monkeypatch):
    with serving():
        order(pigeon, "a poem", "5")
        order(pigeon, "a joke", "5", chat="-9")
        order(pigeon, "a riddle", "55", chat="-9", name="Ann (5)")
        order(pigeon, "a fact", "55")
    bob("reminders", "add", "every day at 9am", "stretch", "--room", "telegram_5")
    clock = [agenda.now() + 86_400]
    monkeypatch.setattr(agenda, "now", lambda: clock[0])
    reminders.fire_due(home)
    stopped = bob("channel", "revoke", "telegram", "5")["stopped"]
    assert [(one["room"], one["kind"], one["text"], one["repeats"]) for one in stopped] == [
        ("telegram_5", "schedule", "give me a poem", "every day at 08:00"),
        ("telegram_-9", "schedule", "give me a joke", "every day at 08:00"),
        ("telegram_5", "reminder", "stretch", "every day at 09:00"),
    ]
    clock[0] += 86_400
    reminders.fire_due(home)
    to_be_paid = sorted(one.text for one in rows(home, Message) if not one.handled)
    assert to_be_paid == left(home) == ["give me a fact", "give me a riddle"]
    assert "give me a poem (every day at 08:00" in bob("why", "--all").out


def test_one_who_was_taken_off_the_list_by_hand_can_still_be_revoked_and_removing_stops_the_rest(pigeon, bob, home):
    with serving():
        order(pigeon, "a poem", "5")
        order(pigeon, "a joke", "55", chat="-9")
    bob("reminders", "add", "every day at 9am", "stretch")
    (bob.home / "config.toml").write_text('[telegram]\ntoken = "1:a-pigeons-token"\nallow = [55]\n')
    assert "give me a poem" in bob.text("channel", "revoke", "telegram", "5").out
    assert [one["text"] for one in bob("channel", "remove", "telegram")["stopped"]] == ["give me a joke"]
    assert left(home) == ["stretch"]
