"""A repository's tasks."""

from collections.abc import Sequence
from contextlib import suppress

from sqlalchemy import ForeignKey, select
from sqlalchemy.orm import Mapped, Session, mapped_column

from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.store.tables import Key, Now, Table

MAX_TITLE_CHARACTERS = 500
OPEN, DONE, FAILED, BLOCKED, REMOVED = "todo", "done", "failed", "blocked", "removed"


class Task(Table):
    __tablename__ = "tasks"

    repository: Mapped[int] = mapped_column(ForeignKey("repositories.id"), primary_key=True)
    id: Mapped[Key]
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
    created: Mapped[Now]


def tasks(session: Session, repository: int) -> list[Task]:
    """Every task ever added, in order. Removed ones stay, so that no id is used twice."""
    return list(session.scalars(select(Task).where(Task.repository == repository).order_by(Task.position)))


def find(session: Session, repository: int, task_id: str) -> Task:
    task = session.get(Task, (repository, task_id.strip().lower()))
    if task is None or task.status == REMOVED:
        raise BadInput(f"There is no task '{task_id}' in this backlog. `bob backlog list` shows the ids.")
    return task


def add(
    session: Session, repository: int, title: str, *, details: str = "", after: Sequence[str] = (), milestone: str = ""
) -> Task:
    title = " ".join(title.split())
    if not 0 < len(title) <= MAX_TITLE_CHARACTERS:
        raise BadInput(f"A task's title has 1 to {MAX_TITLE_CHARACTERS} characters. Put the rest in --details.")
    number = len(tasks(session, repository)) + 1
    task = Task(
        repository=repository,
        id=f"t{number}",
        position=number,
        milestone=milestone.strip(),
        title=title,
        details=details,
        after=list(dict.fromkeys(find(session, repository, earlier).id for earlier in after)),
    )
    session.add(task)
    session.flush()
    return task


def remove(session: Session, repository: int, task_id: str) -> Task:
    task = find(session, repository, task_id)
    if waiting := [other.id for other in _open(session, repository) if task.id in other.after]:
        raise BadInput(f"Other tasks come after {task.id}: {', '.join(waiting)}. Remove those first.")
    task.status = REMOVED
    return task


def retire(session: Session, repository: int, ids: Sequence[str], goal: str) -> None:
    """Remove what earlier sprints left of a goal that is planned afresh, except tasks that others wait for."""
    for task in reversed(_open(session, repository)):
        if task.id in ids or (task.milestone == goal and task.status != OPEN):
            with suppress(BadInput):
                remove(session, repository, task.id)


def first_milestone(session: Session, repository: int) -> list[Task]:
    """The unfinished tasks of the first milestone that has any."""
    unfinished = _open(session, repository)
    return [task for task in unfinished if task.milestone == unfinished[0].milestone]


def _open(session: Session, repository: int) -> list[Task]:
    return [task for task in tasks(session, repository) if task.status not in (DONE, REMOVED)]
