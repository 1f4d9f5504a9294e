"""What was written in a chat while Bob had no session."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import timedelta
from typing import TypeVar

import discord

from bobcrew.channels.discord import faults
from bobcrew.channels.messaging.service import Desk, Incoming, Later
from bobcrew.channels.retrying import next_wait
from bobcrew.runtime.errors import BobError

MOST_MESSAGES = 1000
"""In one chat, whoever they are for. The latest are read."""
MOST_SERVER_CHATS = 50
"""How many of a server's channels and threads are searched for a first mention. The latest in use are."""
OLDEST = timedelta(days=7)
BEFORE_FIRST_START = timedelta(minutes=15)
"""Enough for what is written during the set-up."""

T = TypeVar("T")
log = logging.getLogger(__name__)


async def beginning(desk: Desk, bob: int) -> int:
    """The id after which a chat with no bookmark is read."""
    if (kept := await desk.bookmark(key := f"beginning {bob}")) is None:
        kept = str(discord.utils.time_snowflake(discord.utils.utcnow() - BEFORE_FIRST_START))
        await desk.set_bookmark(key, kept)
    return int(kept)


async def missed(client: discord.Client, chat: int, after: int) -> list[discord.Message]:
    """The oldest first."""

    async def read() -> list[discord.Message]:
        channel = client.get_partial_messageable(chat)
        latest = channel.history(limit=MOST_MESSAGES + 1, after=discord.Object(after), oldest_first=False)
        return [message async for message in latest]

    found = await _persistently(read, f"the history of the chat {chat}") or []
    if len(found) > MOST_MESSAGES:
        log.warning("The Discord chat %s has over %d new messages. Bob reads only the latest.", chat, MOST_MESSAGES)
    return found[:MOST_MESSAGES][::-1]


async def chat_with(client: discord.Client, person: str) -> int | None:
    """Discord lists no direct chats for a bot, but gives a person's."""
    chat = await _persistently(lambda: client.create_dm(discord.Object(person)), f"the direct messages of {person}")
    return chat.id if chat else None


def in_use(server: discord.Guild) -> dict[int, int]:
    """The channels and open threads that Bob can read, each with the id of its last message."""
    oldest = discord.utils.time_snowflake(discord.utils.utcnow() - OLDEST)
    threads = [thread for thread in server.threads if thread.parent]
    chats: list[discord.TextChannel | discord.VoiceChannel | discord.Thread]
    chats = [*server.text_channels, *server.voice_channels, *threads]
    readable = [chat for chat in chats if server.me and chat.permissions_for(server.me).read_message_history]
    latest = sorted(((chat.last_message_id or 0, chat.id) for chat in readable), reverse=True)
    return {chat: last for last, chat in latest[:MOST_SERVER_CHATS] if last > oldest}


def is_too_old(message: discord.Message) -> bool:
    return discord.utils.utcnow() - message.created_at > OLDEST


def declined(too_old: Incoming) -> Incoming:
    unreadable = f"what was written more than {OLDEST.days} days ago"
    return replace(too_old, attachments=(), unreadable=unreadable, instead="Send it again if you still want it.")


async def _persistently(ask: Callable[[], Awaitable[T]], what: str) -> T | None:
    """None if Discord refuses for good. To go on after a passing fault would move the bookmark past unread messages."""
    wait = 0.0
    while True:
        try:
            with faults.in_words():
                try:
                    return await ask()
                except discord.HTTPException as error:
                    if not faults.is_final(error):
                        raise
                    log.warning("Discord does not let Bob read %s (%s).", what, faults.said(error))
                    return None
        except BobError as error:
            if not wait:
                log.warning("Bob cannot yet read %s, and keeps trying. %s", what, error)
            wait = next_wait(wait, ran=0)
            await asyncio.sleep(max(wait, error.seconds if isinstance(error, Later) else 0))
