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
    return not any(worker.home == other for worker in roster.ready(session))


def may_handle(session: Session, home: Home, message: Message) -> bool:
    if not home.store.is_shared or message.home in (None, home.id):
        return True
    if message.folder or not message.channel:
        return False
    flow = rooms.current(session, rooms.in_hand(session, message.room)).flow
    needs_folder = flow.phase is not Phase.IDLE and flow.request.folder
    return not needs_folder and stands_for(session, home, message.home)


def marked(session: Session, home: Home, room: str, move: Move) -> Move:
    """The move, with its home noted. Refuses to make, change or approve a plan about another machine's folder."""
    flow = move.flow
    if not home.store.is_shared or not (flow.plan or flow.request.folder):
        return move
    maker = flow.planned_in or home.id
    if flow.plan and maker != home.id:
        before = rooms.current(session, room).flow
        acts = move.approved or flow.changes != before.changes or not before.plan or before.plan.hash != flow.plan.hash
        if acts and (place := registry.place_of(home, flow.plan)):
            machine = roster.name_of(session, maker)
            raise Busy(f"This is about {place} on {machine}, and can be changed or approved only from there.")
    return replace(move, flow=flow.but(planned_in=maker))
