"""Which home of a team a message is for. A folder's path means something only on the machine that it came from."""

from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from bobcrew.crew import rooms
from bobcrew.crew.flow import Phase
from bobcrew.runtime.errors import Busy
from bobcrew.runtime.home import Home
from bobcrew.runtime.inbox import Message
from bobcrew.runtime.jobs import roster


def of_room(session: Session, origin: str) -> str | None:
    """The home by which someone last spoke there."""
    spoken = select(Message.home).where(Message.room.in_(rooms.family(session, origin)), Message.home.is_not(None))
    return session.scalar(spoken.order_by(Message.id.desc()).limit(1))


def stands_for(session: Session, home: Home, other: str | None) -> bool:
    """Whether `home` is the other, or may act for it as it has no worker."""
    if not home.store.is_shared or other in (None, home.id):
        return True
    return not any(worker.home == other and not worker.draining for worker in roster.live(session))


def may_handle(session: Session, home: Home, message: Message) -> bool:
    if not home.store.is_shared or message.home in (None, home.id):
        return True
    if message.folder or not message.channel:
        return False
    flow = rooms.current(session, rooms.in_hand(session, message.room)).flow
    needs_folder = flow.phase is not Phase.IDLE and _elsewhere(session, home, message.room, flow.request.folder)
    return not needs_folder and stands_for(session, home, message.home)


def refuse_foreign(session: Session, home: Home, room: str, folder: Path | None) -> None:
    if other := _elsewhere(session, home, room, folder):
        raise Busy(f"This is about {folder} on {roster.name_of(session, other)}, and can be approved only from there.")


def _elsewhere(session: Session, home: Home, room: str, folder: Path | None) -> str | None:
    """The home from which the room heard of `folder`, if it never did from this one."""
    if folder is None or not home.store.is_shared:
        return None
    family = rooms.family(session, rooms.origin_of(session, room))
    said = select(Message.home).where(
        Message.room.in_(family), Message.folder == str(folder), Message.home.is_not(None)
    )
    homes = session.scalars(said.distinct()).all()
    return None if home.id in homes else next(iter(homes), None)
