"""Hands each chat's messages in one at a time: first those that Bob missed, then those that come."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import dataclass, field

import discord

from bobcrew.channels.discord import faults, history
from bobcrew.channels.discord.gateway import Event, Gateway
from bobcrew.channels.discord.reading import Reader
from bobcrew.channels.messaging.service import Desk
from bobcrew.runtime.errors import BobError

PASSED_PER_BOOKMARK = 100
"""Other people's talk moves a bookmark too, or a busy chat would be read again from Bob's last mention."""

log = logging.getLogger(__name__)


@dataclass
class Lane:
    chat: int
    direct: bool
    read: int = 0
    """The bookmark."""
    passed: int = 0
    """How many messages since then were not for Bob."""
    waiting: asyncio.Queue[Event] = field(default_factory=asyncio.Queue)
    caught_up: asyncio.Event = field(default_factory=asyncio.Event)


class Listener:
    def __init__(self, gateway: Gateway, reader: Reader, desk: Desk) -> None:
        self._gateway, self._reader, self._desk = gateway, reader, desk
        self._lanes: dict[int, Lane] = {}
        self._events, self._tasks = asyncio.Queue[Event](), asyncio.TaskGroup()
        self._beginning = 0

    async def run(self, people: Sequence[str]) -> None:
        """`people` may have written to Bob for the first time."""
        self._beginning = await history.beginning(self._desk, self._reader.bob)
        async with self._tasks:
            self._tasks.create_task(self._gateway.run_session(self._events.put_nowait))
            self._tasks.create_task(self._visit(people))
            while True:
                self._sort(await self._events.get())

    async def _visit(self, people: Sequence[str]) -> None:
        # History that is read before the session has begun would leave a gap.
        await self._gateway.began.wait()
        chats = await self._desk.chats()
        for chat in chats:
            if chat.person is None or await self._desk.admits(chat.person):
                await self._lane(int(chat.id), direct=chat.person is not None).caught_up.wait()
        known = {chat.person for chat in chats}
        for person in people:
            if person not in known and (direct := await history.chat_with(self._gateway, person)):
                await self._lane(direct, direct=True).caught_up.wait()
        while True:
            for number, last in history.in_use(await self._gateway.servers.get()).items():
                if last > await self._read_to(number):
                    await self._lane(number, direct=False).caught_up.wait()

    def _sort(self, event: Event) -> None:
        if isinstance(event, discord.Message):
            chat, direct = event.channel.id, isinstance(event.channel, discord.DMChannel)
            if not (chat in self._lanes or self._reader.is_for_bob(event, direct=direct)):
                return
        elif event.type is discord.InteractionType.component and event.channel_id:
            chat, direct = event.channel_id, event.guild_id is None
        else:
            return
        self._lane(chat, direct=direct).waiting.put_nowait(event)

    def _lane(self, chat: int, *, direct: bool) -> Lane:
        if chat not in self._lanes:
            self._lanes[chat] = Lane(chat, direct)
            self._tasks.create_task(self._follow(self._lanes[chat]))
        return self._lanes[chat]

    async def _follow(self, lane: Lane) -> None:
        await self._catch_up(lane)
        lane.caught_up.set()
        while True:
            await self._take(lane, await lane.waiting.get())

    async def _catch_up(self, lane: Lane) -> None:
        lane.read = await self._read_to(lane.chat)
        missed = await history.missed(self._gateway, lane.chat, lane.read)
        for_bob = (message for message in missed if self._reader.is_for_bob(message, direct=lane.direct))
        too_old = list(filter(history.is_too_old, for_bob))
        for message in {one.author.id: one for one in too_old}.values():
            await self._desk.receive(history.declined(self._reader.message(message, direct=lane.direct)))
        # History holds no presses, and may hold messages that came after one.
        live = [lane.waiting.get_nowait() for _ in range(lane.waiting.qsize())]
        events: dict[int, Event] = {event.id: event for event in [*missed, *live] if event not in too_old}
        for number in sorted(events):
            await self._take(lane, events[number])
        if missed:
            await self._mark(lane, missed[-1].id)

    async def _take(self, lane: Lane, event: Event) -> None:
        if not isinstance(event, discord.Message):
            await self._desk.receive(self._reader.press(event))
            self._tasks.create_task(_acknowledge(event))
        elif self._reader.is_for_bob(event, direct=lane.direct):
            await self._desk.receive(self._reader.message(event, direct=lane.direct))
            await self._mark(lane, event.id)
        else:
            lane.passed += 1
            if lane.passed >= PASSED_PER_BOOKMARK:
                await self._mark(lane, event.id)

    async def _read_to(self, chat: int) -> int:
        return int(await self._desk.bookmark(str(chat)) or self._beginning)

    async def _mark(self, lane: Lane, read: int) -> None:
        if read > lane.read:
            await self._desk.set_bookmark(str(lane.chat), str(read))
            lane.read, lane.passed = read, 0


async def _acknowledge(press: discord.Interaction[discord.Client]) -> None:
    try:
        with faults.in_words():
            await press.response.defer()
    except BobError:
        log.warning("Discord may show a pressed button as failed, as Bob was slow to answer. Bob has stored the press.")
