"""Sends what waits in the outbox for one service: each chat's in order, and the chats side by side."""

import asyncio
import logging
import time
from collections.abc import Sequence
from contextlib import suppress

from sqlalchemy import bindparam, func, select, update
from sqlalchemy.orm import Session

from bobcrew.channels.messaging import bounces, packing
from bobcrew.channels.messaging.bounces import Returned
from bobcrew.channels.messaging.pacing import Pace
from bobcrew.channels.messaging.service import Later, Parcel, Rejected, Service, Unreachable
from bobcrew.channels.retrying import next_wait
from bobcrew.crew import chat_wording, rooms
from bobcrew.crew.chats import Chat
from bobcrew.crew.rooms import Room
from bobcrew.runtime import crashes, inbox, leases, outbox, secrets
from bobcrew.runtime.home import Fresh
from bobcrew.runtime.leases import Lease, LeaseLost
from bobcrew.runtime.outbox import OutboxRow

LOOK_SECONDS = 0.5
"""How soon it notices what another process has stored."""
SEND_SECONDS = 180.0
SETTLE_SECONDS = 1.0
LONGEST_LATER_SECONDS = 3600.0
_UNDELIVERED = (
    select(func.coalesce(Room.origin, OutboxRow.room))
    .select_from(OutboxRow)
    .outerjoin(Room, Room.id == OutboxRow.room)
    .where(OutboxRow.delivered.is_(None))
)
_WAITING = select(Chat.room).where(
    Chat.channel == bindparam("channel"), Chat.held.is_(None), Chat.room.in_(_UNDELIVERED)
)

log = logging.getLogger(__name__)


class Courier:
    def __init__(self, fresh: Fresh, channel: str, service: Service, lease: Lease) -> None:
        self._fresh, self._channel, self._service, self._lease = fresh, channel, service, lease
        self._store, self._woken, self._pace = fresh.home.store, asyncio.Event(), Pace(service.manners.overall)
        self._paces: dict[str, Pace] = {}
        self._busy: set[str] = set()
        self._sending: dict[str, asyncio.Event] = {}

    async def run(self) -> None:
        loop = asyncio.get_running_loop()

        def wake() -> None:
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(self._woken.set)

        with outbox.POSTED.heard_by(wake), inbox.HANDLED.heard_by(wake):
            async with asyncio.TaskGroup() as rounds:
                while True:
                    self._woken.clear()
                    for room in set(await asyncio.to_thread(self._waiting)) - self._busy:
                        self._busy.add(room)
                        rounds.create_task(self._round(room))
                    with suppress(TimeoutError):
                        async with asyncio.timeout(LOOK_SECONDS):
                            await self._woken.wait()

    async def settled(self, room: str) -> None:
        """An answer can arrive before the service has said that it took the question."""
        if sending := self._sending.get(room):
            with suppress(TimeoutError):
                await asyncio.wait_for(sending.wait(), SETTLE_SECONDS)

    def _waiting(self) -> Sequence[str]:
        with self._store.read() as session:
            self._lease.fence(session)
            return session.scalars(_WAITING, {"channel": self._channel}).all()

    async def _round(self, room: str) -> None:
        wait, sent = 0.0, False
        while True:
            try:
                if not await self._send_next(room):
                    break
                wait, sent = 0.0, True
            except LeaseLost:
                raise
            except Later as later:
                await asyncio.sleep(min(max(later.seconds, LOOK_SECONDS), LONGEST_LATER_SECONDS))
            except Exception as error:
                if not wait:
                    log.warning("A reply to %s waits, and Bob keeps trying. %s", room, self._in_words(error))
                await asyncio.sleep(wait := next_wait(wait, ran=0))
        self._busy.discard(room)
        if sent:
            self._woken.set()

    async def _send_next(self, room: str) -> bool:
        chat, rows, parcels, returned = await asyncio.to_thread(self._next, room)
        if not rows:
            return False
        rate = self._service.manners.per_chat if chat.person else self._service.manners.per_group
        places = range(max(0, min(rows[0].parcels_sent, len(parcels) - 1)), len(parcels))
        if returned:
            await asyncio.sleep(min(returned.due - time.time(), returned.wait))
            places = range(len(parcels))[returned.place : returned.place + 1]
        for sent in places:
            for pace in (self._paces.setdefault(room, Pace(rate)), self._pace):
                await asyncio.sleep(pace.wait(time.monotonic()))
            self._sending[room] = asyncio.Event()
            try:
                parcel = parcels[sent]
                if returned and returned.refusal:
                    parcel = packing.instead_of(parcel, returned.refusal, self._service.manners)
                await self._send(chat, parcel)
                await asyncio.to_thread(self._record, rows, sent + 1, len(parcels), returned)
            except (Unreachable, Rejected) as why:
                await asyncio.to_thread(self._hold, chat, secrets.redact(str(why)))
                return False
            finally:
                self._sending.pop(room).set()
        if not places:
            await asyncio.to_thread(self._record, rows, 0, len(parcels), returned)
        return True

    async def _send(self, chat: Chat, parcel: Parcel) -> None:
        async with asyncio.timeout(SEND_SECONDS):
            try:
                await self._service.send(chat, parcel)
            except Rejected as refusal:
                log.warning("A reply to %s was refused. %s", chat.room, self._in_words(refusal))
                if parcel.files and parcel.text:
                    await self._send(chat, packing.without_files(parcel, str(refusal), self._service.manners))
                else:
                    await self._service.send(chat, packing.instead_of(parcel, str(refusal), self._service.manners))

    def _next(self, room: str) -> tuple[Chat, Sequence[OutboxRow], list[Parcel], Returned | None]:
        manners = self._service.manners
        with self._store.read() as session:
            self._lease.fence(session)
            chat, rows = session.get_one(Chat, room), outbox.waiting(session, *rooms.family(session, room))
            if chat.held or (manners.together and _is_in_a_turn(session, room)):
                rows = []
            returned = bounces.first(session, rows[0].id) if rows else None
            rows = rows if manners.together else rows[:1]
            texts = [chat_wording.worded(session, self._fresh.home, room, row.reply) for row in rows]
        for row, text in zip(rows, texts, strict=True):
            # The session is closed, so the store keeps the words as they were.
            row.text = text
        return chat, rows, packing.parcels(self._fresh.home, rows, manners) if rows else [], returned

    def _record(self, rows: Sequence[OutboxRow], sent: int, of: int, returned: Returned | None) -> None:
        these = update(OutboxRow).where(OutboxRow.id.in_([row.id for row in rows]))
        with self._store.write() as session:
            if returned:
                bounces.make_good(session, returned)
                sent = max(sent, rows[0].parcels_sent)
            whole = sent >= of and not bounces.first(session, rows[0].id)
            session.execute(these.values(parcels_sent=sent, delivered=time.time() if whole else None))

    def _hold(self, chat: Chat, why: str) -> None:
        """Unless the chat has written since the attempt began."""
        log.warning("Replies to %s wait until that chat next writes. %s", chat.room, why)
        with self._store.write() as session:
            session.execute(update(Chat).filter_by(room=chat.room, heard=chat.heard).values(held=why))

    def _in_words(self, error: Exception) -> str:
        if isinstance(error, TimeoutError):
            return "The service did not answer in time."
        return crashes.in_words(error, self._fresh.home.path)


def _is_in_a_turn(session: Session, room: str) -> bool:
    """A message counts as handled from the turn's first move on, and the brief comes some moves later."""
    return bool(rooms.unhandled(session, room)) or leases.is_held(session, rooms.key(room))
