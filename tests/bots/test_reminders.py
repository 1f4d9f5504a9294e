import multiprocessing
import os
import signal
import threading
from dataclasses import replace
from datetime import datetime
from types import SimpleNamespace

import pytest
from sqlalchemy import event, select
from sqlalchemy.orm import Session

from bobcrew.bots import reminders
from bobcrew.bots.reminding import agenda
from bobcrew.bots.reminding.agenda import REMINDER, SCHEDULE, Reminder
from bobcrew.runtime import desktop, outbox
from bobcrew.runtime.errors import BadInput, Refused
from bobcrew.runtime.home import open_home
from bobcrew.runtime.inbox import Message
from support.bob import eventually

DAY = 86_400


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    monkeypatch.setenv("BOB_TIMEZONE", "Europe/London")
    time = SimpleNamespace(now=datetime.fromisoformat("2030-01-15T10:00Z").timestamp())
    monkeypatch.setattr(agenda, "now", lambda: time.now)
    return time


def posted(home, room="general"):
    with home.store.read() as session:
        return [row.text for row in outbox.waiting(session, room)]


def asked(home):
    with home.store.read() as session:
        return [(row.room, row.role, row.text) for row in session.scalars(select(Message))]


def test_a_reminder_comes_once_in_its_own_room_and_not_early(home, clock):
    told = reminders.obey(home, "telegram_1", "remind me in 10 minutes to stretch")
    assert "Tuesday 15 January 2030 at 10:10 GMT: stretch" in told
    assert "No worker is running" in told
    clock.now += 599
    assert (reminders.fire_due(home), posted(home, "telegram_1")) == ([], [])
    clock.now += 1
    assert reminders.fire_due(home) == reminders.fire_due(home) == []
    assert (posted(home, "telegram_1"), posted(home), asked(home)) == (["Reminder: stretch"], [], [])
    assert reminders.obey(home, "telegram_1", "list my reminders") == reminders.NONE_SET


@pytest.mark.parametrize("more", [0, 1])
def test_a_late_one_says_so(home, clock, more):
    agenda.add(home, "general", REMINDER, "stretch", "at 11am")
    clock.now += 3600 + reminders.LATE_SECONDS + more
    reminders.fire_due(home)
    late = " (This is late: it was due on Tuesday 15 January 2030 at 11:00 GMT.)"
    assert posted(home) == [f"Reminder: stretch{late * more}"]


def test_a_schedule_missed_for_a_week_asks_once_and_does_not_pile_up(home, clock):
    reminders.obey(home, "general", "Every day at 8am, give me a poem")
    clock.now += 7 * DAY
    assert (reminders.fire_due(home), reminders.fire_due(home)) == (["general"], [])
    assert ["late" in text for text in posted(home)] == [True]
    assert "next on Wednesday 23 January 2030 at 08:00" in reminders.obey(home, "general", "my schedules")
    for _ in range(2):
        clock.now = agenda.listed(home, "general")[0].due
        reminders.fire_due(home)
    assert (asked(home), len(posted(home))) == ([("general", SCHEDULE, "give me a poem")], 2)


def fire_apart(*, killed=False):
    if killed:
        event.listen(Session, "after_flush", lambda *_: os.kill(os.getpid(), signal.SIGKILL))
    reminders.fire_due(open_home())


@pytest.mark.slow
def test_each_fires_once_after_a_kill_and_with_processes_racing(home, clock):
    for number in range(20):
        agenda.add(home, "general", REMINDER, f"task {number}", "in 1 minute")
    home.store.close()
    clock.now += 60
    forks = multiprocessing.get_context("fork")
    (victim := forks.Process(target=fire_apart, kwargs={"killed": True})).start()
    victim.join()
    racers = [forks.Process(target=fire_apart) for _ in range(3)]
    for act in ("start", "join"):
        for racer in racers:
            getattr(racer, act)()
    assert [one.exitcode for one in (victim, *racers)] == [-signal.SIGKILL, 0, 0, 0]
    assert sorted(posted(home)) == sorted(f"Reminder: task {number}" for number in range(20))


