"""Makes a message for the crew of one of Slack's."""

import asyncio
from contextlib import suppress

from bobcrew.channels.messaging.service import Incoming
from bobcrew.channels.slack import files, mrkdwn
from bobcrew.channels.slack.api import Api
from bobcrew.channels.slack.payloads import Post, Press
from bobcrew.runtime.errors import BobError

MAX_NAMES = 10
"""Looked up for one message. Other people are shown by their ids."""
NAME_SECONDS = 1.0
"""Slack waits only three for an acknowledgement."""


class Reader:
    def __init__(self, api: Api, bot: str) -> None:
        self._api, self.bot, self._names = api, bot, dict[str, str]()

    async def incoming(self, post: Post) -> Incoming:
        sender, text, unreadable = post.user or "", post.text or "", files.unreadable(post.files)
        people = [one for one in dict.fromkeys([sender, *mrkdwn.mentioned(text)]) if one != self.bot][:MAX_NAMES]
        with suppress(TimeoutError):
            async with asyncio.timeout(NAME_SECONDS):
                await asyncio.gather(*(self._look_up(one) for one in people if one not in self._names))
        return Incoming(
            # Not the event's id: a post can come as a `message`, as an `app_mention`, and from the history.
            key=f"{post.channel}:{post.ts}{f':{sender}' if isinstance(post, Press) else ''}",
            chat=post.chat,
            sender=sender,
            name=self._names.get(sender, ""),
            direct=post.is_direct,
            text=mrkdwn.plain(text, self.bot, self._names),
            attachments=() if unreadable else [files.attachment(self._api, upload) for upload in post.files],
            unreadable=unreadable,
            pressed=post.value if isinstance(post, Press) else None,
            written=float(post.ts),
            thread={"ts": post.thread_ts},
        )

    async def _look_up(self, person: str) -> None:
        """Once, whatever comes of it."""
        self._names[person] = ""
        with suppress(BobError):
            user = (await self._api.call("users.info", user=person)).get("user", {})
            self._names[person] = user.get("profile", {}).get("display_name") or user.get("real_name") or ""
