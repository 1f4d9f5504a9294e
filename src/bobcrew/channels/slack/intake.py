"""Hands each conversation's messages in one at a time, and those that were missed before those that are new."""

import asyncio
import logging
import time
from collections import defaultdict
from contextlib import suppress
from decimal import Decimal
from typing import Any

from pydantic import BaseModel

from bobcrew.channels.messaging.service import Desk
from bobcrew.channels.slack import history, payloads
from bobcrew.channels.slack.api import Api
from bobcrew.channels.slack.payloads import Post
from bobcrew.channels.slack.reading import Reader
from bobcrew.runtime.errors import BobError

FIRST_START_SECONDS = 5 * 60
"""How far back a first start reads."""
OLDEST_SECONDS = 7 * 24 * 3600
SWEEP_SECONDS = 600.0
"""Bob cannot tell when a tunnel has been down, so it reads the history this often."""
REMEMBERED = 100

log = logging.getLogger(__name__)


class Place(BaseModel):
    """A conversation's bookmark."""

    read: Decimal = Decimal(0)
    """Only the history moves it, as an event says nothing of those before it."""
    taken: list[str] = []
    """The latest that were handed in. A stranger's leaves no other trace, and must not count once they are let in."""


class Intake:
    def __init__(self, api: Api, desk: Desk, bot: str) -> None:
        self._api, self._desk, self._reader = api, desk, Reader(api, bot)
        self._turns = defaultdict[str, asyncio.Lock](asyncio.Lock)
        self._caught_up, self._unreadable = set[str](), set[str]()
        self._gap, self._began = asyncio.Event(), Decimal(0)
        self._failure: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    async def begin(self) -> None:
        key = f"began {self._reader.bot}"
        if (began := await self._desk.bookmark(key)) is None:
            await self._desk.set_bookmark(key, began := f"{time.time() - FIRST_START_SECONDS:.6f}")
        self._began = Decimal(began)

    def opened(self) -> None:
        """Events can come from now on, and until now some may have been missed."""
        self._caught_up = set()
        self._gap.set()

    async def take(self, payload: dict[str, Any]) -> bool:
        """Whether it may be acknowledged. A redelivery waits here for the first delivery to be stored."""
        post = payloads.delivered(payload)
        if post is None or not post.is_for(self._reader.bot):
            return True
        try:
            async with self._turns[post.channel]:
                if post.channel not in self._caught_up:
                    await self._catch_up(post.channel)
                await self._hand_in(post, await self._place(post.channel))
        except Exception as error:
            # The server's or the library's task would swallow it. The channel starts again, and so catches up.
            self._caught_up.discard(post.channel)
            if not self._failure.done():
                self._failure.set_exception(error)
            return False
        return True

    async def watch(self) -> None:
        """Raises what kept a message from being stored."""
        await self._failure

    async def sweep(self) -> None:
        await self._gap.wait()
        while True:
            self._gap.clear()
            known = [payloads.place_of(chat)[0] for chat in await self._desk.chats()]
            for channel in await history.conversations(self._api, known):
                async with self._turns[channel]:
                    await self._catch_up(channel)
            with suppress(TimeoutError):
                async with asyncio.timeout(SWEEP_SECONDS):
                    await self._gap.wait()

    async def _catch_up(self, channel: str) -> None:
        caught_up, place = self._caught_up, await self._place(channel)
        since = max(place.read, self._began, Decimal(int(time.time() - OLDEST_SECONDS)))
        try:
            posts, reached = await history.after(self._api, channel, since, await self._threads(channel))
        except BobError as refusal:
            # The bookmark stays, so the next sweep tries again.
            if channel not in self._unreadable:
                log.warning("Bob cannot read what it may have missed in Slack's %s. %s", channel, refusal)
            self._unreadable.add(channel)
        else:
            self._unreadable.discard(channel)
            for post in posts:
                if post.is_for(self._reader.bot):
                    await self._hand_in(post, place)
            if reached > since:
                place.read = reached
                await self._keep(channel, place)
        caught_up.add(channel)

    async def _threads(self, channel: str) -> list[str]:
        """Those in which Bob has lately been spoken to."""
        chats = [chat for chat in await self._desk.chats() if chat.heard > time.time() - OLDEST_SECONDS]
        return [thread for where, thread in map(payloads.place_of, chats) if where == channel and thread]

    async def _hand_in(self, post: Post, place: Place) -> None:
        if post.ts not in place.taken:
            await self._desk.receive(await self._reader.incoming(post))
            place.taken = [*place.taken, post.ts][-REMEMBERED:]
            await self._keep(post.channel, place)

    async def _place(self, channel: str) -> Place:
        return Place.model_validate_json(await self._desk.bookmark(channel) or "{}")

    async def _keep(self, channel: str, place: Place) -> None:
        await self._desk.set_bookmark(channel, place.model_dump_json())