@pytest.mark.slow
def test_a_worker_fires_them_and_outlives_a_tick_that_fails(home, clock, monkeypatch, caplog):
    from bobcrew.crew.errands import ERRANDS
    from bobcrew.runtime.jobs import engine

    monkeypatch.setattr(engine, "TICK_SECONDS", 0.01)
    agenda.add(home, "general", REMINDER, "stretch", "in 1 minute")
    clock.now += 60
    closing, faults = threading.Event(), [Refused("The disk is full.")] * 3

    def due(home):
        if faults:
            raise faults.pop()
        return ERRANDS.due(home)

    errands = {"errands": replace(ERRANDS, due=due)}
    worker = threading.Thread(target=engine.work, args=(home, None, lambda: None, closing), kwargs=errands)
    worker.start()
    try:
        assert eventually(lambda: posted(home)) == ["Reminder: stretch"]
        assert "No worker" not in reminders.obey(home, "general", "remind me tomorrow to rest")
    finally:
        closing.set()
        worker.join()
    assert caplog.text.count("The disk is full.") == 1


def test_cancelling_takes_only_what_is_meant_and_only_this_room_s(home):
    for text in ("ring the dentist", "ring Mum", "water the plants"):
        agenda.add(home, "general", REMINDER, text, "tomorrow")
    agenda.add(home, "general", SCHEDULE, "Write a poem", "every day")
    assert "no reminder or schedule 1" in reminders.obey(home, "other", "cancel reminder 1")
    assert "Nothing was cancelled" in reminders.obey(home, "general", "stop reminding me to ring")
    assert "ring the dentist" in reminders.obey(home, "general", "cancel the dentist reminder")
    assert "ring Mum" in reminders.obey(home, "general", "cancel reminder 2")
    assert "water" in reminders.obey(home, "general", "cancel all my reminders")
    assert [one.text for one in agenda.listed(home, "general")] == ["Write a poem"]


def test_one_with_no_time_is_left_to_the_model_or_else_refused(home):
    assert "No reminder was set" in reminders.obey(home, "general", "remind me to ring Mum")
    assert reminders.obey(home, "general", "remind me how photosynthesis works") is None
    chosen = replace(home, settings=home.settings.model_copy(update={"model": "scripted"}))
    assert reminders.obey(chosen, "general", "remind me to ring Mum") is None


@pytest.mark.parametrize(
    ("kind", "within", "past", "reason"),
    [
        (REMINDER, ("x", "every 5 minutes"), ("x", "every 4 minutes"), "every 5 minutes"),
        (SCHEDULE, ("x", "every 60 minutes"), ("x", "every 59 minutes"), "every 60 minutes"),
        (REMINDER, ("x", "today at 10:01am"), ("x", "today at 10am"), "has passed"),
        (REMINDER, ("x", "in 10 years"), ("x", "in 121 months"), "10 years"),
        (REMINDER, ("x" * 500, "tomorrow"), ("x" * 501, "tomorrow"), "500 characters"),
    ],
    ids=["gap", "schedule's gap", "past", "far", "long"],
)
def test_limits(home, kind, within, past, reason):
    agenda.add(home, "general", kind, *within)
    with pytest.raises(BadInput, match=reason):
        agenda.add(home, "general", kind, *past)
    assert len(agenda.listed(home, "general")) == 1


def test_a_room_has_only_so_many(home):
    for number in range(agenda.MAX_PER_ROOM[SCHEDULE]):
        agenda.add(home, "general", SCHEDULE, f"Poem {number}", "tomorrow")
    assert "limit" in reminders.obey(home, "general", "every day, write me a song")
    assert "is set" in reminders.obey(home, "other", "every day, write me a song")


def test_an_unknown_zone_holds_up_no_other_reminder(home, clock):
    agenda.add(home, "general", REMINDER, "first", "every day at 11am")
    agenda.add(home, "general", REMINDER, "second", "at noon")
    with home.store.write() as session:
        session.get_one(Reminder, 1).zone = "Mars/Olympus"
    clock.now += 7200
    reminders.fire_due(home)
    assert ["Mars/Olympus" in text for text in posted(home)] == [True, False]


def test_only_the_owner_s_reminders_reach_the_desktop(home, clock, monkeypatch):
    shown = []
    monkeypatch.setattr(desktop, "notify", lambda _, text: shown.append(text))
    with home.store.write() as session:
        session.add(Message(room="telegram_1", sender="1", role="guest", text="hi", yes=False))
    for room in ("general", "telegram_1"):
        agenda.add(home, room, REMINDER, f"for {room}", "in 1 minute")
    clock.now += 60
    reminders.fire_due(home)
    assert shown == ["Reminder: for general"]
