"""What a milestone is likely to cost, going by what earlier sprints did."""

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from bobcrew.runtime import spend
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs.records import Job
from bobcrew.workshops.software.backlog import BLOCKED
from bobcrew.workshops.software.sprint.history import SprintRow

SPRINTS_READ = 20


def dollars(home: Home, repository_number: int, project: str, task_count: int) -> float | None:
    """By the mean cost of a task in the project's latest sprints, or else in any. None if no sprint had a price."""
    own = (SprintRow.repository == repository_number, SprintRow.project == project)
    with home.store.read() as session:
        each = _per_task(session, *own) or _per_task(session)
    return None if each is None else round(each * task_count, 6)


def _per_task(session: Session, *which: ColumnElement[bool]) -> float | None:
    ended = select(Job).join(SprintRow).where(Job.finished.is_not(None), *which)
    cost, count = 0.0, 0
    for job in session.scalars(ended.order_by(Job.finished.desc()).limit(SPRINTS_READ)):
        spent, tasks = spend.amount(session, [job.id]), job.result.facts.get("tasks", ()) if job.result else ()
        # A blocked task that saved no work never had an agent.
        tried = sum(task["status"] != BLOCKED or bool(task.get("saved")) for task in tasks)
        # Agent time with no price is not free, so such a sprint would only drag the mean down.
        if tried and spent.usd and not spent.seconds:
            cost, count = cost + spent.usd, count + tried
    return cost / count if count else None
