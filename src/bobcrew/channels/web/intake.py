"""Stores a message that came over HTTP, once for each key."""

import hashlib
from dataclasses import dataclass
from typing import Any

from sqlalchemy.orm import Mapped, Session

from bobcrew.channels.messaging import attachments
from bobcrew.channels.messaging.attachments import MEGABYTE
from bobcrew.channels.web.shapes import Said, Typed
from bobcrew.crew import rooms
from bobcrew.runtime import artifacts
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import Home
from bobcrew.runtime.inbox import OWNER, Message
from bobcrew.runtime.store.tables import Key, Table

CHANNEL = "web"
MAX_FILE_BYTES = attachments.MEGABYTES * MEGABYTE
"""Of all a message's files together."""


class Keyed(Table):
    __tablename__ = "web_keys"

    room: Mapped[Key]
    key: Mapped[Key]
    digest: Mapped[str]
    """Of what was said, to tell a repeat from another message under the same key."""
    message: Mapped[int]
    answer: Mapped[dict[str, Any] | None]
    """Once it has been given."""


@dataclass(frozen=True, kw_only=True)
class Taken:
    message: int
    room: str
    """The one that the request named."""
    origin: str
    answer: dict[str, Any] | None = None


def take(home: Home, room: str, said: Said) -> Taken:
    pressed = said.pressed if isinstance(said, Typed) else None
    rooms.check_name(room)
    if sum(len(file.data) for file in said.files) > MAX_FILE_BYTES:
        raise BadInput(f"The files are over the limit of {MAX_FILE_BYTES // MEGABYTE} MB in a message. Send less.")
    readable = [(attachments.checked(file.name, file.data), file.data) for file in said.files]
    files = [artifacts.keep(home.store, name, data).model_dump() for name, data in readable]
    digest = hashlib.sha256(ascii((said.text, said.yes, said.folder, files, pressed)).encode()).hexdigest()
    message = Message(room=room, channel=CHANNEL, sender=CHANNEL, role=OWNER, text=said.text, files=files)
    message.home = home.id
    message.folder, message.yes, message.follows, message.pressed = said.folder, said.yes, said.follow, pressed
    with home.store.write() as session:
        origin = rooms.origin_of(session, room)
        if earlier := _earlier(session, room, said.key, digest):
            return Taken(message=earlier.message, room=room, origin=origin, answer=earlier.answer)
        if isinstance(said, Typed) and rooms.go_to(session, room):
            message.room, message.follows = origin, True
        rooms.admit(session, message)
        session.flush()
        if said.key:
            session.add(Keyed(room=room, key=said.key, digest=digest, message=message.id))
    return Taken(message=message.id, room=room, origin=origin)


def _earlier(session: Session, room: str, key: str | None, digest: str) -> Keyed | None:
    found = session.get(Keyed, (room, key)) if key else None
    if found and found.digest != digest:
        raise BadInput("That key belongs to another message in this room. Give each message a key of its own.")
    return found
