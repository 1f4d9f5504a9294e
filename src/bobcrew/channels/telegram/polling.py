"""Fetches updates, and confirms each only once it is stored.

Telegram takes the `offset` of a request as word that all before it has arrived. So while an update is in hand, as when
its file downloads, Bob asks from that one on, and picks out what is new: other chats need not wait for it.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError

from bobcrew.channels.messaging.service import Later
from bobcrew.channels.retrying import LONGEST_WAIT_SECONDS, next_wait
from bobcrew.channels.telegram.updates import Update
from bobcrew.runtime.errors import BadInput, BobError

POLL_SECONDS = 25
PAUSE_SECONDS = 0.2
"""The least time from a request that brought nothing new to the next, for a server that answers at once."""
BUSY_SECONDS = 0.5
"""How often Bob asks while an update is in hand."""
ALBUM_SECONDS = 1.0
"""An album comes a picture at a time, and nothing marks the last. It is whole after this long with no other."""
OFFSET_SECONDS = 24 * 3600.0
"""After a quiet week Telegram may number updates from lower down, and an old offset would confirm them unseen."""

log = logging.getLogger(__name__)


@dataclass
class _Album:
    parts: list[Update]
    grown: float
    whole: asyncio.Event = field(default_factory=asyncio.Event)


class Poller:
    def __init__(
        self, fetch: Callable[[int | None, int], Awaitable[Any]], hand_in: Callable[[Sequence[Update]], Awaitable[None]]
    ) -> None:
        self._fetch, self._hand_in = fetch, hand_in
        self._seen: set[int] = set()
        self._in_hand: set[int] = set()
        self._albums: dict[tuple[int, str], _Album] = {}
        self._latest: dict[int, asyncio.Task[None]] = {}
        """For each chat, the task that hands in its last update."""

    async def run(self) -> None:
        following, heard = None, time.monotonic()
        async with asyncio.TaskGroup() as tasks:
            while True:
                asked = time.monotonic()
                offset = min(self._in_hand, default=following if asked - heard < OFFSET_SECONDS else None)
                batch = await self._batch(offset, 0 if self._in_hand else POLL_SECONDS)
                new = sorted(batch.keys() - self._seen - self._in_hand)
                self._seen = set(batch)
                if batch:
                    following, heard = max(batch) + 1, time.monotonic()
                for number in new:
                    self._take(tasks, batch[number])
                for key in [key for key, album in self._albums.items() if asked - album.grown >= ALBUM_SECONDS]:
                    self._albums.pop(key).whole.set()
                self._latest = {chat: task for chat, task in self._latest.items() if not task.done()}
                if self._latest:
                    await asyncio.wait(self._latest.values(), timeout=BUSY_SECONDS)
                elif not new:
                    await asyncio.sleep(asked + PAUSE_SECONDS - time.monotonic())

    async def _batch(self, offset: int | None, seconds: int) -> dict[int, Any]:
        """It waits out what may pass, as starting the channel afresh would break off the replies on their way."""
        wait = 0.0
        while True:
            try:
                found = await self._fetch(offset, seconds)
                if not isinstance(found, list):
                    raise BobError("Its answer is no list of updates. Check the setting telegram.api_url.")
            except BadInput:
                raise
            except Later as later:
                await asyncio.sleep(min(max(later.seconds, PAUSE_SECONDS), LONGEST_WAIT_SECONDS))
            except BobError as error:
                if not wait:
                    log.warning("Telegram gives no messages, and Bob keeps trying. %s", error)
                await asyncio.sleep(wait := next_wait(wait, ran=0))
            else:
                numbered = (one for one in found if isinstance(one, dict) and isinstance(one.get("update_id"), int))
                return {one["update_id"]: one for one in numbered}

    def _take(self, tasks: asyncio.TaskGroup, raw: dict[str, Any]) -> None:
        try:
            update = Update.model_validate(raw)
        except ValidationError as error:
            where = ".".join(map(str, error.errors()[0]["loc"]))
            log.warning("Telegram's update %d is passed over, as Bob cannot read its %s.", raw["update_id"], where)
            return
        if update.about is None:
            return
        self._in_hand.add(update.update_id)
        chat, album = update.about.chat.id, None
        if group := update.message and update.message.media_group_id:
            album = self._albums.setdefault((chat, group), _Album([], 0))
            album.parts.append(update)
            album.grown = time.monotonic()
            if len(album.parts) > 1:
                return
        self._latest[chat] = tasks.create_task(self._in_turn(self._latest.get(chat), album or update))

    async def _in_turn(self, earlier: asyncio.Task[None] | None, what: _Album | Update) -> None:
        if earlier:
            await earlier
        if isinstance(what, _Album):
            await what.whole.wait()
        updates = what.parts if isinstance(what, _Album) else [what]
        await self._hand_in(updates)
        self._in_hand -= {update.update_id for update in updates}
