"""The outcomes of a job's finished steps. Anyone may read them; a running job writes them through its `Context`."""

from functools import cache
from typing import TypeVar

from pydantic import TypeAdapter
from sqlalchemy import select
from sqlalchemy.orm import Session

from bobcrew.runtime import processes
from bobcrew.runtime.jobs.records import Note

T = TypeVar("T")
CHILD = "running process"


def notes(session: Session, job: str, prefix: str, kind: type[T]) -> dict[str, T]:
    """Those whose keys start with `prefix`."""
    found = select(Note).where(Note.job == job, Note.key.startswith(prefix, autoescape=True))
    # PostgreSQL would sort them by its locale.
    ordered = sorted(session.scalars(found), key=lambda note: note.key)
    return {note.key: _adapter(kind).validate_json(note.value) for note in ordered}


def noted(session: Session, job: str, key: str, kind: type[T]) -> T | None:
    note = session.get(Note, (job, key))
    return _adapter(kind).validate_json(note.value) if note else None


def orphans(session: Session, job: str) -> list[str]:
    """The commands that a job started and that are still running."""
    return [child for child in notes(session, job, CHILD, str).values() if processes.is_running(child)]


def write(session: Session, job: str, key: str, value: object) -> None:
    session.merge(Note(job=job, key=key, value=_adapter(object).dump_json(value).decode()))


def _adapter(kind: type[T]) -> TypeAdapter[T]:
    adapter: TypeAdapter[T] = _adapters(kind)  # type: ignore[arg-type]
    return adapter


_adapters = cache(TypeAdapter)
