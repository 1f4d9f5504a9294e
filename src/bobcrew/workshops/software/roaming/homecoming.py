"""Brings what workers did with a repository's sprints into the checkout that submitted them."""

import logging
from pathlib import Path

from sqlalchemy import exists, select

from bobcrew.runtime import leases
from bobcrew.runtime.errors import BobError
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs.notebook import noted
from bobcrew.runtime.jobs.records import Job, Note
from bobcrew.runtime.progress import Progress
from bobcrew.workshops.software import repository
from bobcrew.workshops.software.git import commit_of, git, is_ancestor, is_checked_out
from bobcrew.workshops.software.plan import sprint_of
from bobcrew.workshops.software.repository import Registration, Repository
from bobcrew.workshops.software.roaming import bundles, clones, mirror
from bobcrew.workshops.software.roaming.stays import WHERE, Where
from bobcrew.workshops.software.sprint.history import SprintRow
from bobcrew.workshops.software.sprint.places import Places
from bobcrew.workshops.software.sprint.standing import STANDING, Standing

WAIT_SECONDS = 60.0
BROUGHT = "brought"
"""The job's note that says where this last put the local branch."""
COLLECTED = "collected"
"""The job's note that says that the checkout has all of the ended sprint's work."""

log = logging.getLogger(__name__)


def collect(home: Home, here: Repository) -> None:
    """It asks the remote only about what a worker left undone, or a base that the checkout lacks.

    What fails is tried again the next time.
    """
    if not home.store.is_shared:
        return
    with home.store.write() as session:
        number, collected = (
            repository.register(session, here),
            exists().where(Note.job == Job.id, Note.key == COLLECTED),
        )
        theirs = select(Job.id).join(SprintRow).where(SprintRow.repository == number, Job.roams, ~collected)
        jobs = session.scalars(theirs.order_by(Job.created)).all()
    for job in jobs:
        try:
            with leases.hold(home.store, f"The work of sprint {job}", wait=WAIT_SECONDS):
                _collect(home, job, here.root)
        except BobError as error:
            log.warning("The work of sprint %s is not in %s yet. %s", job, here.root, error)


def collect_for(home: Home, job: Job) -> None:
    """From any folder, if the sprint's checkout is this home's."""
    with home.store.read() as session:
        sprint = session.get(SprintRow, job.id)
        row = session.get_one(Registration, sprint.repository) if sprint and job.roams else None
    if row and row.home == home.id and Path(row.root, ".git").exists():
        collect(home, Repository(Path(row.root)))


def readable(home: Home, job: Job, otherwise: Path) -> Path:
    """A repository of this home's that has the job's commits."""
    sprint = sprint_of(job)
    if sprint.origin is None:
        return otherwise
    mine = sprint.origin.home == home.id and (otherwise / ".git").exists()
    root = otherwise if mine else clones.opened(home, sprint)
    bundles.unpack(home.store, job.id, sprint.site.model_copy(update={"root": root}))
    return root


def _collect(home: Home, job_id: str, root: Path) -> None:
    with home.store.read() as session:
        job, where = session.get_one(Job, job_id), noted(session, job_id, WHERE, Where)
        standing, brought = noted(session, job_id, STANDING, Standing), noted(session, job_id, BROUGHT, str)
        cleared = noted(session, job_id, mirror.CLEARED, bool)
        if noted(session, job_id, COLLECTED, bool) or not (where and standing):
            return
    places, said = Places(home=home.path, root=root, job=job_id), list[str]()
    site = sprint_of(job).site.model_copy(update={"root": root})
    if job.finished and not cleared:
        mirror.delete(root, str(site.remote), job_id)
    if where.away:
        bundles.restore(home.store, job_id, site)
        # A sprint that is discarded, or has gone on since it last stopped, has no branch to show.
        if standing.branch and standing.branch_at == standing.head:
            brought = standing.head if _put_branch(root, standing.branch, standing.head, brought) else brought
        if job.finished:
            said = _end(home, job, places, standing, brought)
    with home.store.write() as session:
        if brought:
            session.merge(Note(job=job_id, key=BROUGHT, value=f'"{brought}"'))
        if job.finished:
            session.add(Note(job=job_id, key=COLLECTED, value="true"))
            session.add_all(Progress(job=job_id, text=line) for line in said)
            # A worker may yet land a change that is held.
            if not any(outcome.held for outcome in standing.outcomes.values()):
                bundles.discard(session, job_id)
    for line in said:
        log.info("%s", line)


def _put_branch(root: Path, name: str, head: str, brought: str | None) -> bool:
    """One that the user has changed or checked out is left."""
    ref = f"refs/heads/{name}"
    at = commit_of(root, ref)
    behind = at is not None and (at == brought or is_ancestor(root, at, head))
    if at != head and (at is None or (behind and not is_checked_out(root, ref))):
        git(root, "update-ref", ref, head, at or "")
    return commit_of(root, ref) == head


def _end(home: Home, job: Job, places: Places, standing: Standing, brought: str | None) -> list[str]:
    """Returns what to tell the user."""
    from bobcrew.workshops.software.skills import harvesting

    places.drop_refs(standing.done)
    if not (job.result and job.result.facts.get("branch")):
        if standing.head != standing.base:
            git(places.root, "update-ref", places.saved_ref("landed"), standing.head)
        return []
    by = f"Sprint {job.id}"
    said = [f"Skills: {line}" for line in harvesting.propose(home, places.root, standing.base, standing.head, by=by)]
    if brought != standing.head:
        git(places.root, "update-ref", ref := places.saved_ref("landed"), standing.head)
        said.append(f"Your {standing.branch} is changed or checked out, so the work of sprint {job.id} is at {ref}.")
    return said
