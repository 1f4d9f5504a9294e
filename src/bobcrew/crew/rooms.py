"""Rooms, as the store keeps them: their flows, their members, and which one hears a message."""

import time
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Text, bindparam, select
from sqlalchemy.orm import Mapped, Session, mapped_column, validates

from bobcrew.crew import offers
from bobcrew.crew.flow import Flow, Move, Phase, finished
from bobcrew.runtime import inbox, outbox
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.inbox import Message
from bobcrew.runtime.jobs import records
from bobcrew.runtime.store.tables import Key, Now, Serial, Table
from bobcrew.runtime.unicode import encodable

GENERAL = "general"
MAX_ROOM_CHARACTERS = 200


class Room(Table):
    __tablename__ = "rooms"

    id: Mapped[Key]
    flow: Mapped[dict[str, Any]]
    updated: Mapped[Now]
    """When its flow last moved."""
    origin: Mapped[str | None] = mapped_column(index=True)
    """For a project room, the room that it was opened from."""
    focus: Mapped[str | None]
    """The project room that the person has been followed into."""
    title: Mapped[str | None]
    guests: Mapped[list[str]] = mapped_column(default=list, server_default="[]")
    """The bots that have been invited to join the leader."""
    job: Mapped[str | None] = mapped_column(index=True)
    """The one whose end its flow waits for. It follows from `flow`, in which no index can find it."""

    @validates("flow")
    def _note_job(self, _: str, flow: dict[str, Any]) -> dict[str, Any]:
        self.job = flow.get("job") if flow.get("phase") == Phase.EXECUTION else None
        return flow


class Shelved(Table):
    """A flow that made way for another in its room."""

    __tablename__ = "shelved_flows"

    id: Mapped[Serial]
    room: Mapped[str] = mapped_column(index=True)
    flow: Mapped[dict[str, Any]]
    updated: Mapped[float]


_OPENED_FROM = select(Room.id).where(Room.origin == bindparam("room"))
_FAMILY = _OPENED_FROM.union_all(select(bindparam("room", type_=Text)))
_UNHANDLED = select(Message).where(Message.room.in_(_FAMILY), Message.handled.is_(None)).order_by(Message.id)


def key(room: str) -> str:
    return f"room:{room}"


def awaited(origin: str) -> str:
    """The lease of a command that is about to show the room's replies, which others then leave undelivered."""
    return f"the replies in {key(origin)}"


def of_chat(channel: str, chat: str | int) -> str:
    """The room of a channel's chat. A channel's name holds no underscore, so no two chats share one."""
    return f"{channel}_{chat}"


def _row(session: Session, room: str) -> Room | None:
    # A session forgets a row that nothing refers to, and one turn would read its room a dozen times.
    row = session.info[Room, room] = session.get(Room, room)
    return row


def opened(session: Session, room: str) -> Room:
    """The room, which is made if it is new."""
    row = _row(session, room)
    if row is None:
        session.add(row := Room(id=room, flow={}, updated=time.time(), guests=[]))
    return row


def origin_of(session: Session, room: str) -> str:
    row = _row(session, room)
    return row.origin if row and row.origin else room


def family(session: Session, room: str) -> list[str]:
    """The room and the project rooms that were opened from it."""
    return [room, *session.scalars(_OPENED_FROM, {"room": room})]


def followed(session: Session, room: str = GENERAL) -> str:
    """Where one who started in `room` now is."""
    row = _row(session, room)
    return row.focus if row and row.focus else room


def in_hand(session: Session, room: str) -> str:
    """The room whose flow an answer given in `room` belongs to: its own if one is open, else the one followed."""
    return room if current(session, room).flow.phase is not Phase.IDLE else followed(session, room)


def go_to(session: Session, room: str) -> bool:
    """Have one who follows be in `room`. False if they are kept in its origin, as a request is open there."""
    origin = origin_of(session, room)
    opened(session, origin).focus = None if room == origin else room
    return in_hand(session, origin) == room


def members(session: Session, room: str) -> tuple[str, ...]:
    """The leader, the guests, and the specialists of a request that is open here."""
    row, flow = _row(session, room), current(session, room).flow
    team = flow.request.team if flow.phase is not Phase.IDLE else ()
    return tuple(dict.fromkeys([outbox.LEADER, *(row.guests if row else ()), *team]))


def invite(session: Session, room: str, bot: str) -> None:
    row = opened(session, room)
    row.guests = [guest for guest in dict.fromkeys([*row.guests, bot]) if guest != outbox.LEADER]


def remove(session: Session, room: str, bot: str) -> None:
    if bot == outbox.LEADER:
        raise BadInput("The leader is in every room, and cannot be removed.")
    row = opened(session, room)
    flow = Flow.model_validate(row.flow)
    team = tuple(member for member in flow.request.team if member != bot)
    row.guests = [guest for guest in row.guests if guest != bot]
    row.flow = flow.but(request=flow.request.model_copy(update={"team": team})).model_dump(mode="json")


def check_name(room: str) -> None:
    if not room.strip() or len(room) > MAX_ROOM_CHARACTERS:
        raise BadInput(f"A room's name has 1 to {MAX_ROOM_CHARACTERS} characters. Choose another.")
    if "\0" in room or encodable(room) != room:
        raise BadInput("A room's name must be text, with no NUL in it. Choose another.")


def admit(session: Session, message: Message, *, written: float | None = None) -> None:
    """Add a new message to the inbox. One that was held up says when it was `written`: it answers nothing later."""
    check_name(message.room)
    inbox.check(message)
    opened(session, message.room)
    heard_in = in_hand(session, message.room)
    flow = current(session, heard_in).flow.awake()
    if flow.plan and flow.phase is Phase.APPROVAL:
        was_shown = written is not None and outbox.last_offered(session, heard_in, by=written) == flow.plan.hash
        if was_shown or outbox.all_heard(session, heard_in, by=written):
            message.seen_plan = flow.plan.hash
    message.heard_until = written
    message.room = heard_in if message.follows else message.room
    inbox.add(session, message)


def unhandled(session: Session, origin: str) -> Sequence[Message]:
    return session.scalars(_UNHANDLED, {"room": origin}).all()


def current(session: Session, room: str) -> Move:
    """The room's flow as it now stands. If its job has ended, this is the move that follows from that."""
    row = _row(session, room)
    if row is None:
        return Move(Flow())
    flow = Flow.model_validate(row.flow)
    if flow.phase is Phase.EXECUTION and flow.job:
        job = records.find(session, flow.job)
        if result := job.result:
            move = finished(flow, result, cancelled=job.ending == records.Status.CANCELLED)
            return Move(move.flow.after(time.time() - (job.finished or row.updated)), move.replies)
    return Move(flow.after(time.time() - row.updated))


def catch_up(session: Session, room: str) -> Flow:
    """The room's flow, having stored what follows from the end of its job."""
    move, row = current(session, room), _row(session, room)
    if row and row.flow.get("phase") == Phase.EXECUTION != move.flow.phase:
        save(session, room, move)
    return move.flow


def save(session: Session, room: str, move: Move) -> None:
    row = opened(session, room)
    row.flow, row.updated = move.flow.model_dump(mode="json"), time.time()
    if row.origin and not move.flow.is_open and followed(session, row.origin) == room:
        opened(session, row.origin).focus = None
    for reply in move.replies:
        outbox.post(session, room, offers.attached(move.flow, reply))
