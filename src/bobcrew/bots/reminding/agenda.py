"""Reminders and schedules, as the store keeps them. A row is there for as long as it has a time to come."""

import time

from sqlalchemy import select
from sqlalchemy.orm import Mapped, Session, mapped_column

from bobcrew.bots import phrasing
from bobcrew.bots.reminding.timing import Timing, spelled
from bobcrew.runtime import secrets
from bobcrew.runtime.errors import BadInput, Refused
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs import workers
from bobcrew.runtime.store.tables import Serial, Table

REMINDER, SCHEDULE = "reminder", "schedule"
MAX_CHARACTERS = 500
MAX_PER_ROOM = {REMINDER: 100, SCHEDULE: 10}
MIN_MINUTES_APART = {REMINDER: 5, SCHEDULE: 60}
MAX_YEARS_AHEAD = 10
FORMS = '"in 10 minutes", "tomorrow at 9am", "2030-03-01 14:30", "every Monday at 8am" or "every month on the 1st"'


class Reminder(Table):
    __tablename__ = "reminders"
    # A number that the person was once shown must never come to mean another reminder.
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[Serial]
    room: Mapped[str] = mapped_column(index=True)
    kind: Mapped[str]
    text: Mapped[str]
    due: Mapped[float] = mapped_column(index=True)
    zone: Mapped[str | None]
    rule: Mapped[str | None]
    seconds: Mapped[float | None]
    repeats: Mapped[str | None]
    message: Mapped[int | None]
    """The one in the inbox that set it, if any did."""

    @property
    def timing(self) -> Timing:
        return Timing(due=self.due, zone=self.zone, rule=self.rule, seconds=self.seconds, repeats=self.repeats)

    @property
    def when(self) -> str:
        due = spelled(self.due, self.zone)
        return f"{self.repeats}, next on {due}" if self.repeats else due

    def __str__(self) -> str:
        return f"{self.kind.title()} {self.id}: {self.text} ({self.when})"


def now() -> float:
    return time.time()


def understood(home: Home, when: str, asked: float) -> Timing:
    from bobcrew.bots.reminding import times

    zone = home.settings.timezone
    if timing := times.read(when, asked, zone) or times.read(f"in {when}", asked, zone):
        return timing
    raise BadInput(f"Cannot tell when '{when[:80]}' is. Use a form such as {FORMS}. It is now {spelled(now(), zone)}.")


def add(
    home: Home, room: str, kind: str, text: str, when: str, *, asked: float | None = None, message: int | None = None
) -> Reminder:
    """The same thing at the same time is kept once.

    `when` counts from `asked`, so a message sets one reminder however many bots take it up, and however often.
    """
    asked = now() if asked is None else asked
    text, timing = secrets.redact(phrasing.one_line(text)), understood(home, when, asked)
    _check(kind, text, timing, asked)
    with home.store.write() as session:
        alike = [one for one in _of(session, room) if one.kind == kind]
        for one in alike:
            if (one.text, one.repeats) == (text, timing.repeats) and (one.seconds or one.due == timing.due):
                return one
        if len(alike) >= MAX_PER_ROOM[kind]:
            raise Refused(f"This room has {MAX_PER_ROOM[kind]} {kind}s, which is the limit. Cancel one first.")
        session.add(row := Reminder(room=room, kind=kind, text=text, message=message, **vars(timing)))
    return row


def listed(home: Home, room: str) -> list[Reminder]:
    """The soonest first."""
    with home.store.read() as session:
        return _of(session, room)


def cancel(home: Home, room: str, number: int | None) -> list[Reminder]:
    """With no `number`, all of the room's."""
    with home.store.write() as session:
        gone = [one for one in _of(session, room) if number in (None, one.id)]
        if not gone and number is not None:
            raise BadInput(f"This room has no reminder or schedule {number}. List them for their numbers.")
        for one in gone:
            session.delete(one)
    return gone


def confirmation(home: Home, reminder: Reminder) -> str:
    lines = [f"{reminder.kind.title()} {reminder.id} is set for {reminder.when}: {reminder.text}"]
    if reminder.kind == SCHEDULE:
        lines.append(
            "The crew answers it each time, which counts towards the daily spend cap."
            if home.settings.has_model
            else "The crew needs a model to answer it, and none is set. Choose one with `bob model`."
        )
    if not workers.running(home):
        lines.append(
            "No worker is running. It comes on time only while the conversation is open in a terminal, or "
            "`bob worker` or `bob serve` runs. Otherwise it comes with your next message."
        )
    return "\n".join(lines)


def _of(session: Session, room: str) -> list[Reminder]:
    return list(session.scalars(select(Reminder).where(Reminder.room == room).order_by(Reminder.due, Reminder.id)))


def _check(kind: str, text: str, timing: Timing, asked: float) -> None:
    if not 0 < len(text) <= MAX_CHARACTERS:
        raise BadInput(f"A {kind} has 1 to {MAX_CHARACTERS} characters, and this has {len(text):,}. Reword it.")
    if timing.seconds and timing.seconds < MIN_MINUTES_APART[kind] * 60:
        raise BadInput(f"A {kind} repeats at most every {MIN_MINUTES_APART[kind]} minutes. Choose a longer gap.")
    if timing.due <= asked:
        raise BadInput(f"That time has passed: it is now {spelled(now(), timing.zone)}. Choose a later one.")
    if timing.due > asked + MAX_YEARS_AHEAD * 365.25 * 86_400:
        raise BadInput(f"That is more than {MAX_YEARS_AHEAD} years away. Choose an earlier time.")
