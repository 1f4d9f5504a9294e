"""Rooms and their inboxes, as the store keeps them."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Mapped, Session, mapped_column

from bobcrew.crew.flow import Flow, Move, Phase, finished
from bobcrew.runtime import outbox
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.jobs import records
from bobcrew.runtime.store.database import Store
from bobcrew.runtime.store.tables import Key, Now, Serial, Table

GENERAL = "general"
OWNER = "owner"
MAX_MESSAGE_CHARACTERS = 20_000
MAX_ROOM_CHARACTERS = 200
RECALLED_LINES = 10
RECALLED_CHARACTERS = 1000


class Room(Table):
    __tablename__ = "rooms"

    id: Mapped[Key]
    flow: Mapped[dict[str, Any]]
    updated: Mapped[Now]


class Message(Table):
    __tablename__ = "inbox"

    id: Mapped[Serial]
    room: Mapped[str] = mapped_column(index=True)
    sender: Mapped[str]
    role: Mapped[str]
    text: Mapped[str]
    folder: Mapped[str | None]
    """Where the sender was, if on this machine."""
    yes: Mapped[bool]
    """Whether it came with `--yes`."""
    seen_plan: Mapped[str | None]
    """The hash of the plan whose brief had been delivered when the message arrived."""
    received: Mapped[Now]
    handled: Mapped[float | None]


def receive(store: Store, room: str, text: str, *, sender: str, role: str, folder: Path | None, yes: bool) -> int:
    """Store a message, before anything is done about it. Returns its id."""
    if not room.strip() or len(room) > MAX_ROOM_CHARACTERS:
        raise BadInput(f"A room's name has 1 to {MAX_ROOM_CHARACTERS} characters. Choose another.")
    if not text.strip():
        raise BadInput('The message is empty. Say what you want, such as "build a Minecraft house".')
    if len(text) > MAX_MESSAGE_CHARACTERS:
        raise BadInput(
            f"The message has {len(text):,} characters, and the limit is {MAX_MESSAGE_CHARACTERS:,}. Shorten it."
        )
    with store.write() as session:
        flow = current(session, room).flow
        shown = flow.plan if flow.phase is Phase.APPROVAL and not outbox.waiting(session, room) else None
        message = Message(
            room=room,
            sender=sender,
            role=role,
            text=text.strip(),
            folder=str(folder).encode(errors="replace").decode() if folder else None,
            yes=yes,
            seen_plan=shown.hash if shown else None,
        )
        session.add(message)
    return message.id


def withdraw(store: Store, message: int) -> None:
    """Close a message that its sender has given up on, so that a later turn does not act on it."""
    with store.write() as session:
        row = session.get_one(Message, message)
        row.handled = row.handled or time.time()


def unhandled(session: Session, room: str) -> Sequence[Message]:
    waiting = select(Message).where(Message.room == room, Message.handled.is_(None))
    return session.scalars(waiting.order_by(Message.id)).all()


def current(session: Session, room: str) -> Move:
    """The room's flow. If its job has ended since it was stored, this is the move that follows from that."""
    row = session.get(Room, room)
    flow = Flow.model_validate(row.flow) if row else Flow()
    if flow.phase is Phase.EXECUTION and flow.job:
        job = records.find(session, flow.job)
        if result := job.result:
            return finished(flow, result, cancelled=job.ending == records.Status.CANCELLED)
    return Move(flow)


def save(session: Session, room: str, move: Move) -> None:
    session.merge(Room(id=room, flow=move.flow.model_dump(mode="json"), updated=time.time()))
    for reply in move.replies:
        outbox.post(session, room, reply)


def conversation(session: Session, message: Message) -> list[tuple[str, str]]:
    """The last few lines of the room as (speaker, text), ending with `message`."""
    said = select(Message).where(Message.room == message.room, Message.id < message.id).order_by(Message.id.desc())
    told = select(outbox.OutboxRow).where(outbox.OutboxRow.room == message.room).order_by(outbox.OutboxRow.id.desc())
    lines = [(row.received, "Person", row.text) for row in session.scalars(said.limit(RECALLED_LINES))]
    lines += [(row.created, "Bob", row.text) for row in session.scalars(told.limit(RECALLED_LINES))]
    earlier = [(speaker, text[:RECALLED_CHARACTERS]) for _, speaker, text in sorted(lines)[-RECALLED_LINES:]]
    return [*earlier, ("Person", message.text)]
