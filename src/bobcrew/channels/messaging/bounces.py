"""Parcels that a service took, and later said that it could not deliver. Each is sent again, and no other."""

import logging
import time

from sqlalchemy import bindparam, select, update
from sqlalchemy.orm import Mapped, Session, mapped_column

from bobcrew.channels.messaging import packing
from bobcrew.channels.messaging.service import Bounce, Later, Rejected, Unreachable
from bobcrew.channels.retrying import next_wait
from bobcrew.crew import rooms
from bobcrew.crew.chats import Chat
from bobcrew.runtime import outbox, secrets
from bobcrew.runtime.store.tables import Key, Table

MAX_RETRIES = 8
"""Past this many the person is told instead, so that one parcel cannot hold up a chat for ever."""

log = logging.getLogger(__name__)


class Returned(Table):
    __tablename__ = "bounces"

    channel: Mapped[Key]
    key: Mapped[Key]
    reply: Mapped[int] = mapped_column(index=True)
    place: Mapped[int]
    """Which of the reply's parcels it is."""
    refusal: Mapped[str | None]
    """What the person is told in its stead. None if it is to be tried again."""
    wait: Mapped[float]
    due: Mapped[float]
    made_good: Mapped[bool]


_FIRST = select(Returned).filter_by(reply=bindparam("reply"), made_good=False).order_by(Returned.place).limit(1)


def note(session: Session, channel: str, bounce: Bounce) -> None:
    """Its reply counts as undelivered again, so a yes cannot approve a brief that never arrived."""
    source = packing.source(session, bounce.parcel)
    if source is None or session.get(Returned, (channel, bounce.key)) is not None:
        return
    row, place, was_instead = source
    room, why, refusal, wait = rooms.origin_of(session, row.room), secrets.redact(str(bounce.why)), None, 0.0
    retried = select(Returned.wait).filter_by(reply=row.id, place=place).where(Returned.wait > 0)
    waits = session.scalars(retried).all()
    # Where the notice fails too, the fault is not the parcel's.
    if was_instead or isinstance(bounce.why, Unreachable):
        session.execute(update(Chat).filter_by(room=room, heard=bounce.heard).values(held=why))
    elif isinstance(bounce.why, Rejected) or len(waits) >= MAX_RETRIES:
        refusal = why
    else:
        wait = max(next_wait(max(waits, default=0), ran=0), bounce.why.seconds if isinstance(bounce.why, Later) else 0)
    session.add(
        Returned(
            channel=channel,
            key=bounce.key,
            reply=row.id,
            place=place,
            refusal=refusal,
            wait=wait,
            due=time.time() + wait,
            made_good=False,
        )
    )
    row.delivered = None
    outbox.POSTED.ring_after(session)
    log.warning("A reply to %s was taken but not delivered. %s", room, why)


def first(session: Session, reply: int) -> Returned | None:
    """The earliest of the reply's parcels that has yet to be made good."""
    return session.scalar(_FIRST, {"reply": reply})


def make_good(session: Session, returned: Returned) -> None:
    session.execute(update(Returned).filter_by(channel=returned.channel, key=returned.key).values(made_good=True))
