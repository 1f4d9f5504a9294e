"""What the user has said about how to work: for a project, for a repository, or everywhere."""

from collections.abc import Sequence
from pathlib import Path

from sqlalchemy import ForeignKey, or_, select
from sqlalchemy.orm import Mapped, Session, mapped_column

from bobcrew.runtime import reasons
from bobcrew.runtime.store.tables import Now, Serial, Table
from bobcrew.workshops.software.learning.phrases import Hint as Hint
from bobcrew.workshops.software.learning.phrases import Subject, Wish
from bobcrew.workshops.software.learning.phrases import read as read
from bobcrew.workshops.software.repository import Registration


class HintRow(Table):
    __tablename__ = "hints"

    id: Mapped[Serial]
    repository: Mapped[int | None] = mapped_column(ForeignKey("repositories.id"))
    """None for a hint that holds everywhere."""
    project: Mapped[str | None]
    """None for a hint that holds for all of the repository's projects."""
    subject: Mapped[str]
    wish: Mapped[str]
    number: Mapped[int | None]
    created: Mapped[Now]

    @property
    def hint(self) -> Hint:
        return Hint(Subject(self.subject), Wish(self.wish), self.number)

    @property
    def scope(self) -> str:
        return scope(self.repository, self.project)


def scope(repository: int | None, project: str | None) -> str:
    return "every project" if repository is None else f"the project {project}" if project else "this repository"


def store(
    session: Session,
    hints: Sequence[Hint],
    repository: int | None,
    project: str | None = None,
    *,
    why: str = "You said so.",
) -> None:
    """Each replaces the hint on its subject in the same scope. It is safe to repeat."""
    for hint in hints:
        old = [row for row in _of_scope(session, repository, project) if row.subject == hint.subject]
        if [row.hint for row in old] == [hint]:
            continue
        for row in old:
            session.delete(row)
        row = HintRow(repository=repository, project=project, subject=hint.subject, wish=hint.wish, number=hint.number)
        session.add(row)
        instead = "".join(f', in place of "{replaced.hint}"' for replaced in old)
        what = f'Keep the hint "{hint}" for {row.scope}{instead}'
        reasons.record(session, reasons.Kind.ACTED, what, why, place=_place(session, repository))


def clear(session: Session, repository: int | None, project: str | None, subject: Subject | None = None) -> list[Hint]:
    """Remove the hints of just this scope, and return them."""
    rows = [row for row in _of_scope(session, repository, project) if subject in (None, row.subject)]
    for row in rows:
        what = f'Drop the hint "{row.hint}" for {row.scope}'
        reasons.record(session, reasons.Kind.ACTED, what, "You cleared it.", place=_place(session, repository))
        session.delete(row)
    return [row.hint for row in rows]


def bearing_on(session: Session, repository: int | None, project: str | None) -> list[HintRow]:
    """The widest scope first, so that a later hint on a subject outranks an earlier one."""
    rows = session.scalars(select(HintRow).where(or_(HintRow.repository.is_(None), HintRow.repository == repository)))
    own = (row for row in rows if row.project in (None, project))
    return sorted(own, key=lambda row: (row.repository is not None, row.project is not None, row.id))


def _of_scope(session: Session, repository: int | None, project: str | None) -> Sequence[HintRow]:
    return session.scalars(select(HintRow).filter_by(repository=repository, project=project).order_by(HintRow.id)).all()


def _place(session: Session, repository: int | None) -> Path | None:
    return None if repository is None else Path(session.get_one(Registration, repository).root)
