"""Picks what goes to a chat next, and has it packed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy.orm import Session

from bobcrew.channels.messaging import bounces, packing
from bobcrew.channels.messaging.bounces import Returned
from bobcrew.channels.messaging.service import Manners, Parcel
from bobcrew.crew import chat_wording, people, rooms
from bobcrew.crew.chats import Chat
from bobcrew.runtime import crashes, leases, outbox
from bobcrew.runtime.errors import BobError
from bobcrew.runtime.home import Home
from bobcrew.runtime.outbox import OutboxRow

OWN_FAULT = "That is a fault of my own."


@dataclass(frozen=True, kw_only=True)
class Load:
    chat: Chat
    rows: Sequence[OutboxRow] = ()
    parcels: Sequence[Parcel] = ()
    returned: Returned | None = None
    is_barred: bool = False
    """Whether it is for someone who is no longer let in."""

    @property
    def lacks_files(self) -> bool:
        meant = {(file["hash"], file["name"]) for row in self.rows for file in row.files}
        return sum(len(parcel.files) for parcel in self.parcels) < len(meant)


def next_for(home: Home, lease: leases.Lease, room: str, manners: Manners, *, last_try: bool) -> Load:
    """At the `last_try` a reply goes alone, and if it cannot be packed, word of that goes instead."""
    with home.store.read() as session:
        lease.fence(session)
        chat, rows = session.get_one(Chat, room), outbox.waiting(session, *rooms.family(session, room))
        if not rows or chat.held or (manners.together and _is_in_a_turn(session, room)):
            return Load(chat=chat)
        rows = rows if manners.together and not last_try else rows[:1]
        is_a_stranger = chat.person and not people.role_of(session, home.settings, chat.channel, chat.person)
        if is_a_stranger and not all(map(people.gives_a_code, rows)):
            return Load(chat=chat, is_barred=True)
        load = Load(chat=chat, rows=rows, returned=bounces.first(session, rows[0].id))
        texts = [chat_wording.worded(session, home, room, row.reply) for row in rows]
    for row, text in zip(rows, texts, strict=True):
        # The session is closed, so the store keeps the words as they were.
        row.text = text
    try:
        return replace(load, parcels=packing.parcels(home, rows, manners))
    except Exception as error:
        if not (last_try and is_bobs_own(error)):
            raise
        crashes.report(error, home.path)
        return replace(load, parcels=[packing.instead_of(Parcel(key=packing.key(rows[0], 0)), OWN_FAULT, manners)])


def is_bobs_own(error: Exception) -> bool:
    """Whether waiting is unlikely to mend it."""
    return not isinstance(error, BobError | OSError)


def _is_in_a_turn(session: Session, room: str) -> bool:
    """A message counts as handled from the turn's first move on, and the brief comes some moves later."""
    waits = any(message.channel for message in rooms.unhandled(session, room))
    return waits or leases.is_held(session, rooms.key(room))
