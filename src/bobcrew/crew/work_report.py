"""A room's work log: each message, why it went where it did, what the bots did, and what that cost."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

from sqlalchemy import ColumnElement, and_, func, or_, select
from sqlalchemy.orm import Session

from bobcrew.runtime import worklog
from bobcrew.runtime.inbox import Message
from bobcrew.runtime.jobs.records import Job
from bobcrew.runtime.spend import SpendRow, Total, totals_by
from bobcrew.runtime.store.database import Store

SHOWN_EVENTS = 100
QUOTED_CHARACTERS = 200
SAID, SPENT = "said", "spent"


class Event(NamedTuple):
    at: float
    room: str
    who: str
    """A bot's id, a person's name, or the model or agent of a call that no one bot made."""
    kind: str
    """`said`, `spent`, or one of `worklog.Kind`."""
    text: str
    cost_usd: float | None = None


@dataclass(frozen=True, kw_only=True)
class Report:
    rooms: tuple[str, ...]
    events: list[Event]
    """The newest, oldest first."""
    earlier: bool
    """Whether older events are left out."""
    costs: dict[str, Total]
    """Of the rooms' whole life."""


def read(store: Store, rooms: Sequence[str], count: int = SHOWN_EVENTS) -> Report:
    with store.read() as session:
        events = sorted(_newest(session, rooms, count + 1), key=attrgetter("at"))
        return Report(
            rooms=tuple(rooms), events=events[-count:], earlier=len(events) > count, costs=costs(session, rooms)
        )


def costs(session: Session, rooms: Sequence[str]) -> dict[str, Total]:
    """By bot. A call that no one bot made, such as a coding agent's, goes under the model or agent called."""
    who = func.coalesce(SpendRow.bot, SpendRow.source)
    return {total.source: total for total in totals_by(session, who, _charged_to(rooms))}


def _charged_to(rooms: Sequence[str]) -> ColumnElement[bool]:
    jobs = select(Job.id).where(Job.room.in_(rooms))
    return or_(SpendRow.room.in_(rooms), and_(SpendRow.room.is_(None), SpendRow.job.in_(jobs)))


def _newest(session: Session, rooms: Sequence[str], count: int) -> Iterator[Event]:
    """That many of each sort, oldest first, for events of the same instant to keep their order."""
    said = select(Message).where(Message.room.in_(rooms)).order_by(Message.id.desc())
    for message in reversed(session.scalars(said.limit(count)).all()):
        quoted = message.text[:QUOTED_CHARACTERS] + "…" * (len(message.text) > QUOTED_CHARACTERS)
        yield Event(message.received, message.room, message.sender, SAID, quoted)
    noted = select(worklog.Entry).where(worklog.Entry.room.in_(rooms)).order_by(worklog.Entry.id.desc())
    for entry in reversed(session.scalars(noted.limit(count)).all()):
        yield Event(entry.at, entry.room, entry.bot, entry.kind, entry.text)
    paid = select(SpendRow, func.coalesce(SpendRow.room, Job.room)).outerjoin(Job, Job.id == SpendRow.job)
    newest = paid.where(_charged_to(rooms)).order_by(SpendRow.id.desc())
    for call, room in reversed(session.execute(newest.limit(count)).all()):
        price = "no known price" if call.cost_usd is None else f"${call.cost_usd:.4f}"
        text = f"{call.purpose}: {call.source}, {call.input_tokens:,} tokens in, {call.output_tokens:,} out, {price}"
        yield Event(call.at, room, call.bot or call.source, SPENT, text, call.cost_usd)
