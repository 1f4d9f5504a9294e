"""Why each message went where it did, and what each bot did about it. What that cost is in `spend`."""

from enum import StrEnum

from sqlalchemy import insert
from sqlalchemy.orm import Mapped, mapped_column

from bobcrew.runtime.store.database import Store
from bobcrew.runtime.store.tables import Now, Serial, Table

MAX_CHARACTERS = 1000


class Kind(StrEnum):
    ROUTED = "routed"
    DECIDED = "decided"
    ANSWERED = "answered"
    TOOL = "tool"
    STEP = "step"
    FAILED = "failed"


class Entry(Table):
    __tablename__ = "work_log"

    id: Mapped[Serial]
    room: Mapped[str] = mapped_column(index=True)
    at: Mapped[Now]
    bot: Mapped[str]
    kind: Mapped[str]
    text: Mapped[str]


_ENTER = insert(Entry)


def record(store: Store, room: str, bot: str, kind: Kind, text: str) -> None:
    with store.write() as session:
        session.connection().execute(_ENTER, {"room": room, "bot": bot, "kind": kind, "text": text[:MAX_CHARACTERS]})
