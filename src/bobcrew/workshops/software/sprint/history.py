"""Which project each sprint was for. That gives a project its spend and its journals."""

from collections.abc import Sequence

from sqlalchemy import ForeignKey, Select, select
from sqlalchemy.orm import Mapped, Session, mapped_column

from bobcrew.runtime import artifacts
from bobcrew.runtime.jobs.records import Job
from bobcrew.runtime.store.database import Store
from bobcrew.runtime.store.tables import Table

JOURNAL = "journal.md"
JOURNALS_READ = 5


class SprintRow(Table):
    __tablename__ = "sprints"

    job: Mapped[str] = mapped_column(ForeignKey("jobs.id"), primary_key=True)
    repository: Mapped[int] = mapped_column(ForeignKey("repositories.id"), index=True)
    project: Mapped[str]
    budget: Mapped[float | None]
    """The dollars that the user has since given it, in place of the plan's."""
    raises: Mapped[int] = mapped_column(default=0)
    """How often the user has granted the sprint its caps once more."""
    project_raises: Mapped[int] = mapped_column(default=0)
    """The same for the project's caps."""


def jobs_of(repository: int, project: str) -> Select[str]:
    return select(SprintRow.job).where(SprintRow.repository == repository, SprintRow.project == project)


def latest(session: Session, repository: int, count: int | None, project: str | None = None) -> Sequence[Job]:
    """Newest first."""
    theirs = select(Job).join(SprintRow).where(SprintRow.repository == repository)
    if project:
        theirs = theirs.where(SprintRow.project == project)
    return session.scalars(theirs.order_by(Job.created.desc()).limit(count)).all()


def journal_of(store: Store, job: Job) -> str | None:
    kept = [file for file in (job.result.files if job.result else ()) if file.name == JOURNAL]
    return artifacts.read(store, kept[0]).decode() if kept else None


def journals(store: Store, repository: int, project: str) -> list[str]:
    """Newest first."""
    with store.read() as session:
        jobs = latest(session, repository, JOURNALS_READ + 1, project)
    return list(filter(None, (journal_of(store, job) for job in jobs)))[:JOURNALS_READ]
