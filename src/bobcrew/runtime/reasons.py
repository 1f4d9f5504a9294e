"""What Bob decided, asked or refused, and why. `bob why` shows it."""

from enum import StrEnum
from pathlib import Path

from sqlalchemy.orm import Mapped, Session, mapped_column

from bobcrew.runtime.home import Home
from bobcrew.runtime.store.tables import Now, Serial, Table

MAX_CHARACTERS = 2000


class Kind(StrEnum):
    ACTED = "acted"
    ASKED = "asked"
    ANSWERED = "answered"
    VETOED = "vetoed"


class Reason(Table):
    __tablename__ = "reasons"

    id: Mapped[Serial]
    at: Mapped[Now]
    kind: Mapped[str]
    what: Mapped[str]
    why: Mapped[str]
    place: Mapped[str | None] = mapped_column(index=True)
    """The folder that it concerns, such as a repository's root."""
    job: Mapped[str | None]
    room: Mapped[str | None]


def record(
    session: Session,
    kind: Kind,
    what: str,
    why: str,
    *,
    place: Path | str | None = None,
    job: str | None = None,
    room: str | None = None,
) -> None:
    """In the transaction that stores what was decided."""
    what, why = (text.encode(errors="replace").decode().replace("\0", "")[:MAX_CHARACTERS] for text in (what, why))
    session.add(Reason(kind=kind, what=what, why=why, place=str(place) if place else None, job=job, room=room))


def log(home: Home, kind: Kind, what: str, why: str, *, place: Path | None = None, job: str | None = None) -> None:
    with home.store.write() as session:
        record(session, kind, what, why, place=place, job=job)
