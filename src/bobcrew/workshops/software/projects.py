"""A repository's projects. Their documents are in the repository; their status and priority are in Bob's home."""

import difflib
from collections.abc import Sequence
from pathlib import Path

import sqlalchemy
from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, Session, mapped_column

from bobcrew.runtime.errors import BadInput, Refused
from bobcrew.runtime.home import is_here
from bobcrew.runtime.store.tables import Key, Table
from bobcrew.workshops.software import backlog, intents
from bobcrew.workshops.software.backlog import Task
from bobcrew.workshops.software.repository import Registration

DEFAULT = backlog.DEFAULT
ACTIVE, PAUSED, COMPLETED = "active", "paused", "completed"


class Project(Table):
    __tablename__ = "projects"

    repository: Mapped[int] = mapped_column(ForeignKey("repositories.id"), primary_key=True)
    name: Mapped[Key]
    status: Mapped[str]
    priority: Mapped[int]
    """The lowest goes first."""


def listed(session: Session, repository: int, root: Path | None = None) -> list[Project]:
    """By priority: the default project, and each that has a document in the checkout at `root`, or a task.

    It stores nothing, so a project gets its row only when its status or priority is set.
    """
    row = session.get_one(Registration, repository)
    documents = intents.documents(root or Path(row.root)) if root or is_here(session, row.home) else {}
    used = sqlalchemy.select(Task.project).where(Task.repository == repository, Task.status != backlog.REMOVED)
    names = [DEFAULT, *sorted({*documents, *session.scalars(used.distinct())} - {DEFAULT})]
    rows = {
        row.name: row for row in session.scalars(sqlalchemy.select(Project).where(Project.repository == repository))
    }
    last = max((row.priority for row in rows.values()), default=0)
    found = (
        rows.get(name) or Project(repository=repository, name=name, status=ACTIVE, priority=priority)
        for priority, name in enumerate(names, start=last + 1)
    )
    return sorted(found, key=lambda project: (project.priority, project.name))


def select(session: Session, repository: int, name: str | None, root: Path | None = None) -> Project:
    """The project so named. With no name: the first active one that has unfinished tasks, or else the default."""
    known = {project.name: project for project in listed(session, repository, root)}
    if name is None:
        busy = {task.project for task in backlog.unfinished(session, repository)}
        return next((p for p in known.values() if p.status == ACTIVE and p.name in busy), known[DEFAULT])
    wanted = intents.name_of(Path(name).stem if name.lower().endswith(".md") else name)
    if project := known.get(intents.name_of(name)) or known.get(wanted):
        return project
    near = difflib.get_close_matches(wanted, known, n=1)
    advice = f"Did you mean '{near[0]}'?" if near else f"The projects are: {', '.join(known)}."
    raise BadInput(f"There is no project '{name}'. {advice} `bob intent new TITLE` starts one.")


def refuse_unless_active(project: Project) -> None:
    if project.status != ACTIVE:
        raise Refused(
            f"The project {project.name} is {project.status}, so it gets no sprint. Make it active with "
            f"`bob intent resume {project.name}`, or choose another with --project."
        )


def intent_text(root: Path, project: Project) -> str:
    """What its document says. Empty if it has none, or only the unfilled template."""
    path = intents.documents(root).get(project.name)
    return intents.filled(intents.read(path)) if path else ""


def arrange(session: Session, order: Sequence[Project]) -> list[Project]:
    """Store these projects, with their priorities in this order."""
    for priority, project in enumerate(order, start=1):
        project.priority = priority
        session.add(project)
    session.flush()
    return list(order)
