"""The rooms, as the page lists them."""

import time
from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import Session, aliased

from bobcrew.channels import catalog
from bobcrew.crew.chats import Chat
from bobcrew.crew.flow import IDLE_SECONDS, Phase
from bobcrew.crew.rooms import GENERAL, Room
from bobcrew.runtime.inbox import Message
from bobcrew.runtime.jobs.records import Job
from bobcrew.runtime.outbox import OutboxRow
from bobcrew.runtime.store.tables import text_at

MAX_ROOMS = 200
_OF_THE_GAME = "minecraft "
"""Starts the name of a player's room, which goes on with SERVER/PLAYER."""


@dataclass(frozen=True, kw_only=True)
class Entry:
    id: str
    title: str
    origin: str | None
    service: str | None
    """The chat service that it belongs to. The page only reads such a room."""
    state: str
    unread: int


def is_a_chat(session: Session, origin: str) -> bool:
    """Whether another channel delivers its replies."""
    return _is_a_players(origin) or session.get(Chat, origin) is not None


def entries(session: Session, current: str) -> list[Entry]:
    """`general`, then the last used, each followed by its project rooms. `current` is always among them."""
    phase = text_at(Room.flow, "phase").label("phase")
    rows = {row.id: row for row in session.execute(select(Room.id, Room.title, Room.origin, Room.updated, phase))}
    newest = select(func.max(OutboxRow.id)).group_by(OutboxRow.room)
    spoken = select(OutboxRow.room, OutboxRow.created).where(OutboxRow.id.in_(newest))
    used = {row.id: row.updated for row in rows.values()} | dict(session.execute(spoken).all())
    undelivered = select(OutboxRow.room, func.count()).where(OutboxRow.delivered.is_(None))
    unread = dict(session.execute(undelivered.group_by(OutboxRow.room)).all())
    services = dict(session.execute(select(Chat.room, Chat.channel)).all())
    names = _names(session)
    working = set(session.scalars(select(Job.room).where(Job.finished.is_(None))))

    def origin(room: str) -> str:
        return rows[room].origin or room if room in rows else room

    def entry(room: str) -> Entry:
        row, home = rows.get(room), origin(room)
        service = "Minecraft" if _is_a_players(home) else catalog.NAMES.get(services.get(home, ""), services.get(home))
        asks = row and row.phase in (Phase.DISCOVERY, Phase.APPROVAL) and time.time() - row.updated < IDLE_SECONDS
        return Entry(
            id=room,
            title=(row and row.title) or names.get(room, room),
            origin=None if home == room else home,
            service=service,
            state="working" if room in working else "asking" if asks else "",
            unread=0 if service else unread.get(room, 0),
        )

    def order(room: str) -> tuple[object, ...]:
        home = origin(room)
        return home != GENERAL, -lately[home], home, room != home, -used.get(room, 0)

    listed = {GENERAL, current, *sorted(used, key=used.__getitem__, reverse=True)[:MAX_ROOMS]}
    lately = {origin(room): used.get(room, 0) for room in sorted(listed, key=lambda room: used.get(room, 0))}
    return [entry(room) for room in sorted({*listed, *lately}, key=order)]


def _names(session: Session) -> dict[str, str]:
    """For each direct chat, how its last message is signed. No service's name for a group is kept."""
    theirs = select(Message.id).where(Message.room == Room.id, Message.channel == Chat.channel)
    latest = theirs.order_by(Message.id.desc()).limit(1).correlate(Room, Chat).scalar_subquery()
    last = aliased(Message)
    signed = (
        select(Chat.room, last.sender)
        .select_from(Room)
        .join(Chat, Chat.room == func.coalesce(Room.origin, Room.id))
        .join(last, last.id == latest)
        .where(Chat.person.is_not(None))
    )
    return dict(session.execute(signed.order_by(last.id)).all())


def _is_a_players(room: str) -> bool:
    return room.startswith(_OF_THE_GAME) and "/" in room
