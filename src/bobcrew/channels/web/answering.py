"""Makes the API's answer of what came of a message."""

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, select, update
from sqlalchemy.orm import Session

from bobcrew.bots import roster
from bobcrew.channels import exchanges
from bobcrew.channels.exchanges import Exchange, Report
from bobcrew.channels.web import listing
from bobcrew.channels.web.intake import Keyed, Taken
from bobcrew.channels.web.shapes import Answer, Failure
from bobcrew.crew import rooms
from bobcrew.runtime.home import Home
from bobcrew.runtime.inbox import Message, Outcome
from bobcrew.runtime.jobs import records
from bobcrew.runtime.jobs.records import Status
from bobcrew.runtime.outbox import OutboxRow


@dataclass(frozen=True)
class Answered:
    body: Answer | Failure
    delivers: Sequence[int] = ()
    """The replies that count as delivered once it has been sent."""


def of_report(home: Home, report: Report, exit_code: int = 0) -> Answer:
    crew = roster.load(home)
    names = {line.bot: crew.name_of(line.bot) for line in report.replies}
    return Answer(**vars(report), names=names, exit_code=exit_code)


def at_rest(home: Home, taken: Taken, job_id: str) -> Status | None:
    """How a job stands once it has ended or needs the user, which the room has then been told. Until then, None."""
    with home.store.read() as session:
        job, heard_in = records.find(session, job_id), session.get_one(Message, taken.message).room
        status = records.status(session, job)
    abandoned = status is Status.INTERRUPTED and not job.detached
    if not (job.finished or abandoned or status in (Status.WAITING, Status.PAUSED)):
        return None
    exchanges.after_job(home, job, taken.room, heard_in, served=True)
    return status


def answer(home: Home, taken: Taken, outcome: Outcome, job: Status | None, others: Collection[int]) -> Answered:
    """`others` are the messages of the same rooms whose own answers are on their way."""
    with home.store.read() as session:
        message, in_a_chat = session.get_one(Message, taken.message), listing.is_a_chat(session, taken.origin)
        rows = _replies(session, taken, message, outcome, others, with_backlog=not in_a_chat)
        room = rooms.in_hand(session, taken.room) if message.follows else taken.room
        flow = rooms.current(session, message.room).flow
    if outcome.error:
        body: Answer | Failure = Failure(**outcome.fields | {"error": outcome.error, "exit_code": outcome.exit_code})
        rows = [row for row in rows if row.text == outcome.error]
    else:
        exchange = Exchange(intent=outcome.intent, flow=flow, declined=outcome.declined, job=job)
        report = exchanges.report(room, outcome.intent, flow, [exchanges.line(home, row.reply) for row in rows])
        body = of_report(home, report, exchange.exit_code(must_finish=message.yes))
    # A chat service's replies wait for that service.
    return Answered(body, () if in_a_chat else [row.id for row in rows if row.delivered is None])


def record(home: Home, taken: Taken, key: str | None, answered: Answered) -> None:
    if not (answered.delivers or key):
        return
    with home.store.write() as session:
        session.execute(update(OutboxRow).where(OutboxRow.id.in_(answered.delivers)).values(delivered=time.time()))
        if key:
            session.get_one(Keyed, (taken.room, key)).answer = answered.body.model_dump(mode="json")


def _replies(
    session: Session, taken: Taken, message: Message, outcome: Outcome, others: Collection[int], *, with_backlog: bool
) -> Sequence[OutboxRow]:
    """Its own and its jobs', even if an open page has shown them, and any earlier ones that nobody has seen."""
    family = rooms.family(session, taken.room)
    wanted: ColumnElement[bool] = OutboxRow.id.in_(outcome.replies)
    theirs: ColumnElement[bool] = Message.id.in_(others)
    if with_backlog:
        wanted |= OutboxRow.delivered.is_(None) & (OutboxRow.created <= (message.handled or 0))
    if outcome.jobs:
        wanted |= OutboxRow.created >= message.received
        theirs |= Message.room.in_(family) & (Message.handled >= message.received)
    claims = session.scalars(select(Message.outcome).where(theirs, Message.id != message.id))
    claimed = {reply for claim in claims if claim for reply in claim.get("replies", ())}
    rows = session.scalars(select(OutboxRow).where(OutboxRow.room.in_(family), wanted).order_by(OutboxRow.id))
    return [row for row in rows if row.id not in claimed]
