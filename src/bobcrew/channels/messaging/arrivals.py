"""What a channel has taken in already, and how fast."""

from sqlalchemy import Index, bindparam, func, select
from sqlalchemy.orm import Mapped, Session

from bobcrew.runtime.store.tables import Key, Table

RATE_SECONDS = 60.0


class Arrival(Table):
    __tablename__ = "arrivals"
    __table_args__ = (Index("ix_arrivals_sender", "channel", "sender", "written"),)

    channel: Mapped[Key]
    key: Mapped[Key]
    sender: Mapped[str]
    written: Mapped[float]
    too_fast: Mapped[bool]


class Bookmark(Table):
    """How far an adapter has read."""

    __tablename__ = "bookmarks"

    channel: Mapped[Key]
    key: Mapped[Key]
    value: Mapped[str]


_RECENT = (
    select(Arrival.too_fast, func.count(), func.max(Arrival.written))
    .filter_by(channel=bindparam("channel"), sender=bindparam("sender"))
    .where(Arrival.written > bindparam("after"), Arrival.written <= bindparam("until"))
    .group_by(Arrival.too_fast)
)


def in_the_minute_before(session: Session, channel: str, sender: str, written: float) -> tuple[int, bool]:
    """How many of the sender's messages were taken, and whether the latest was refused."""
    theirs = {"channel": channel, "sender": sender, "after": written - RATE_SECONDS, "until": written}
    found = {too_fast: (count, last) for too_fast, count, last in session.execute(_RECENT, theirs)}
    taken, last_taken = found.get(False, (0, 0.0))
    return taken, True in found and found[True][1] >= last_taken
