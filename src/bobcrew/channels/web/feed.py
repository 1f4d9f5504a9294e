"""Keeps an open page up to date: a line of JSON whenever a part of what it shows has changed."""

import asyncio
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass, field

from pydantic_core import to_json
from starlette.concurrency import run_in_threadpool

from bobcrew.bots import exchanges, roster
from bobcrew.channels.alarms import Alarm
from bobcrew.channels.switchboard import Switchboard
from bobcrew.channels.web import listing, talk, work
from bobcrew.channels.web.counter import Counter
from bobcrew.crew import rooms
from bobcrew.runtime import crashes, inbox, outbox
from bobcrew.workshops import waiting

LOOK_SECONDS = 1.0
"""How soon it notices what another process has stored."""
REST_SECONDS = 0.08
"""Between two lines, however fast a model writes."""


@dataclass(kw_only=True)
class Feed:
    counter: Counter
    switchboard: Switchboard
    room: str
    between: str | None
    """The room of two bots to show instead, of what they said for this one."""
    count: int
    _origin: str = ""
    _due: float = 0.0
    _sent: dict[str, bytes] = field(default_factory=dict)

    async def lines(self) -> AsyncIterator[bytes]:
        alarm = Alarm()

        def changed() -> None:
            self._due = 0.0
            alarm.ring()

        with (
            alarm.set_for(self.switchboard.drafted),
            inbox.ARRIVED.heard_by(changed),
            inbox.HANDLED.heard_by(changed),
            outbox.POSTED.heard_by(changed),
        ):
            while not self.counter.closed.is_set():
                if line := await run_in_threadpool(self._news):
                    yield line
                await asyncio.sleep(REST_SECONDS)
                await alarm.sleep(max(self._due - time.monotonic(), 0))

    def _news(self) -> bytes:
        parts: dict[str, object] = {}
        try:
            # Read first, so that a draft which is gone has its reply among the lines.
            drafts = self.switchboard.drafts.get(self._origin, {})
            crew = roster.load(self.counter.home)
            if time.monotonic() >= self._due:
                self._due = time.monotonic() + LOOK_SECONDS
                parts = {**self._stored(crew), "fault": ""}
            parts["drafts"] = [(crew.name_of(bot), talk.body_of(text)) for bot, text in drafts.items()]
        except Exception as error:
            # A fault that lasts is written to the crash log once.
            if self._sent.get("fault", b'""') == b'""':
                parts = {"fault": crashes.in_words(error, self.counter.home.path)}
        new = {name: made for name, part in parts.items() if (made := to_json(part)) != self._sent.get(name)}
        self._sent |= new
        return b"{%s}\n" % b",".join(b'"%s":%s' % (name.encode(), made) for name, made in new.items()) if new else b""

    def _stored(self, crew: roster.Roster) -> dict[str, object]:
        home = self.counter.home
        waits = waiting.everything(home)
        with home.store.read() as session:
            self._origin = origin = rooms.origin_of(session, self.room)
            if self.between:
                said = talk.between_bots(session, crew, origin, self.between, self.count)
            else:
                said = talk.of(home, session, crew, self.room, self.count, {wait.offer for wait in waits})
            pairs = [
                (pair.name, " and ".join(map(crew.name_of, pair.bots))) for pair in exchanges.rooms(session, origin)
            ]
            listed = {"entries": listing.entries(session, self.room), "pairs": pairs}
        questions = [work.question(wait) for wait in waits]
        return {"rooms": listed, "talk": said, "questions": questions, "jobs": work.jobs(home, self.room)}
