"""What Bob decided, asked or refused, and why. `bob why` shows it."""

import re
from enum import StrEnum
from pathlib import Path

from sqlalchemy import column, or_, select, table
from sqlalchemy.orm import Mapped, Session, mapped_column

from bobcrew.runtime import secrets, teaching
from bobcrew.runtime.errors import NeedsAnswer, Refused
from bobcrew.runtime.home import Home
from bobcrew.runtime.store.tables import Now, Serial, Table
from bobcrew.runtime.unicode import storable

MAX_CHARACTERS = 2000
_ID = re.compile(r"[qt][0-9]{1,9}|[0-9a-f]{10}")
_LOGIN = re.compile(r"(?<=://)[^/\s@]{1,300}@")
# The module that declares jobs logs reasons itself, and so cannot be imported here.
_JOBS = table("jobs", column("id"), column("place"), column("room"))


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
    """In the transaction that stores what was decided. With a job, the place and the room default to the job's."""
    if job and (row := session.execute(select(_JOBS.c.place, _JOBS.c.room).where(_JOBS.c.id == job)).first()):
        place, room = row.place or place, room or row.room
    folder = storable(str(place)) if place else None
    session.add(Reason(kind=kind, what=_cleaned(what), why=_cleaned(why), place=folder, job=job, room=room))


def log(
    home: Home,
    kind: Kind,
    what: str,
    why: str,
    *,
    place: Path | None = None,
    job: str | None = None,
    room: str | None = None,
) -> None:
    """In educational mode it is also said."""
    with home.store.write() as session:
        record(session, kind, what, why, place=place, job=job, room=room)
    teaching.tell(home, _cleaned(f"{what.rstrip('.')}. {why}"))


def record_refusal(
    session: Session, refusal: Refused, what: str, *, since: float, place: Path | None, room: str | None = None
) -> None:
    """Unless it is logged already, or is a question that has been logged as asked `since` that time."""
    asks = isinstance(refusal, NeedsAnswer)
    asked = select(Reason.id).where(
        Reason.kind == Kind.ASKED, Reason.at >= since, Reason.place == (place and str(place))
    )
    if refusal.is_logged or (asks and ("question" in refusal.fields or session.scalar(asked.limit(1)))):
        return
    job = next((refusal.fields[key] for key in ("id", "holder") if key in refusal.fields), None)
    kind, what = (Kind.ASKED, f"{what} needs an answer.") if asks else (Kind.VETOED, f"Refused {what}.")
    record(session, kind, what, str(refusal), place=place, job=job if isinstance(job, str) else None, room=room)
    refusal.is_logged = True


def latest(
    session: Session, count: int, *, place: Path | None = None, about: str = "", kind: Kind | None = None
) -> list[Reason]:
    """Oldest first. `about` is the id of a job, or one that the entry names."""
    found = select(Reason).order_by(Reason.id.desc())
    if place:
        found = found.where(Reason.place == storable(str(place)))
    if kind:
        found = found.where(Reason.kind == kind)
    if about:
        named = rf"(^|[^\w/.-]){re.escape(about)}($|\W)"
        found = found.where(or_(Reason.job == about, Reason.what.regexp_match(named), Reason.why.regexp_match(named)))
    return list(reversed(session.scalars(found.limit(count)).all()))


def in_room(room: str) -> str:
    """The reason for an answer that was given there."""
    return f"You answered in the room {room}."


def is_id(word: str) -> bool:
    """Whether it has the shape of a question's, a task's or a job's id."""
    return _ID.fullmatch(word) is not None


def place_of(folder: Path | str | None) -> Path | None:
    """The root of the repository that holds `folder`. It needs no git."""
    inner = Path(folder).resolve() if folder else None
    return next((one for one in (inner, *inner.parents) if (one / ".git").exists()), None) if inner else None


def _cleaned(text: str) -> str:
    return storable(_LOGIN.sub("***@", secrets.redact(text)))[:MAX_CHARACTERS]
