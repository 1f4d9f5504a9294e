"""What waits, shown in a room, and the record of what each room has been shown."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Mapped, Session, mapped_column

from bobcrew.crew import rooms
from bobcrew.runtime import artifacts, outbox, secrets
from bobcrew.runtime.errors import BobError
from bobcrew.runtime.home import Home
from bobcrew.runtime.inbox import Message
from bobcrew.runtime.outbox import SYSTEM, OutboxRow, Reply
from bobcrew.runtime.store.tables import Key, Now, Table
from bobcrew.workshops import waiting
from bobcrew.workshops.waiting import Wait

MAX_DIFF_BYTES = 1_000_000
"""Every service takes a file of this size."""


class Showing(Table):
    """A reply that showed a question."""

    __tablename__ = "showings"

    reply: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    question: Mapped[Key]


class Noticed(Table):
    """Something that the owners' chats need not be told again."""

    __tablename__ = "noticed"

    key: Mapped[Key]
    at: Mapped[Now]


def name(wait: Wait) -> str:
    return f"{wait.id} {wait.key}"


def in_words(wait: Wait) -> str:
    """For the terminal."""
    return f"{wait.shown}\n{wait.how if wait.command else _ways(wait)}"


def for_a_chat(home: Home, wait: Wait) -> Reply:
    """With its buttons and any diff. Only a guest's request can be made ready inside a transaction."""
    files, note = wait.files, ""
    try:
        if (exhibit := waiting.exhibit(home, wait)) and len(exhibit.data) > MAX_DIFF_BYTES:
            note = "The diff is too large to send, so it can be approved only in its repository, with `bob approve`."
        elif exhibit:
            data = secrets.redact(exhibit.data.decode(errors="replace")).encode()
            files, note = (artifacts.keep(home.store, exhibit.name, data),), "The diff is attached."
    except BobError as error:
        note = f"I cannot show its diff, so it cannot be approved here. {error}"
    text = "\n".join(filter(None, [wait.shown, note, _ways(wait)]))
    return Reply(bot=SYSTEM, text=text, files=files, offer=wait.offer if wait.choices else None)


def post(session: Session, room: str, reply: Reply, waits: Sequence[Wait]) -> None:
    row = outbox.post(session, room, reply)
    session.flush()
    session.add_all(Showing(reply=row.id, question=name(wait)) for wait in waits)


def seen(session: Session, message: Message, wait: Wait) -> Sequence[OutboxRow]:
    """The replies that had shown `wait` to the message's sender when they spoke."""
    family = rooms.family(session, rooms.origin_of(session, message.room))
    shown = select(OutboxRow).join(Showing, Showing.reply == OutboxRow.id).where(Showing.question == name(wait))
    heard = (OutboxRow.delivered <= message.as_of) | (OutboxRow.id == message.pressed)
    return session.scalars(shown.where(OutboxRow.room.in_(family), heard).order_by(OutboxRow.id)).all()


def last(session: Session, message: Message) -> Sequence[str]:
    """The names of what was shown in the last thing that the sender was told before they spoke."""
    family = rooms.family(session, rooms.origin_of(session, message.room))
    latest = outbox.last_heard(family, before=message.as_of)
    return session.scalars(select(Showing.question).where(Showing.reply.in_(latest))).all()


def since_they_spoke(session: Session, message: Message) -> set[str]:
    """The names of all that was shown between the room's previous message and this one."""
    family = rooms.family(session, rooms.origin_of(session, message.room))
    earlier = select(Message.received).where(Message.room.in_(family), Message.id < message.id)
    since = session.scalar(earlier.filter_by(role=message.role).order_by(Message.id.desc()).limit(1)) or 0.0
    shown = select(Showing.question).join(OutboxRow, Showing.reply == OutboxRow.id).where(OutboxRow.room.in_(family))
    return set(session.scalars(shown.where(OutboxRow.delivered > since, OutboxRow.delivered <= message.as_of)))


def _ways(wait: Wait) -> str:
    ways = [*(f"{wait.id} {choice}" for choice in wait.choices), *[f"{wait.id}: YOUR WORDS"] * wait.open_ended]
    return "Say " + " or ".join(f'"{way}"' for way in ways) + "."
