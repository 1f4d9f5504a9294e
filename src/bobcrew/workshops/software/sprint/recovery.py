"""An unfinished sprint, from outside its job: finding it, seeing how far it is, and readying it to go on."""

from typing import Any

from sqlalchemy.orm import Session

from bobcrew.runtime import decisions, leases, processes, reasons, spend
from bobcrew.runtime.errors import Refused
from bobcrew.runtime.home import Home, is_here
from bobcrew.runtime.jobs import records, routing
from bobcrew.runtime.jobs.notebook import noted, notes, orphans
from bobcrew.runtime.jobs.records import Job
from bobcrew.workshops.software import backlog
from bobcrew.workshops.software.plan import sprint_of
from bobcrew.workshops.software.repository import Repository
from bobcrew.workshops.software.roaming import clones
from bobcrew.workshops.software.sprint import budget
from bobcrew.workshops.software.sprint.history import SprintRow
from bobcrew.workshops.software.sprint.judging import PLACE, Start
from bobcrew.workshops.software.sprint.places import Places
from bobcrew.workshops.software.sprint.standing import STANDING, Standing

STARTED = "started"


def unfinished(session: Session, here: Repository) -> list[Job]:
    """The repository's sprints that have not ended, in turn. One may have begun before it had its remote."""
    key, sprints = here.key_in(session), (job for job in records.unfinished(session) if job.workshop == "software")
    return [job for job in sprints if job.resource == key or (_is_own(session, job) and _is_in(job, here))]


def _is_own(session: Session, job: Job) -> bool:
    origin = sprint_of(job).origin
    return is_here(session, origin.home if origin else job.home)


def _is_in(job: Job, here: Repository) -> bool:
    return sprint_of(job).site.root == here.root


def places_of(home: Home, job: Job) -> Places:
    return Places(home=home.path, root=clones.root_of(home, sprint_of(job)), job=job.id)


def standing_of(session: Session, job: Job) -> Standing | None:
    return noted(session, job.id, STANDING, Standing)


def progress(home: Home, job: Job) -> dict[str, Any]:
    """How far an unfinished sprint has come. Nothing is changed."""
    with home.store.read() as session:
        standing, state = standing_of(session, job), records.status(session, job)
        laid = notes(session, job.id, PLACE, Start)
    workspace, spent = places_of(home, job).workspace, spend.totals(home.store, job=job.id)
    worktrees = [key.removeprefix(PLACE) for key in laid] if job.roams else [path.name for path in workspace.glob("*")]
    tasks = standing.rows() if standing else []
    for row in tasks:
        if standing and row["id"] not in standing.outcomes:
            begun = any(name.split("-")[0] == row["id"] for name in worktrees)
            row.update(status=STARTED if begun else backlog.OPEN, reason=None)
    return {
        "id": job.id,
        "title": job.title,
        "status": state,
        "branch": standing.branch if standing else None,
        "tasks": tasks,
        "worktrees": str(workspace),
        "cost_usd": spend.dollars(spent),
        "cost": spend.describe(spent),
    }


def clear_stale_locks(home: Home, job: Job) -> int:
    """Clear the git locks of an interrupted sprint, unless commands of its still run. Returns how many do."""
    if not (job.roams or routing.is_own(home, job)):
        return 0
    # No process can take the job up while this transaction is open.
    with home.store.write() as session:
        if sprint_of(job).pairing and not leases.is_held(session, job.lease):
            # Nobody is there to use its agent or its preview.
            for orphan in orphans(session, job.id):
                processes.end(orphan)
        running = len(orphans(session, job.id))
        if not running and not leases.is_held(session, job.lease):
            places_of(home, job).clear_locks()
    return running


def set_budget(session: Session, job: Job, dollars: float) -> None:
    row = session.get(SprintRow, job.id)
    if row is None:
        raise Refused("This sprint has not begun, so it keeps the budget that it was given. Continue without --budget.")
    row.budget = dollars / (1 + row.raises)
    what = f"The sprint's budget is now ${dollars:g}."
    reasons.record(session, reasons.Kind.ANSWERED, what, "You named the amount.", job=job.id)
    decision = decisions.open_for(session, job.id)
    if decision and decision.key.startswith(f"{budget.QUESTION} sprint"):
        session.delete(decision)
