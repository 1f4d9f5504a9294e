"""One session of Discord's gateway. Within it Discord replays what a broken connection missed, and never after it."""

import asyncio
import math
import sys
from collections.abc import Callable
from typing import Any

import discord
from discord.gateway import DiscordWebSocket, ReconnectWebSocket
from discord.http import Route
from yarl import URL

from bobcrew.channels.discord import faults
from bobcrew.runtime.errors import BobError

SPARE_SESSIONS = 20
"""Of the 1,000 a day. Discord resets the token of a bot that uses them up."""
MOST_FAILED_RESUMES = 3
LONGEST_HIDDEN_WAIT_SECONDS = 30.0
"""discord.py waits out a shorter 429 by itself."""

Event = discord.Message | discord.Interaction[discord.Client]


class Gateway(discord.Client):
    def __init__(self) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True, guild_messages=True, dm_messages=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            max_ratelimit_timeout=LONGEST_HIDDEN_WAIT_SECONDS,
        )
        self.began = asyncio.Event()
        self.servers = asyncio.Queue[discord.Guild]()
        """Each that Bob is in, as Discord describes it."""
        self._hear: Callable[[Event], None] = lambda _: None
        self._resumes = 0

    async def run_session(self, hear: Callable[[Event], None]) -> None:
        """Until it ends, which is always an error. `hear` is given the events in their order."""
        self._hear = hear
        with faults.in_words():
            found = await self.http.request(Route("GET", "/gateway/bot"))
            if (sessions := found["session_start_limit"])["remaining"] <= SPARE_SESSIONS:
                raise BobError(
                    "This bot has nearly used up its connections for the day, past which Discord resets its token. "
                    f"Bob connects within {math.ceil(sessions['reset_after'] / 3_600_000)} hours. Stop any other "
                    "program that uses the token."
                )
            DiscordWebSocket.DEFAULT_GATEWAY = URL(found["url"])
            await self.connect(reconnect=False)
        raise BobError("Discord closed the connection.")

    def dispatch(self, event: str, /, *args: Any, **kwargs: Any) -> None:
        """In place of discord.py's, which starts a task for each event, and so loses their order."""
        if event in ("message", "interaction"):
            self._hear(args[0])
        elif event == "guild_available":
            self.servers.put_nowait(args[0])
        elif event == "connect":
            self.began.set()
        elif event == "resumed":
            self._resumes = 0
        elif event == "disconnect" and isinstance(again := sys.exception(), ReconnectWebSocket):
            # discord.py would try again without a pause, and would open a new session without catching up.
            self._resumes += 1
            if not (again.resume and self.began.is_set()) or self._resumes > MOST_FAILED_RESUMES:
                raise BobError("Discord ended the session. Bob starts another, and reads what it missed.")
