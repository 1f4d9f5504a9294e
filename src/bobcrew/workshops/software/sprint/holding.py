"""Keeps a sprint from paying again for a task whose change only waits for approval."""

import logging
from pathlib import Path

from sqlalchemy import select

from bobcrew.runtime.errors import Refused
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs import records
from bobcrew.runtime.jobs.context import notes
from bobcrew.workshops.software import backlog, repository
from bobcrew.workshops.software.plan import Site, Sprint, agent_for
from bobcrew.workshops.software.sprint import approvals
from bobcrew.workshops.software.sprint.standing import STANDING, Standing
from bobcrew.workshops.waiting import Kind, Wait

log = logging.getLogger(__name__)


def waits(home: Home) -> list[Wait]:
    """The changes of every repository that wait for `bob approve`."""
    with home.store.read() as session:
        return [
            Wait(
                id=held.task,
                kind=Kind.APPROVAL,
                text=" ".join([f"{session.get_one(backlog.Task, (row.id, held.task)).title}.", *held.concerns[:5]]),
                place=row.root,
                command=f"bob approve {held.task}",
            )
            for row in session.scalars(select(repository.Registration)).all()
            for held in approvals.waiting(session, row.id)
            if held.status == approvals.WAITING and Path(row.root).exists()
        ]


def without_held(home: Home, sprint: Sprint) -> Sprint:
    """A task that has been edited since, or that goes to another agent, is a new try and stays in."""
    held = []
    with home.store.write() as session:
        for approval in approvals.waiting(
            session, repository.register(session, repository.Repository(sprint.site.root))
        ):
            then = Site.model_validate(records.find(session, approval.job).plan["body"]["site"])
            tried = notes(session, approval.job, STANDING, Standing)[STANDING].tasks
            same = any(
                task.id == approval.task and task in tried and agent_for(then, task) == agent_for(sprint.site, task)
                for task in sprint.tasks
            )
            held += [approval.task] * (same and approval.status == approvals.WAITING)
    if not held:
        return sprint
    left_out = set(held)
    for _ in sprint.tasks:
        left_out |= {task.id for task in sprint.tasks if not left_out.isdisjoint(task.after)}
    tasks = tuple(task for task in sprint.tasks if task.id not in left_out)
    why = f"Waiting for approval: {', '.join(held)}. See `bob approve --show`, then approve or --reject it."
    if not tasks:
        raise Refused(why, approvals=held)
    log.info("%s This sprint leaves out %s.", why, ", ".join(sorted(left_out)))
    return sprint.model_copy(update={"tasks": tasks})
