"""Reminders and scheduled requests, as errands for the team's workers."""

import time

from sqlalchemy import select

from bobcrew.bots import reminders
from bobcrew.bots.reminding import agenda
from bobcrew.bots.reminding.agenda import Reminder
from bobcrew.crew import belonging, turns
from bobcrew.runtime.home import Home
from bobcrew.runtime.inbox import Message
from bobcrew.runtime.jobs.shift import Errands

_FIRE, _ANSWER = "fire", "answer"


def _due(home: Home) -> list[str]:
    """A room's own home has its bots and its desktop, so the others step in only while it has no worker."""
    with home.store.read() as session:
        ripe = session.scalars(select(Reminder).where(Reminder.due <= agenda.now()).order_by(Reminder.due, Reminder.id))
        asked = session.scalars(select(Message).where(Message.role == reminders.SCHEDULE, Message.handled.is_(None)))
        errands = [(one.room, f"{_FIRE} {one.id} {one.due}") for one in ripe]
        errands += [(one.room, f"{_ANSWER} {one.id} {one.room}") for one in asked if _is_fit(home, one)]
        return [name for room, name in errands if belonging.stands_for(session, home, belonging.of_room(session, room))]


def _is_fit(home: Home, request: Message) -> bool:
    """A home without a model could only say so, and gives the others time to answer first."""
    return (
        home.settings.has_model or not home.store.is_shared or time.time() - request.received > home.store.lease_seconds
    )


def _run(home: Home, name: str) -> None:
    kind, number, rest = name.split(" ", 2)
    if kind == _FIRE:
        reminders.fire_due(home, only=int(number))
    else:
        turns.answer_schedules(home, rest, wait=True)


ERRANDS = Errands(due=_due, run=_run)
