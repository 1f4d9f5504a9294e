"""What became of tasks in earlier sprints. The backlog forgets it when a task is reopened."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from bobcrew.runtime.jobs.records import Job, Note
from bobcrew.workshops.software import backlog
from bobcrew.workshops.software.pairing.recommending import Recommendation, recommend
from bobcrew.workshops.software.plan import Sprint
from bobcrew.workshops.software.repository import Repository, register
from bobcrew.workshops.software.sprint import approvals
from bobcrew.workshops.software.sprint.history import SprintRow
from bobcrew.workshops.software.sprint.standing import STANDING, Outcome


@dataclass(frozen=True)
class Try:
    job: str
    task: str
    outcome: Outcome


def tries(session: Session, repository: int, containing: str) -> list[Try]:
    """Oldest first, from the sprints whose record has `containing` as a key or a value."""
    records = (
        select(Note.job, Note.value)
        .join(SprintRow, SprintRow.job == Note.job)
        .join(Job, Job.id == Note.job)
        .where(SprintRow.repository == repository, Note.key == STANDING)
        .where(Note.value.contains(json.dumps(containing), autoescape=True))
        .order_by(Job.created)
    )
    return [
        Try(job, task, Outcome.model_validate(outcome))
        for job, standing in session.execute(records)
        for task, outcome in json.loads(standing).get("outcomes", {}).items()
    ]


def tries_at(session: Session, repository: int, task: str) -> list[Try]:
    return [tried for tried in tries(session, repository, task) if tried.task == task]


def recommendations(session: Session, tasks: Sequence[backlog.Task]) -> dict[str, Recommendation]:
    """For those of one repository's `tasks` that are still to do, by id."""
    tasks = [task for task in tasks if task.status not in (backlog.DONE, backlog.REMOVED)]
    earlier = tries(session, tasks[0].repository, backlog.FAILED) if tasks else []
    failed = {tried.task for tried in earlier if tried.outcome.status == backlog.FAILED}
    return {
        task.id: recommend(task.title, task.details, failed_before=task.id in failed or task.status == backlog.FAILED)
        for task in tasks
    }


def for_pairing(session: Session, sprint: Sprint) -> list[str]:
    """A note on each task of a sprint for which pairing is recommended."""
    if sprint.pairing or sprint.site.new:
        return []
    advice = {task.id: recommend(task.title, task.details, failed_before=False) for task in sprint.tasks}
    if sprint.from_backlog:
        number = register(session, Repository(sprint.site.root))
        # A change that the user has approved lands without an agent.
        approved = {held.task for held in approvals.waiting(session, number) if held.status == approvals.APPROVED}
        rows = [task for task in backlog.tasks(session, number) if task.id in advice.keys() - approved]
        advice = recommendations(session, rows)
    return [
        f'Pairing (`bob pair`) is recommended for "{task.title}". {advice[task.id].reason} The sprint tries it anyway.'
        for task in sprint.tasks
        if task.id in advice and advice[task.id].mode == "pair"
    ]
