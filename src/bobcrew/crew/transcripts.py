"""What has been said in a room, by people and by the crew, in the order said."""

import heapq
import json
from collections.abc import Iterator
from datetime import UTC, datetime
from operator import attrgetter
from typing import Literal, NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from bobcrew.bots import exchanges
from bobcrew.crew import rooms
from bobcrew.crew.directory import Summary
from bobcrew.runtime import artifacts
from bobcrew.runtime.home import Home
from bobcrew.runtime.inbox import Message
from bobcrew.runtime.outbox import SYSTEM, OutboxRow

SHOWN_LINES = 30
_BATCH = 1000


class Line(NamedTuple):
    at: float
    role: Literal["user", "bot", "system"]
    speaker: str
    """A person's name in their channel, or a bot's id."""
    text: str
    files: tuple[str, ...] = ()
    attached: tuple[str, ...] = ()
    """The names of the files that a person sent."""


def latest(home: Home, room: Summary, count: int = SHOWN_LINES, *, origin: str | None = None) -> list[Line]:
    """Oldest first. Two bots' room holds what they said for anyone: `origin` keeps only what was said for that room."""
    with home.store.read() as session:
        return list(_lines(home, session, room, min(count, room.messages), origin))[-count:]


def whole(home: Home, room: Summary) -> Iterator[Line]:
    """Oldest first, read a batch at a time."""
    with home.store.read() as session:
        yield from _lines(home, session, room, None, None)


def record(room: Summary, line: Line) -> dict[str, object]:
    return {"room": room.id, "key": rooms.key(room.id), **line._asdict(), "at": stamp(line.at)}


def json_lines(home: Home, room: Summary) -> Iterator[str]:
    """In ASCII, so that no reader splits a line at U+2028 and no terminal acts on a message."""
    return (json.dumps(record(room, line)) + "\n" for line in whole(home, room))


def stamp(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).isoformat(timespec="milliseconds")


def _lines(home: Home, session: Session, room: Summary, last: int | None, origin: str | None) -> Iterator[Line]:
    """With `last`, at least that many of the newest."""
    if room.between_bots:
        talk = exchanges.lines(session, room.id, origin, last=last)
        return (Line(line.at, "bot", line.speaker, line.text) for line in talk)
    said = select(Message.received, Message.sender, Message.text, Message.files).where(Message.room == room.id)
    told = select(OutboxRow.created, OutboxRow.bot, OutboxRow.text, OutboxRow.files).where(OutboxRow.room == room.id)
    if last is not None:
        newest_said = said.with_only_columns(Message.id).order_by(Message.id.desc()).limit(last)
        newest_told = told.with_only_columns(OutboxRow.id).order_by(OutboxRow.id.desc()).limit(last)
        said, told = said.where(Message.id.in_(newest_said)), told.where(OutboxRow.id.in_(newest_told))
    messages = session.execute(said.order_by(Message.id).execution_options(yield_per=_BATCH))
    replies = session.execute(told.order_by(OutboxRow.id).execution_options(yield_per=_BATCH))
    return heapq.merge(
        (Line(at, "user", sender, text, (), tuple(one["name"] for one in sent)) for at, sender, text, sent in messages),
        (_reply(home, *reply) for reply in replies),
        key=attrgetter("at"),
    )


def _reply(home: Home, at: float, bot: str, text: str, files: list[dict[str, str]]) -> Line:
    paths = tuple(str(artifacts.export(home, artifacts.Artifact(**file))) for file in files)
    return Line(at, "system" if bot == SYSTEM else "bot", bot, text, paths)
