"""The chats of the chat services. Each is one room."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Mapped, Session, mapped_column

from bobcrew.runtime.store.tables import Key, Table


class Chat(Table):
    __tablename__ = "chats"

    room: Mapped[Key]
    channel: Mapped[str]
    id: Mapped[str]
    """The service's."""
    person: Mapped[str | None] = mapped_column(index=True)
    """The one with whom Bob is alone in it. None for a group."""
    thread: Mapped[dict[str, Any]]
    """What the service needs in order to answer the last message, such as a mail's headers."""
    heard: Mapped[float]
    """When that was written."""
    held: Mapped[str | None]
    """Why nothing can be sent to it until it next writes."""


def of_channel(session: Session, channel: str) -> Sequence[Chat]:
    return session.scalars(select(Chat).filter_by(channel=channel).order_by(Chat.heard.desc())).all()


def latest_rooms(session: Session, channel: str, people: Sequence[str]) -> list[str]:
    """The room of `with_person` for each who has one, in one query."""
    theirs = select(Chat.person, Chat.room).where(Chat.channel == channel, Chat.person.in_(people))
    latest = dict(session.execute(theirs.order_by(Chat.heard)).all())
    return [latest[person] for person in people if person in latest]


def with_person(session: Session, channel: str, person: str) -> Chat | None:
    """The one in which they last wrote to Bob alone."""
    theirs = select(Chat).filter_by(channel=channel, person=person)
    return session.scalar(theirs.order_by(Chat.heard.desc()).limit(1))
