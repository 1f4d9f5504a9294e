"""What people have said. A message is stored before anything is done about it."""

import time
from typing import Any

from pydantic import BaseModel
from sqlalchemy import Index, false
from sqlalchemy.orm import Mapped, Session, mapped_column

from bobcrew.runtime import secrets
from bobcrew.runtime.artifacts import Artifact
from bobcrew.runtime.bells import Bell
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.store.database import Store
from bobcrew.runtime.store.tables import Now, Serial, Table
from bobcrew.runtime.unicode import storable

OWNER = "owner"
GUEST = "guest"
MAX_MESSAGE_CHARACTERS = 20_000
ARRIVED = Bell()
HANDLED = Bell()
"""Rung when a message has its outcome."""


class Outcome(BaseModel, frozen=True):
    """What came of a message, for a process that did not handle it."""

    intent: str
    declined: bool = False
    jobs: tuple[str, ...] = ()
    """Those that it set going."""
    replies: tuple[int, ...] = ()
    """What its rooms were told while it was handled."""
    error: str | None = None
    """The room has been told this too."""
    exit_code: int = 0
    fields: dict[str, Any] = {}
    """What `--json` gives beside the error."""


class Message(Table):
    __tablename__ = "inbox"
    __table_args__ = (Index("ix_inbox_waiting", "handled", "room"),)

    id: Mapped[Serial]
    room: Mapped[str] = mapped_column(index=True)
    sender: Mapped[str]
    role: Mapped[str]
    text: Mapped[str]
    folder: Mapped[str | None]
    """Where the sender was, if on this machine."""
    home: Mapped[str | None]
    """The id of the home that it came in by."""
    yes: Mapped[bool]
    """Whether it came with `--yes`."""
    seen_plan: Mapped[str | None]
    """The hash of the plan whose brief had been delivered when the message arrived."""
    follows: Mapped[bool] = mapped_column(default=False, server_default=false())
    """Whether its sender follows the work into a project room, rather than having named this room."""
    channel: Mapped[str | None]
    """The channel of `bob serve` by which it came. Workers carry the jobs that such a message starts."""
    files: Mapped[list[dict[str, str]]] = mapped_column(default=list, server_default="[]")
    pressed: Mapped[int | None]
    """The reply whose button it is. Its text is then that button's label."""
    outcome: Mapped[dict[str, Any] | None]
    """Kept only if it has a `channel`."""
    received: Mapped[Now]
    heard_until: Mapped[float | None]
    """If it was held up, or answers an earlier reply: its sender had seen nothing that was delivered after this."""
    handled: Mapped[float | None]

    @property
    def as_of(self) -> float:
        """It can be an answer only to what had been delivered by this time."""
        return self.received if self.heard_until is None else self.heard_until

    @property
    def attached(self) -> tuple[Artifact, ...]:
        return tuple(map(Artifact.model_validate, self.files))


WITHOUT_OUTCOME = (Message.channel.is_not(None), Message.outcome.is_(None))
"""The conditions for a served message that has yet to get one."""


def check(message: Message) -> None:
    text = message.text
    if not (text.strip() or message.files):
        raise BadInput('The message is empty. Say what you want, such as "build a Minecraft house".')
    if len(text) > MAX_MESSAGE_CHARACTERS:
        raise BadInput(
            f"The message has {len(text):,} characters, and the limit is {MAX_MESSAGE_CHARACTERS:,}. Shorten it."
        )


def add(session: Session, message: Message) -> None:
    message.text = storable(secrets.redact_talk(message.text.strip()))
    session.add(message)
    ARRIVED.ring_after(session)


def withdraw(store: Store, message: int) -> None:
    """Close a message that its sender has given up on, so that a later turn does not act on it."""
    with store.write() as session:
        row = session.get_one(Message, message)
        row.handled = row.handled or time.time()
