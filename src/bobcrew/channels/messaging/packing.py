"""Makes a service's messages of replies."""

import mimetypes
import re
from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy.orm import Session

from bobcrew.bots import roster
from bobcrew.channels.messaging import buttons, formatting
from bobcrew.channels.messaging.attachments import MEGABYTE
from bobcrew.channels.messaging.service import File, Manners, Parcel
from bobcrew.crew import rooms
from bobcrew.runtime import artifacts, secrets
from bobcrew.runtime.home import Home
from bobcrew.runtime.outbox import LEADER, SYSTEM, OutboxRow

_KEY = re.compile(r"([0-9]{1,9})\.([0-9]{1,12})\.([0-9]{1,6})f?(x?)")
_TYPES = mimetypes.MimeTypes()
"""Python's own table, which is the same on every machine."""


def parcels(home: Home, rows: Sequence[OutboxRow], manners: Manners) -> list[Parcel]:
    """Files come first, so that a picture is seen before the buttons that approve it."""
    texts, files, room = [_spoken(home, row) for row in rows], [], manners.file_bytes
    for artifact in dict.fromkeys(file for row in rows for file in row.reply.files):
        data = artifacts.read(home.store, artifact)
        if len(data) > room:
            size = f"{len(data) / MEGABYTE:.1f} MB"
            texts.append(f"`{artifact.name}` ({size}) is too large to send here. It is on Bob's web page.")
            continue
        room -= len(data) * manners.together
        media_type = _TYPES.guess_type(artifact.name)[0] or "application/octet-stream"
        files.append(File(name=artifact.name, data=data, media_type=media_type))
    offered = offered if len(offered := buttons.of(rows[-1])) <= manners.buttons else []
    # A yes is to all that the words say, and a link's label would hide some.
    links = not any(row.offer for row in rows)
    pieces = formatting.pieces(
        secrets.redact_talk("\n\n".join(texts)), manners.style, buttons=bool(offered), links=links
    )
    made = [Parcel(key="", text=piece.text, plain=piece.plain) for piece in pieces]
    if made:
        made[-1] = replace(made[-1], buttons=offered, files=files if manners.together else ())
    if not (made and manners.together):
        made[:0] = [Parcel(key="", files=[file]) for file in files]
    # Of the last, as a parcel that has gained a reply since it was first tried is no repeat.
    return [replace(parcel, key=key(rows[-1], place)) for place, parcel in enumerate(made)]


def key(row: OutboxRow, place: int) -> str:
    return f"{row.id}.{int(row.created)}.{place}"


def delivered(session: Session, room: str, key: str) -> float:
    """When the parcel was delivered to the room. For one that never was, a time before all others."""
    row, _, was_instead = source(session, key) or (None, 0, False)
    if row is None or was_instead or rooms.origin_of(session, row.room) != room:
        return 0.0
    return row.delivered or 0.0


def without_files(parcel: Parcel, reason: str, manners: Manners) -> Parcel:
    """The words of a parcel that the service refused, perhaps only for its files."""
    note = instead_of(parcel, reason, manners)
    text, plain = f"{parcel.text}\n\n{note.text}", f"{parcel.plain}\n\n{note.plain}"
    return replace(parcel, key=f"{parcel.key}f", text=text, plain=plain, files=())


def instead_of(parcel: Parcel, reason: str, manners: Manners) -> Parcel:
    """What the person is told of a parcel that the service refused."""
    what = ", ".join(f"`{file.name}`" for file in parcel.files) or "a part of my reply"
    told = f"I could not send {what}. {secrets.redact(reason)[:300]} It is on Bob's web page."
    piece = formatting.pieces(told, manners.style)[0]
    return Parcel(key=f"{parcel.key}x", text=piece.text, plain=piece.plain)


def source(session: Session, key: str) -> tuple[OutboxRow, int, bool] | None:
    """A parcel's reply, its place in that, and whether it went instead of another. None if it is not this home's."""
    row = session.get(OutboxRow, int(match[1])) if (match := _KEY.fullmatch(key)) else None
    return (row, int(match[3]), bool(match[4])) if match and row and int(row.created) == int(match[2]) else None


def _spoken(home: Home, row: OutboxRow) -> str:
    return row.text if row.bot in (LEADER, SYSTEM) else f"**{roster.load(home).name_of(row.bot)}**\n\n{row.text}"
