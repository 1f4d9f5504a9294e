"""A repository's tasks."""

import logging
import unicodedata
from collections.abc import Sequence
from contextlib import suppress

from sqlalchemy import ForeignKey, func, select
from sqlalchemy.orm import Mapped, Session, mapped_column

from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.store.tables import Key, Now, Table
from bobcrew.workshops.software import ordering

DEFAULT = "default"
"""The project that every repository has."""
MAX_TITLE_CHARACTERS = 500
OPEN, DONE, FAILED, BLOCKED, REMOVED = "todo", "done", "failed", "blocked", "removed"

log = logging.getLogger(__name__)


class Task(Table):
    __tablename__ = "tasks"

    repository: Mapped[int] = mapped_column(ForeignKey("repositories.id"), primary_key=True)
    id: Mapped[Key]
    project: Mapped[str] = mapped_column(default=DEFAULT, server_default=DEFAULT)
    position: Mapped[int]
    milestone: Mapped[str]
    """Empty for the milestone that tasks share when they are given none."""
    title: Mapped[str]
    details: Mapped[str]
    after: Mapped[list[str]]
    status: Mapped[str] = mapped_column(default=OPEN)
    reason: Mapped[str | None]
    """Why its last sprint did not finish it."""
    branch: Mapped[str | None]
    commit: Mapped[str | None]
    """None for a done task that was imported as ticked, which counts as merged."""
    source: Mapped[str | None]
    """The checklist item that it was imported from."""
    agent: Mapped[str | None]
    """None for the sprint's own."""
    created: Mapped[Now]


def tasks(session: Session, repository: int) -> list[Task]:
    """Every task ever added, in order. Removed ones stay, so that no id is used twice."""
    return list(session.scalars(select(Task).where(Task.repository == repository).order_by(Task.position)))


def kept(session: Session, repository: int, project: str | None = None) -> list[Task]:
    """The tasks that are not removed, in order: of one project, or of all."""
    return [task for task in tasks(session, repository) if task.status != REMOVED and project in (None, task.project)]


def find(session: Session, repository: int, task_id: str, *, even_removed: bool = False) -> Task:
    task = session.get(Task, (repository, task_id.strip().lower()))
    if task is None or (task.status == REMOVED and not even_removed):
        raise BadInput(f"There is no task '{task_id}' in this backlog. `bob backlog list` shows the ids.")
    return task


def add(
    session: Session,
    repository: int,
    title: str,
    *,
    details: str = "",
    after: Sequence[str] = (),
    milestone: str = "",
    project: str = DEFAULT,
    agent: str | None = None,
    number: int | None = None,
) -> Task:
    """Who adds many gives each its `number`, from `next_number` on, as counting for each would be quadratic."""
    number = number or next_number(session, repository)
    task = Task(
        repository=repository,
        id=f"t{number}",
        project=project,
        position=number,
        milestone=milestone.strip(),
        title=tidy_title(title),
        details=details,
        agent=agent,
        after=list(dict.fromkeys(find(session, repository, earlier).id for earlier in after)),
    )
    session.add(task)
    session.flush()
    return task


def next_number(session: Session, repository: int) -> int:
    return 1 + (session.scalar(select(func.count()).where(Task.repository == repository)) or 0)


def tidy_title(title: str) -> str:
    title = " ".join(title.split())
    if not 0 < len(title) <= MAX_TITLE_CHARACTERS:
        raise BadInput(f"A task's title has 1 to {MAX_TITLE_CHARACTERS} characters. Put the rest in its details.")
    return title


def folded(text: str) -> str:
    """One spelling for titles that a person would call the same."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def refuse_cycles(session: Session, repository: int) -> None:
    """For whoever changes `after`. A new task needs no such check, as nothing comes after it yet."""
    by_id = {task.id: task for task in kept(session, repository)}
    if ring := ordering.cycle({name: task.after for name, task in by_id.items()}):
        first, *rest = (f"{name} ({by_id[name].title})" for name in ring)
        raise BadInput(
            f"That would make a dependency cycle: {first} comes after {', which comes after '.join(rest)}. "
            "Drop one of these dependencies.",
            cycle=ring,
        )


def remove(session: Session, repository: int, task_id: str) -> Task:
    task = find(session, repository, task_id)
    if waiting := [other.id for other in unfinished(session, repository) if task.id in other.after]:
        raise BadInput(
            f"Other tasks come after {task.id}: {', '.join(waiting)}. Remove those first, or free each with "
            f"`bob backlog edit ID --not-after {task.id}`."
        )
    task.status = REMOVED
    return task


def retire(session: Session, repository: int, ids: Sequence[str], goal: str, project: str = DEFAULT) -> None:
    """Remove what earlier sprints left of a goal that is planned afresh, except tasks that others wait for."""
    left = [
        task
        for task in unfinished(session, repository)
        if task.id in ids or (task.project == project and task.milestone == goal and task.status != OPEN)
    ]
    for task in ordering.last_first(left):
        with suppress(BadInput):
            remove(session, repository, task.id)


def unfinished(session: Session, repository: int, project: str | None = None) -> list[Task]:
    """The tasks still to do, in order: of one project, or of all."""
    return [task for task in kept(session, repository, project) if task.status != DONE]


def first_milestone(session: Session, repository: int, project: str = DEFAULT) -> list[Task]:
    """The unfinished tasks of the first milestone that can run.

    If all wait for another project, it is the first milestone as it stands, so that the caller can say for what.
    """
    everything = unfinished(session, repository)
    own = [task for task in everything if task.project == project]
    first = [task for task in own if task.milestone == own[0].milestone]
    chosen = ordering.runnable(own, {task.id for task in everything}) or first
    if chosen != first:
        log.info(
            "Tasks of the first milestone wait for unfinished work outside it, so these come first: %s.",
            ", ".join(task.id for task in chosen),
        )
    return chosen
