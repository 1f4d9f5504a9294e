"""Which home of a team a message is for. A folder's path means something only on the machine that it came from."""

from dataclasses import replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from bobcrew.crew import rooms
from bobcrew.crew.flow import Move, Phase
from bobcrew.runtime.errors import Busy
from bobcrew.runtime.home import Home
from bobcrew.runtime.inbox import Message
from bobcrew.runtime.jobs import roster
from bobcrew.workshops import registry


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
    needs_folder = flow.phase is not Phase.IDLE and flow.request.folder
    return not needs_folder and stands_for(session, home, message.home)


def marked(session: Session, home: Home, room: str, move: Move) -> Move:
    """The move, with the home of its plan noted. Refuses to approve a plan about another machine's folder."""
    flow = move.flow
    if flow.plan is None or not home.store.is_shared:
        return move
    before = rooms.current(session, room).flow
    maker = flow.planned_in if flow.planned_in and before.plan and before.plan.hash == flow.plan.hash else home.id
    if move.approved and maker != home.id and (place := registry.place_of(home, flow.plan)):
        raise Busy(f"This is about {place} on {roster.name_of(session, maker)}, and can be approved only from there.")
    return replace(move, flow=flow.but(planned_in=maker))
