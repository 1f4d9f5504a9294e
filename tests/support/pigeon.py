"""A chat service with no wire, for the tests of what all services share. It takes Telegram's place and settings."""

import asyncio
import itertools
from contextlib import asynccontextmanager
from dataclasses import replace

from bobcrew.channels.messaging.formatting import Style
from bobcrew.channels.messaging.service import Attachment, Incoming, Manners
from support.bob import eventually

OWNER, GUEST = "1", "2"
AS_WRITTEN = Style(
    limit=600,
    **dict.fromkeys(("text", "bold", "italic", "struck", "code", "quote"), str),
    block=lambda code, _: code,
    link=lambda label, _: label,
)


class Pigeon:
    identity = "@pigeon"

    def __init__(self, monkeypatch):
        self.manners = Manners(style=AS_WRITTEN, buttons=3, file_bytes=1000)
        self.sent, self.tried, self.logins = [], [], 0
        self.before_sending = lambda chat, parcel: None
        self._keys, self._listening = itertools.count(), None
        for name, value in {"TOKEN": "1:a-pigeons-token", "ALLOW": OWNER, "GUESTS": GUEST}.items():
            monkeypatch.setenv(f"BOB_TELEGRAM__{name}", value)
        monkeypatch.setattr("bobcrew.channels.catalog.connect", self.connect)
        monkeypatch.setattr("bobcrew.channels.retrying.FIRST_WAIT_SECONDS", 0.01)

    def behaves(self, **manners):
        self.manners = replace(self.manners, **manners)

    @asynccontextmanager
    async def connect(self, *_):
        self.logins += 1
        yield self

    async def listen(self, desk):
        self._listening = desk, asyncio.get_running_loop()
        try:
            await asyncio.Future()
        finally:
            self._listening = None

    async def send(self, chat, parcel):
        self.tried.append(parcel)
        await asyncio.to_thread(self.before_sending, chat, parcel)
        self.sent.append((chat.id, parcel))

    def say(self, text="", sender=OWNER, **more):
        """Returns once Bob has acknowledged it."""
        desk, loop = eventually(lambda: self._listening)
        incoming = Incoming(**{"key": str(next(self._keys)), "chat": sender, "sender": sender, "text": text} | more)
        asyncio.run_coroutine_threadsafe(desk.receive(incoming), loop).result(30)

    def texts(self, chat=OWNER):
        return [parcel.text for to, parcel in self.sent if to == chat and parcel.text]

    def awaits(self, words, chat=OWNER, times=1):
        """The last parcel that has the words, once so many have come."""
        found = lambda: [one for to, one in self.sent if to == chat and words in one.text][times - 1 :]  # noqa: E731
        try:
            return eventually(found, 30)[-1]
        except AssertionError:
            raise AssertionError(f"{words!r} never came: {self.texts(chat)}") from None


def attachment(name, data, **more):
    async def fetch(_):
        if isinstance(data, Exception):
            raise data
        return data

    return Attachment(name=name, fetch=fetch, **more)
