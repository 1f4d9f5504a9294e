"""Handles the messages that the channels have stored: each room's in order, and the rooms side by side."""

import logging
import threading
import time
from collections.abc import Callable, Sequence

from sqlalchemy import bindparam, exists, func, select
from sqlalchemy.orm import Session

from bobcrew.channels import lookout
from bobcrew.channels.alarms import LOOK_SECONDS
from bobcrew.crew import belonging, petitions, rooms, turns
from bobcrew.crew.rooms import Room
from bobcrew.crew.sitting import Listener
from bobcrew.runtime import crashes, inbox
from bobcrew.runtime.bells import Bell
from bobcrew.runtime.errors import Busy
from bobcrew.runtime.home import Fresh, Home
from bobcrew.runtime.inbox import Message
from bobcrew.runtime.jobs.records import Job

MAX_ROOMS_AT_ONCE = 32
AFTER_A_FAULT_SECONDS = 5.0
HEAD_START_SECONDS = 0.006
"""For a reply, over the rest of its turn. Python runs one thread at a time, so side by side both take twice as long."""
_ORIGIN = func.coalesce(Room.origin, Room.id)
_WAITING = (
    select(_ORIGIN)
    .join(Message, Message.room == Room.id)
    .where(Message.handled.is_(None), Message.channel.is_not(None))
    .group_by(_ORIGIN)
    .order_by(func.min(Message.id))
)
_ENDED = exists().where(Job.id == Room.job, Job.detached, Job.finished.is_not(None))
# SQLite would not use the index for IS NOT NULL.
_BEHIND = select(_ORIGIN).where(Room.job > "", _ENDED)
_LAST = select(func.max(Message.id))
_UNFINISHED = (
    select(Message.id, Message.handled, _ORIGIN)
    .join(Room, Message.room == Room.id)
    .where(Message.id > bindparam("after"), *inbox.WITHOUT_OUTCOME)
)

log = logging.getLogger(__name__)


class Switchboard:
    name = "The handling of messages"

    def __init__(self, home: Home) -> None:
        self._fresh, self._woken = Fresh(home), threading.Event()
        self._busy: set[str] = set()
        self._resting: dict[str, float] = {}
        """Until when a room that could not be handled is left alone."""
        self._finished = 0
        """Up to this id, every served message has its outcome."""
        self.drafts: dict[str, dict[str, str]] = {}
        """By origin and bot, the answers that are being written."""
        self.drafted = Bell()

    def run(self, stopping: threading.Event) -> None:
        looked, ended = 0.0, set[str]()
        with inbox.ARRIVED.heard_by(self._woken.set), lookout.kept(self._fresh):
            while not stopping.is_set():
                self._woken.clear()
                if (now := time.monotonic()) - looked >= LOOK_SECONDS:
                    with self._fresh.home.store.read() as session:
                        looked, ended = now, _behind(session) | self._cut_short(session)
                for origin in dict.fromkeys([*self._waiting(), *ended]):
                    if self._may_take(origin):
                        self._busy.add(origin)
                        # A daemon, as a turn that is cut short is taken again at the next start.
                        threading.Thread(target=self._attend, args=(origin, origin in ended), daemon=True).start()
                        ended.discard(origin)
                self._woken.wait(looked + LOOK_SECONDS - time.monotonic())

    def _may_take(self, origin: str) -> bool:
        rested = self._resting.get(origin, 0) <= time.monotonic()
        return rested and origin not in self._busy and len(self._busy) < MAX_ROOMS_AT_ONCE

    def _waiting(self) -> list[str]:
        """The origins, by the age of their oldest message."""
        with self._fresh.home.store.read() as session:
            return self._for_here(session, session.scalars(_WAITING).all())

    def _for_here(self, session: Session, origins: Sequence[str]) -> list[str]:
        home = self._fresh.home
        if not home.store.is_shared:
            return list(origins)
        waiting = [message for origin in origins for message in rooms.unhandled(session, origin) if message.channel]
        mine = [message for message in waiting if belonging.may_handle(session, home, message)]
        return [rooms.origin_of(session, message.room) for message in mine]

    def _cut_short(self, session: Session) -> set[str]:
        """The origins of the messages that were stored as handled, and whose turn has not ended."""
        last = session.scalar(_LAST) or 0
        found = session.execute(_UNFINISHED, {"after": self._finished}).all()
        self._finished = min([last, *(message - 1 for message, _, _ in found)])
        return {origin for _, handled, origin in found if handled and origin not in self._busy}

    def _attend(self, origin: str, behind: bool) -> None:
        home = self._fresh.home
        listener = Listener(pause=lambda: self._pause(origin), watch=self._watcher(origin))
        try:
            with turns.turn(home, origin, wait=False) as turn:
                if behind:
                    with home.store.read() as session:
                        family = rooms.family(session, origin)
                    for room in family:
                        turn.catch_up(room)
                    turn.finish_cut_short(listener)
                turn.handle_inbox(listener, only=lambda message: message.channel)
            self._resting.pop(origin, None)
        except Busy:
            self._resting[origin] = time.monotonic() + LOOK_SECONDS
        except Exception as error:
            log.warning("%s", crashes.in_words(error, home.path))
            self._resting[origin] = time.monotonic() + AFTER_A_FAULT_SECONDS
        finally:
            self._forget_drafts(origin)
            self._busy.discard(origin)
            self._woken.set()

    def _pause(self, origin: str) -> None:
        self._forget_drafts(origin)
        time.sleep(HEAD_START_SECONDS)

    def _watcher(self, origin: str) -> Callable[[str, str], None]:
        def watch(bot: str, text: str) -> None:
            self.drafts[origin] = {**self.drafts.get(origin, {}), bot: text}
            self.drafted.ring()

        return watch

    def _forget_drafts(self, origin: str) -> None:
        if self.drafts.pop(origin, None):
            self.drafted.ring()


def _behind(session: Session) -> set[str]:
    """The origins of the flows that have yet to follow the end of a worker's job, or an owner's answer."""
    return set(session.scalars(_BEHIND)) | petitions.answered(session)
