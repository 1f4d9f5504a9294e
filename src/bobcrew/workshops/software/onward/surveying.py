"""Reads all that the next step depends on, from the folder, git and the store. It asks no remote, except for a
base that a worker has built on and the checkout lacks.

Questions that events have overtaken are withdrawn on the way.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlalchemy.orm import Session

from bobcrew.runtime import questions
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs import records
from bobcrew.runtime.jobs.records import Job
from bobcrew.workshops.software import backlog, projects, repairing, repository, state
from bobcrew.workshops.software.backlog import Task
from bobcrew.workshops.software.discovery import direction
from bobcrew.workshops.software.discovery import records as discoveries
from bobcrew.workshops.software.founding import choosing, wishes
from bobcrew.workshops.software.onward import merging, milestones
from bobcrew.workshops.software.onward.routing import Situation
from bobcrew.workshops.software.repository import Repository
from bobcrew.workshops.software.roaming import homecoming
from bobcrew.workshops.software.sprint import approvals, recovery


@dataclass(frozen=True, kw_only=True)
class Survey:
    number: int
    """The repository's id."""
    line: Sequence[Job]
    """Its unfinished sprints, in turn."""
    detail: str
    tasks: Sequence[Task]
    """The unfinished ones, of every project."""
    resting: Sequence[str]
    """The paused and completed projects that have some of those."""
    situation: Situation


def live_jobs(home: Home, here: Repository) -> list[Job]:
    homecoming.collect(home, here)
    with home.store.read() as session:
        return recovery.unfinished(session, here)


def survey(home: Home, here: Repository, line: Sequence[Job], project: str | None = None) -> Survey:
    # An unfinished sprint comes first, whichever project was named.
    found, project = state.detect(here.root), None if line else project
    with home.store.write() as session:
        number = repository.register(session, here)
        held = tuple(approval.task for approval in approvals.waiting(session, number))
        everything, left = backlog.kept(session, number), backlog.unfinished(session, number)
        active = _active(session, here, number, project)
        sprint = records.status(session, line[0]) if line else None
        discovered = discoveries.latest(session, number)
        wished = bool(wishes.waiting(session, here.root, min(active) if project else None))
        milestones.withdraw_overtaken(session, here.root, number)
        choosing.withdraw_overtaken(session, here.root, [task for task in left if task.project in active])
        undirected = questions.waiting(session, here.root, topic=direction.TOPIC)
    if found.next != state.REPAIR_CONFIG:
        repairing.withdraw(home, here.root)
    situation = Situation(
        state=found.state,
        damaged=found.next == state.REPAIR_CONFIG,
        held=held,
        unmerged=() if line else merging.unmerged(home, here, number),
        free_tasks=sum(task.project in active for task in _free(left, held)),
        built=any(task.commit for task in everything),
        sprint=sprint,
        discovered=discovered is not None,
        undirected=bool(undirected),
        wished=wished,
    )
    resting = sorted({task.project for task in left} - active) if project is None else []
    return Survey(number=number, line=line, detail=found.detail, tasks=left, resting=resting, situation=situation)


def _active(session: Session, here: Repository, number: int, project: str | None) -> set[str]:
    if project is None:
        return {found.name for found in projects.listed(session, number, here.root) if found.status == projects.ACTIVE}
    chosen = projects.select(session, number, project, here.root)
    projects.refuse_unless_active(chosen)
    return {chosen.name}


def _free(tasks: Sequence[Task], held: Collection[str]) -> list[Task]:
    stuck = set(held)
    while more := {task.id for task in tasks if not stuck.isdisjoint(task.after)} - stuck:
        stuck |= more
    return [task for task in tasks if task.id not in stuck]
