"""A user's changes to tasks that are in the backlog."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy.orm import Session

from bobcrew.runtime.errors import BadInput, Busy
from bobcrew.runtime.jobs import records
from bobcrew.workshops.software import backlog, ordering
from bobcrew.workshops.software.backlog import DONE, OPEN, REMOVED, Task
from bobcrew.workshops.software.repository import Repository


@dataclass(frozen=True, kw_only=True)
class Change:
    """None, False and empty each leave that part of the task as it is."""

    title: str | None = None
    details: str | None = None
    milestone: str | None = None
    project: str | None = None
    agent: str | None = None
    """Empty for the sprint's own."""
    clear_after: bool = False
    after: Sequence[str] = ()
    """Added, once those of `clear_after` and `not_after` are gone."""
    not_after: Sequence[str] = ()
    status: str | None = None


def edit(session: Session, repository: int, task: Task, change: Change) -> None:
    if change.title is not None:
        task.title = backlog.tidy_title(change.title)
    if change.details is not None:
        task.details = change.details
    if change.milestone is not None:
        task.milestone = change.milestone.strip()
    if change.project is not None:
        task.project = change.project
    if change.agent is not None:
        task.agent = change.agent or None
    dropped = {name.strip().lower() for name in change.not_after}
    if strangers := sorted(dropped.difference(task.after)):
        raise BadInput(f"{task.id} does not come after {', '.join(strangers)}. See `bob backlog show {task.id}`.")
    if change.status == OPEN:
        # What it came after may have been removed since it ended, and it would wait for that for ever.
        dropped |= {other.id for other in backlog.tasks(session, repository) if other.status == REMOVED}
        task.status, task.reason, task.commit, task.branch = OPEN, None, None, None
    elif change.status == DONE:
        task.status, task.reason, task.commit, task.branch = DONE, None, None, None
    kept = [] if change.clear_after else [name for name in task.after if name not in dropped]
    task.after = list(dict.fromkeys([*kept, *(backlog.find(session, repository, name).id for name in change.after)]))
    backlog.refuse_cycles(session, repository)


def move(tasks: Sequence[Task], moving: Sequence[Task], beside: Sequence[Task], *, behind: bool) -> None:
    """Put `moving` ahead of, or behind, all those `beside`, or else at that end of `tasks`.

    The tasks trade positions among themselves, so other projects keep theirs.
    """
    ids = list(dict.fromkeys(task.id for task in moving))
    if both := set(ids) & {task.id for task in beside}:
        raise BadInput(f"{min(both)} cannot move to its own side. Name another place.")
    order = ordering.moved([task.id for task in tasks], ids, {task.id for task in beside}, behind=behind)
    by_id = {task.id: task for task in tasks}
    for name, position in zip(order, sorted(task.position for task in tasks), strict=True):
        by_id[name].position = position


def milestone_named(tasks: Sequence[Task], name: str) -> list[Task]:
    """Its unfinished tasks, which are what gives a milestone its place; all of them if it has none."""
    found = [task for task in tasks if task.milestone == name] or [
        task for task in tasks if backlog.folded(task.milestone) == backlog.folded(name)
    ]
    if not found:
        known = ", ".join(dict.fromkeys(f"'{task.milestone}'" for task in tasks)) or "none yet"
        raise BadInput(f"There is no milestone '{name}'. The milestones are: {known}.")
    return [task for task in found if task.status != DONE] or found


def refuse_if_held(session: Session, repository: Repository, task: Task) -> None:
    """A sprint works from its own copy of a task and records the outcome on this one, which would bury a change."""
    for job in records.unfinished(session):
        if job.workshop == "software" and task.id in _held(session, job, repository, task.repository):
            advice = records.next_step(job, records.status(session, job))
            raise Busy(f"{task.id} is part of the unfinished sprint {job.id}, so I left it as it is. {advice}")


def held(session: Session, repository: Repository, number: int) -> set[str]:
    """The ids that `refuse_if_held` would refuse."""
    jobs = (job for job in records.unfinished(session) if job.workshop == "software")
    return {task for job in jobs for task in _held(session, job, repository, number)}


def _held(session: Session, job: records.Job, repository: Repository, number: int) -> list[str]:
    """Read as plain JSON, from the fields that every release stores, so that no sprint code has to load."""
    if begun := session.get(records.Note, (job.id, "standing")):
        standing = json.loads(begun.value)
        return [task["id"] for task in standing["tasks"]] if standing["repository"] == number else []
    settled = session.get(records.Note, (job.id, "sprint"))
    sprint = json.loads(settled.value) if settled else job.plan["body"]
    # Tasks planned from a goal get their backlog ids only when the sprint begins.
    ours = sprint.get("from_backlog") and _same(Path(sprint["site"]["root"]), repository)
    return [task["id"] for task in sprint["tasks"]] if ours else []


def _same(root: Path, repository: Repository) -> bool:
    return root == repository.root or ((root / ".git").exists() and Repository(root).git_dir == repository.git_dir)
