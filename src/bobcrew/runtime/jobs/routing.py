"""Whether a job wants a worker, and which workers may take it."""

from sqlalchemy.orm import Session

from bobcrew.runtime import leases
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs import hosts, records, roster
from bobcrew.runtime.jobs.records import Job, Status
from bobcrew.runtime.jobs.roster import Worker
from bobcrew.runtime.store import clock

NO_WORKER = "No worker is running. Start one with `bob worker`."


def owner(job: Job) -> str | None:
    """A job from before homes had ids belongs to the first that takes it up."""
    return job.home or job.carrier


def is_own(home: Home, job: Job) -> bool:
    return not home.store.is_shared or owner(job) in (None, home.id)


def may_take(worker: Worker, job: Job, *, shared: bool) -> bool:
    """A worker that has not yet looked at a roaming job counts as able."""
    return not worker.lacks.get(job.id) and (job.roams or not shared or owner(job) in (None, worker.home))


def has_worker(session: Session, job: Job) -> bool:
    """Whether a worker is carrying it, or is about to."""
    return bool(job.worker and (job.dispatched or leases.is_held(session, job.lease)))


def is_due(session: Session, job: Job, patience: float) -> bool:
    """Whether it wants a worker now. One that a live worker has claimed, or that was postponed, waits `patience`."""
    if not job.detached or hosts.is_hosted_elsewhere(session, job.resource):
        return False
    fresh = job.dispatched and clock.now(session) - job.dispatched <= patience
    if fresh and (job.worker is None or leases.is_held(session, roster.WORKER_LEASE + job.worker)):
        return False
    return (
        not leases.is_held(session, job.lease)
        and records.status(session, job) in (Status.QUEUED, Status.INTERRUPTED)
        and (job.cancelling or records.ahead_of(session, job) is None)
    )


def held_up(session: Session, job: Job, *, shared: bool) -> str:
    """Why a job that wants a worker will get none as things stand. Empty for any other job."""
    wants = job.detached and records.status(session, job) in (Status.QUEUED, Status.INTERRUPTED)
    return obstacle(session, job, shared=shared) if wants else ""


def obstacle(session: Session, job: Job, *, shared: bool) -> str:
    """Why no running worker can take the job, in words. Empty if one can."""
    workers = [worker for worker in roster.live(session) if not worker.draining]
    if hosts.is_hosted(session, job.resource):
        workers = [worker for worker in workers if hosts.is_host(session, job.resource, worker.id)] or workers
    if any(may_take(worker, job, shared=shared) for worker in workers):
        return ""
    if shared and not job.roams and (home := owner(job)):
        name = roster.name_of(session, home)
        if not any(worker.home == home for worker in roster.live(session) if not worker.draining):
            return f"It can run only on {name}, which has no worker. Start `bob worker` there."
        if not (workers := [worker for worker in workers if worker.home == home]):
            return f"It can run only on {name}, and another machine's `bob serve` is logged in to its server."
    if not workers:
        return NO_WORKER
    reasons = {f"{roster.name_of(session, worker.home)}: {worker.lacks[job.id].rstrip('.')}." for worker in workers}
    return f"No running worker can take it. {' '.join(sorted(reasons))}"
