"""Sends what waits in the outbox for one service: each chat's in order, and the chats side by side."""

import asyncio
import logging
import time
from collections.abc import Sequence
from contextlib import suppress

from sqlalchemy import bindparam, func, select, update

from bobcrew.channels.alarms import LOOK_SECONDS, Alarm
from bobcrew.channels.messaging import bounces, loading, packing
from bobcrew.channels.messaging.loading import Load
from bobcrew.channels.messaging.pacing import Pace
from bobcrew.channels.messaging.service import Later, Parcel, Rejected, Service, Unreachable
from bobcrew.channels.retrying import next_wait
from bobcrew.crew import people
from bobcrew.crew.chats import Chat
from bobcrew.crew.rooms import Room
from bobcrew.runtime import crashes, inbox, outbox, secrets
from bobcrew.runtime.home import Fresh
from bobcrew.runtime.leases import Lease, LeaseLost
from bobcrew.runtime.outbox import OutboxRow
from bobcrew.runtime.store.database import StoreFailed

SEND_SECONDS = 180.0
SETTLE_SECONDS = 1.0
LONGEST_LATER_SECONDS = 3600.0
MAX_OWN_FAULTS = 5
"""Past so many in a row the person is told instead, so that one reply cannot hold up a chat for ever."""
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
        self._store, self._alarm, self._pace = fresh.home.store, Alarm(), Pace(service.manners.overall)
        self._paces: dict[str, Pace] = {}
        self._busy: set[str] = set()
        self._sending: dict[str, asyncio.Event] = {}

    async def run(self) -> None:
        with self._alarm.set_for(outbox.POSTED, inbox.HANDLED):
            async with asyncio.TaskGroup() as rounds:
                while True:
                    for room in set(await asyncio.to_thread(self._waiting)) - self._busy:
                        self._busy.add(room)
                        rounds.create_task(self._round(room))
                    await self._alarm.sleep()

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
        wait, sent, own_faults = 0.0, False, 0
        while True:
            try:
                if not await self._send_next(room, last_try=own_faults >= MAX_OWN_FAULTS):
                    break
                wait, sent, own_faults = 0.0, True, 0
            except LeaseLost:
                raise
            except Later as later:
                await asyncio.sleep(min(max(later.seconds, LOOK_SECONDS), LONGEST_LATER_SECONDS))
            except Exception as error:
                if not wait:
                    log.warning("A reply to %s waits, and Bob keeps trying. %s", room, self._in_words(error))
                own_faults = own_faults + 1 if loading.is_bobs_own(error) else 0
                await asyncio.sleep(wait := next_wait(wait, ran=0))
        self._busy.discard(room)
        if sent:
            self._alarm.ring()

    async def _send_next(self, room: str, *, last_try: bool) -> bool:
        manners = self._service.manners
        load = await asyncio.to_thread(
            loading.next_for, self._fresh.home, self._lease, room, manners, last_try=last_try
        )
        chat, parcels, returned = load.chat, load.parcels, load.returned
        if load.is_barred:
            await asyncio.to_thread(self._hold, chat, people.SHUT_OUT)
        if not load.rows:
            return False
        rate = manners.per_chat if chat.person else manners.per_group
        places = range(max(0, min(load.rows[0].parcels_sent, len(parcels) - 1)), len(parcels))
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
                    parcel = packing.instead_of(parcel, returned.refusal, manners)
                went = await self._send(chat, parcel, last_try=last_try and sent == places[0])
                await self._record(load, sent + 1, withheld=len(went.files) < len(parcels[sent].files))
            except (Unreachable, Rejected) as why:
                await asyncio.to_thread(self._hold, chat, secrets.redact(str(why)))
                return False
            finally:
                self._sending.pop(room).set()
        if not places:
            await self._record(load, 0, withheld=False)
        return True

    async def _send(self, chat: Chat, parcel: Parcel, *, last_try: bool) -> Parcel:
        """Returns what went."""
        async with asyncio.timeout(SEND_SECONDS):
            try:
                await self._service.send(chat, parcel)
                return parcel
            except Exception as error:
                if not (isinstance(error, Rejected) or (last_try and loading.is_bobs_own(error))):
                    raise
                log.warning("A reply to %s was refused. %s", chat.room, self._in_words(error))
                why = str(error) if isinstance(error, Rejected) else loading.OWN_FAULT
            if parcel.files and parcel.text:
                return await self._send(chat, packing.without_files(parcel, why, self._service.manners), last_try=False)
            await self._service.send(chat, instead := packing.instead_of(parcel, why, self._service.manners))
            return instead

    async def _record(self, load: Load, sent: int, *, withheld: bool) -> None:
        """Until it is stored. Else the parcel would be sent again at each try, for as long as the disk is full."""
        wait = 0.0
        while True:
            try:
                return await asyncio.to_thread(self._store_progress, load, sent, withheld or load.lacks_files)
            except StoreFailed as error:
                if not wait:
                    log.warning("Replies to %s wait, and Bob keeps trying. %s", load.chat.room, error)
                await asyncio.sleep(wait := next_wait(wait, ran=0))

    def _store_progress(self, load: Load, sent: int, withheld: bool) -> None:
        first, these = load.rows[0], update(OutboxRow).where(OutboxRow.id.in_([row.id for row in load.rows]))
        with self._store.write() as session:
            if load.returned:
                bounces.make_good(session, load.returned)
                sent = max(sent, first.parcels_sent)
            whole = sent >= len(load.parcels) and not bounces.first(session, first.id)
            these = these.values(files_withheld=True) if withheld else these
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
