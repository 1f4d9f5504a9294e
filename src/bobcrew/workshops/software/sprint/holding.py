"""Keeps a sprint from paying again for a task whose change only waits for approval."""

import logging
from collections.abc import Collection

from sqlalchemy.orm import Session

from bobcrew.runtime import reasons
from bobcrew.runtime.errors import Refused
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs import records
from bobcrew.runtime.jobs.notebook import notes
from bobcrew.workshops.software import backlog, bases, delivery, ordering, planning, projects, repository
from bobcrew.workshops.software.plan import Sprint, agent_for, sprint_of
from bobcrew.workshops.software.sprint import approvals
from bobcrew.workshops.software.sprint.standing import STANDING, Standing

log = logging.getLogger(__name__)


def without_held(home: Home, sprint: Sprint, *, any_project: bool = False) -> Sprint:
    """Where that leaves nothing, the next milestone that needs none of them: of its project, or of `any_project`."""
    held: list[str] = []
    while found := _held_in(home, sprint):
        held += found
        left_out = set(held)
        for _ in sprint.tasks:
            left_out |= {task.id for task in sprint.tasks if not left_out.isdisjoint(task.after)}
        why = f"Waiting for approval: {', '.join(held)}. See `bob approve --show`, then approve or --reject it."
        if tasks := tuple(task for task in sprint.tasks if task.id not in left_out):
            sprint = sprint.model_copy(update={"tasks": tasks})
        elif later := _later(home, sprint, held, any_project=any_project):
            sprint = later
        else:
            raise Refused(why, approvals=held)
        what = f"This sprint leaves out {', '.join(sorted(left_out))}."
        log.info("%s %s", why, what)
        with home.store.write() as session:
            reasons.record(session, reasons.Kind.ACTED, what, why, place=sprint.site.root)
    return sprint


def next_free(session: Session, number: int, project: str, held: Collection[str]) -> list[backlog.Task]:
    """The project's first milestone, or part of one, that needs none of the `held` tasks."""
    left = backlog.unfinished(session, number)
    own = [task for task in left if task.project == project and task.id not in held]
    return ordering.runnable(own, {task.id for task in left})


def _later(home: Home, sprint: Sprint, held: Collection[str], *, any_project: bool) -> Sprint | None:
    site = sprint.site
    with home.store.write() as session:
        number = repository.register(session, repository.Repository(site.root))
        active = [one.name for one in projects.listed(session, number, site.root) if one.status == projects.ACTIVE]
        names = [sprint.project, *active] if any_project else [sprint.project]
        tasks = next(filter(None, (next_free(session, number, name, held) for name in names)), None)
    if tasks is None:
        return None
    # The held tasks may have been going to build on an earlier sprint's branch, which these do not need.
    site = site.model_copy(update={"extends": False, "remote": delivery.remote_of(site.root, site.config)})
    _, intent = planning.project_of(home, site, tasks[0].project)
    return planning.of_tasks(home, bases.on_default(site), number, tasks).model_copy(update={"intent": intent})


def _held_in(home: Home, sprint: Sprint) -> list[str]:
    """A task that has been edited since, or that goes to another agent, is a new try and is not held."""
    held = []
    with home.store.write() as session:
        for approval in approvals.waiting(
            session, repository.register(session, repository.Repository(sprint.site.root))
        ):
            before = sprint_of(records.find(session, approval.job))
            # The agent that the user paired with says nothing of which one sprints are to use.
            then = sprint.site if before.pairing and not sprint.site.agent_given else before.site
            tried = notes(session, approval.job, STANDING, Standing)[STANDING].tasks
            same = any(
                task.id == approval.task and task in tried and agent_for(then, task) == agent_for(sprint.site, task)
                for task in sprint.tasks
            )
            held += [approval.task] * (same and approval.status == approvals.WAITING)
    return held
