"""Handles the inbox of a room and of its project rooms, which one lease holds together."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from sqlalchemy import select
from sqlalchemy.orm import Session

from bobcrew.bots import actions, reminders
from bobcrew.crew import access, belonging, granting, moving, rooms, routing
from bobcrew.crew.flow import Flow, Phase
from bobcrew.crew.sitting import Listener, Sitting
from bobcrew.runtime import crashes, leases, outbox, reasons, secrets
from bobcrew.runtime.errors import BobError, Busy, Refused
from bobcrew.runtime.home import Home
from bobcrew.runtime.inbox import HANDLED, WITHOUT_OUTCOME, Message, Outcome
from bobcrew.runtime.store.database import StoreFailed
from bobcrew.workshops import answering

ROOM_WAIT_SECONDS = 120.0
STOPPED = 'I was stopped before I could answer your last message. Ask "how is it going?" or "what\'s waiting?".'
_SCHEDULED = select(Message.room).where(Message.role == reminders.SCHEDULE, Message.handled.is_(None)).distinct()


@dataclass
class Turn:
    """One hold on a room, in which its waiting messages are handled in order."""

    home: Home
    origin: str
    lease: leases.Lease
    intent: str = "build"
    """Of the last message."""
    declined: bool = False
    """Whether a workshop said that it cannot do what was asked."""
    jobs: list[str] = field(default_factory=list)
    """The jobs that the caller is to carry, once it has let the room go."""

    def handle_inbox(self, listener: Listener | None = None, *, only: Callable[[Message], object] = bool) -> None:
        with self.home.store.read() as session:
            messages = self._for_here(session, rooms.unhandled(session, self.origin))
        for message in filter(only, messages):
            (self._serve if message.channel else self._handle)(message, listener or Listener())

    def finish_cut_short(self, listener: Listener) -> None:
        """Go on with each served message that a kill left stored as handled, but without its outcome."""
        with self.home.store.read() as session:
            here = Message.room.in_(rooms.family(session, self.origin)), Message.handled.is_not(None)
            cut = session.scalars(select(Message).where(*here, *WITHOUT_OUTCOME).order_by(Message.id)).all()
            cut = self._for_here(session, cut)
        for message in cut:
            self._serve(message, listener)

    def catch_up(self, room: str) -> Flow:
        """Store what follows from a job's end or an owner's answer, and ask about any action that bots want to take."""
        with self.home.store.write() as session:
            self.lease.fence(session)
            granting.follow(session, self.home, self.origin)
            flow = rooms.catch_up(session, room)
            actions.put_to_user(session, room)
        return flow

    def _for_here(self, session: Session, messages: Sequence[Message]) -> list[Message]:
        return [message for message in messages if belonging.may_handle(session, self.home, message)]

    def _handle(self, message: Message, listener: Listener) -> None:
        sitting = Sitting(home=self.home, origin=self.origin, lease=self.lease, message=message, listener=listener)
        try:
            routing.route(sitting)
        except Exception as error:
            if isinstance(error, Refused):
                _log_refusal(sitting, error)
            if message.role == reminders.SCHEDULE and isinstance(error, BobError):
                sitting.tell(f"The scheduled request could not be answered. {error}")
                return
            # The user sees this error. Left in the inbox, the message would repeat it ahead of every later one.
            sitting.settle()
            self.catch_up(sitting.room)
            raise
        self.catch_up(sitting.room)
        if message.role != reminders.SCHEDULE:
            self.intent, self.declined = sitting.intent, sitting.declined
        self.jobs += sitting.jobs

    def _serve(self, message: Message, listener: Listener) -> None:
        """Its sender is not at this process, so a fault is told in the room, and the outcome is stored."""
        sitting = Sitting(home=self.home, origin=self.origin, lease=self.lease, message=message, listener=listener)
        fault, began = None, message.received if message.handled else time.time()
        try:
            (_go_on if message.handled else routing.route)(sitting)
        except (StoreFailed, leases.LeaseLost):
            raise
        except Exception as error:
            fault = error if isinstance(error, BobError) else BobError(crashes.report(error, self.home.path))
        outcome = Outcome(intent=sitting.intent, declined=sitting.declined, jobs=tuple(sitting.jobs))
        with sitting.writing(settles=True) as session:
            if fault:
                told = secrets.redact(str(fault))
                outcome = outcome.model_copy(
                    update={"error": told, "exit_code": fault.exit_code, "fields": fault.fields}
                )
                shown = secrets.redact(access.in_words(sitting, fault))
                outbox.post(session, sitting.room, outbox.Reply(bot=outbox.SYSTEM, text=shown))
            if isinstance(fault, Refused):
                since = message.received
                reasons.record_refusal(session, fault, "a message", since=since, place=sitting.place, room=sitting.room)
            granting.follow(session, self.home, self.origin)
            rooms.catch_up(session, sitting.room)
            actions.put_to_user(session, sitting.room)
            said = outbox.since(session, rooms.family(session, self.origin), began)
            outcome = outcome.model_copy(update={"replies": tuple(said)})
            session.get_one(Message, message.id).outcome = outcome.model_dump(mode="json")
            HANDLED.ring_after(session)


def _go_on(sitting: Sitting) -> None:
    """What the message meant has been stored, so only Bob's moves can be left. A later message takes those over."""
    flow = sitting.flow().awake()
    with sitting.home.store.read() as session:
        later = select(Message.id).where(Message.room == sitting.room, Message.id > sitting.message.id)
        if session.scalar(later.where(Message.handled.is_not(None)).limit(1)):
            return
        answered = outbox.since(session, rooms.family(session, sitting.origin), sitting.message.received)
    if not (answered or flow.is_bobs_move):
        for told in (answering.finish_all(sitting.home) if sitting.is_in_private else ()) or [STOPPED]:
            sitting.tell(told)
    if flow.phase is Phase.EXECUTION and flow.job:
        sitting.jobs.append(flow.job)
    moving.press_on(sitting, flow)


def _log_refusal(sitting: Sitting, refusal: Refused) -> None:
    """The message is settled with it, so that a kill cannot have it refused twice."""
    with suppress(BobError), sitting.writing(settles=True) as session:
        since = sitting.message.received
        reasons.record_refusal(session, refusal, "a message", since=since, place=sitting.place, room=sitting.room)


@contextmanager
def turn(home: Home, room: str, *, wait: bool = True) -> Iterator[Turn]:
    with home.store.read() as session:
        origin = rooms.origin_of(session, room)
    with leases.hold(home.store, rooms.key(origin), wait=ROOM_WAIT_SECONDS * wait) as lease:
        yield Turn(home, origin, lease)


def attend(home: Home) -> None:
    """Fire the reminders that are due, and answer scheduled requests. With none, it costs two queries."""
    reminders.fire_due(home)
    with home.store.read() as session:
        due = session.scalars(_SCHEDULED).all()
    for room in due:
        answer_schedules(home, room, wait=False)


def answer_schedules(home: Home, room: str, *, wait: bool) -> None:
    # Whoever holds the room answers them, or else the next call does.
    with suppress(Busy), turn(home, room, wait=wait) as held:
        held.handle_inbox(only=lambda message: message.role == reminders.SCHEDULE)
