"""Whether a job wants a worker, and which workers may take it."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from bobcrew.runtime import decisions, leases
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs import hosts, records, roster
from bobcrew.runtime.jobs.records import Job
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


def due(session: Session, unfinished: Sequence[Job], patience: float) -> list[Job]:
    """Those that want a worker now. One that a live worker has claimed, or that was postponed, waits `patience`.

    Every worker asks twice a second, so the number of queries does not grow with the jobs.
    """
    jobs = [job for job in unfinished if job.detached]
    running = set(leases.held(session, records.JOB_LEASE)) if jobs else set()
    if not (jobs := [job for job in jobs if job.lease not in running]):
        return []
    asking, hosted = decisions.jobs_asking(session, [job.id for job in jobs]), hosts.hosted(session)
    firsts = {job.resource: job for job in reversed(records.lined_up(session, unfinished)) if job.resource}
    live = {None, *(worker.id for worker in roster.live(session))}
    return [
        job
        for job in jobs
        if hosted.get(job.resource or "", True)
        and not (job.dispatched and clock.now(session) - job.dispatched <= patience and job.worker in live)
        and (job.cancelling or not (job.paused or job.id in asking or firsts.get(job.resource or "", job) is not job))
    ]


def held_up(session: Session, job: Job, *, shared: bool) -> str:
    """Why a job that wants a worker will get none as things stand. Empty for any other job."""
    wants = job.detached and records.status(session, job).wants_a_process
    return obstacle(session, job, shared=shared) if wants else ""


def obstacle(session: Session, job: Job, *, shared: bool) -> str:
    """Why no running worker can take the job, in words. Empty if one can."""
    workers = ready = roster.ready(session)
    if hosts.is_hosted(session, job.resource):
        workers = [worker for worker in workers if hosts.is_host(session, job.resource, worker.id)] or workers
    if any(may_take(worker, job, shared=shared) for worker in workers):
        return ""
    if shared and not job.roams and (home := owner(job)):
        name = roster.name_of(session, home)
        if not any(worker.home == home for worker in ready):
            return f"It can run only on {name}, which has no worker. Start `bob worker` there."
        if not (workers := [worker for worker in workers if worker.home == home]):
            return f"It can run only on {name}, and another machine's `bob serve` is logged in to its server."
    if not workers:
        return NO_WORKER
    reasons = {f"{roster.name_of(session, worker.home)}: {worker.lacks[job.id].rstrip('.')}." for worker in workers}
    return f"No running worker can take it. {' '.join(sorted(reasons))}"
