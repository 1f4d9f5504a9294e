"""The one way to tell the user something. A reply stays until a channel has delivered it, so it may come twice."""

import time
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel
from sqlalchemy import Index, Select, bindparam, false, select, update
from sqlalchemy.orm import Mapped, Session, mapped_column

from bobcrew.runtime.artifacts import Artifact
from bobcrew.runtime.bells import Bell
from bobcrew.runtime.store.database import Store
from bobcrew.runtime.store.tables import Now, Serial, Table, text_at

LEADER = "leader"
SYSTEM = "system"
"""The speaker of notices that no bot wrote."""
POSTED = Bell()


class Offer(BaseModel, frozen=True):
    """Answers that a channel may show as buttons. The reply's text says how to give them in words."""

    kind: str
    about: str
    """What must still stand when a button is pressed, such as a plan's hash."""
    choices: tuple[str, ...]


class Reply(BaseModel, frozen=True):
    bot: str = LEADER
    text: str
    files: tuple[Artifact, ...] = ()
    offer: Offer | None = None


class OutboxRow(Table):
    __tablename__ = "outbox"
    __table_args__ = (
        Index("ix_outbox_waiting", "room", "delivered"),
        Index("ix_outbox_delivered", "delivered"),
        Index("ix_outbox_created", "room", "created"),
    )

    id: Mapped[Serial]
    room: Mapped[str] = mapped_column(index=True)
    bot: Mapped[str]
    text: Mapped[str]
    files: Mapped[list[dict[str, str]]]
    offer: Mapped[dict[str, Any] | None]
    answers: Mapped[int | None]
    """The message to which it is one bot's answer."""
    created: Mapped[Now]
    parcels_sent: Mapped[int] = mapped_column(default=0, server_default="0")
    """How far a channel has got with it, where it takes several messages."""
    files_withheld: Mapped[bool] = mapped_column(default=False, server_default=false())
    """Whether a chat got it without some of its files."""
    delivered: Mapped[float | None]

    @property
    def reply(self) -> Reply:
        return Reply.model_validate(self, from_attributes=True)


_WAITING = (
    select(OutboxRow)
    .where(OutboxRow.room.in_(bindparam("rooms")), OutboxRow.delivered.is_(None))
    .order_by(OutboxRow.id)
)


def post(session: Session, room: str, reply: Reply, *, answers: int | None = None) -> OutboxRow:
    """Queue a reply in the transaction that stores the state which it tells of."""
    session.add(row := OutboxRow(room=room, answers=answers, **reply.model_dump(mode="json")))
    POSTED.ring_after(session)
    return row


def waiting(session: Session, *rooms: str) -> Sequence[OutboxRow]:
    return session.scalars(_WAITING, {"rooms": rooms}).all()


def after(session: Session, rooms: Sequence[str], reply: int, moment: float) -> Sequence[OutboxRow]:
    """The replies after one, but for those that had been delivered by `moment`."""
    later = select(OutboxRow).where(OutboxRow.room.in_(rooms), OutboxRow.id > reply).order_by(OutboxRow.id)
    return session.scalars(later.where(OutboxRow.delivered.is_(None) | (OutboxRow.delivered > moment))).all()


def since(session: Session, rooms: Sequence[str], moment: float) -> Sequence[int]:
    """The ids of the replies that have been posted from then on."""
    posted = select(OutboxRow.id).where(OutboxRow.room.in_(rooms), OutboxRow.created >= moment)
    return session.scalars(posted.order_by(OutboxRow.id)).all()


def all_heard(session: Session, room: str, *, by: float | None = None) -> bool:
    """Whether all that bots have said in the room has been delivered, or had been `by` some time."""
    late = OutboxRow.delivered.is_(None) if by is None else OutboxRow.delivered.is_(None) | (OutboxRow.delivered > by)
    return session.scalar(select(OutboxRow.id).where(OutboxRow.room == room, OutboxRow.bot != SYSTEM, late)) is None


def last_offered(session: Session, room: str, *, by: float) -> str | None:
    """What the last offer was about that had been delivered `by` some time."""
    heard = select(OutboxRow.offer).where(OutboxRow.room == room, OutboxRow.delivered <= by)
    return next((offer["about"] for offer in session.scalars(heard.order_by(OutboxRow.id.desc())) if offer), None)


def deliveries(session: Session, rooms: Sequence[str], offer: Offer) -> Sequence[float | None]:
    """When each reply with this offer was delivered."""
    making = text_at(OutboxRow.offer, "about") == offer.about
    return session.scalars(select(OutboxRow.delivered).where(OutboxRow.room.in_(rooms), making)).all()


def mark_delivered(store: Store, ids: Sequence[int]) -> None:
    if not ids:
        return
    with store.write() as session:
        session.execute(update(OutboxRow).where(OutboxRow.id.in_(ids)).values(delivered=time.time()))


def last_text(session: Session, room: str) -> str:
    return session.scalar(select(OutboxRow.text).filter_by(room=room).order_by(OutboxRow.id.desc()).limit(1)) or ""


def last_heard(rooms: Sequence[str], *, before: float) -> Select[int]:
    """The id of the last reply in `rooms` that had been delivered by the time `before`."""
    # The sum keeps SQLite from the index of times, by which it would sort all of a room's replies.
    heard = select(OutboxRow.id).where(OutboxRow.room.in_(rooms), OutboxRow.delivered + 0 <= before)
    return heard.order_by(OutboxRow.id.desc()).limit(1)


def last_heard_in(session: Session, rooms: Sequence[str], *, before: float) -> Sequence[str]:
    """The one of `rooms`, if any, from which the last reply had been delivered by the time `before`."""
    return session.scalars(select(OutboxRow.room).where(OutboxRow.id.in_(last_heard(rooms, before=before)))).all()
