"""The sprint that lands a change which was approved after its own sprint had ended."""

from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs.records import Job
from bobcrew.workshops.software import backlog, bases, continuing, upkeep
from bobcrew.workshops.software.plan import Sprint, sprint_of
from bobcrew.workshops.software.repository import Repository
from bobcrew.workshops.software.sprint import recovery
from bobcrew.workshops.software.sprint.approvals import Approval


def to(home: Home, ended: Job, approval: Approval) -> Sprint:
    """The approved task and those that waited only for it, on top of all that its sprint has come to."""
    before = sprint_of(ended)
    if before.site.remote:
        upkeep.try_sync(home, Repository(before.site.root))
    with home.store.read() as session:
        standing = recovery.standing_of(session, ended)
        rows = {task.id: task for task in backlog.tasks(session, approval.repository)}
    assert standing is not None
    taken = {approval.task}
    for _ in standing.tasks:
        taken |= {
            task.id
            for task in standing.tasks
            if rows[task.id].status == backlog.BLOCKED
            and not standing.outcome_of(task).held
            and not taken.isdisjoint(task.after)
            and all(earlier in taken or rows[earlier].status == backlog.DONE for earlier in task.after)
        }
    site = bases.refreshed(before.site.model_copy(update={"new": False}))
    branches = continuing.branches_of(home, approval.repository, (task.id for task in standing.tasks))
    site, carried = continuing.on_top(home, site, approval.repository, branches)
    changes = {
        "site": site,
        "tasks": (
            *continuing.planned(home, approval.repository, carried),
            *(t for t in standing.tasks if t.id in taken),
        ),
        "carried": carried,
        "from_backlog": True,
        "later": False,
    }
    return before.model_copy(update=changes)
