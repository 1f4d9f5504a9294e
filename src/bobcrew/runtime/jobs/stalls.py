"""A line whose first job has no process, and will get none. Nobody should wait in it for ever."""

import time

from sqlalchemy.orm import Session

from bobcrew.runtime.errors import Refused
from bobcrew.runtime.jobs import hosts, records, routing
from bobcrew.runtime.jobs.records import Job, Result, Status
from bobcrew.runtime.store.database import Store

STALLED_SECONDS = 2.0
"""A job has no process for a moment after it is submitted or answered, and is not yet interrupted then."""


def stalled(store: Store, resource: str) -> Job | None:
    deadline, seen = 0.0, None
    while True:
        with store.read() as session:
            first = next(iter(records.in_line(session, resource)), None)
            if first is None or _is_tended(session, first, shared=store.is_shared):
                return None
        if first.id != seen:
            deadline, seen = time.monotonic() + STALLED_SECONDS * (not first.cancelling), first.id
        if time.monotonic() >= deadline:
            return first
        time.sleep(0.1)


def give_up_if_stalled(store: Store, job: Job) -> None:
    """For a job that waits for its turn."""
    first = stalled(store, job.resource) if job.resource else None
    if first and first.id != job.id:
        advice = records.next_step(first, Status.INTERRUPTED)
        refusal = Refused(f"Job {first.id} ({first.title}) was interrupted, and comes first. {advice}", holder=first.id)
        withdraw(store, job.id, str(refusal))
        raise refusal


def withdraw(store: Store, job_id: str, why: str) -> None:
    """A job that has not begun has nothing to resume, and would only hold up the line."""
    with store.write() as session:
        job = records.find(session, job_id)
        if not (job.runs or job.detached or job.finished):
            job.cancelling = True
            records.finish(session, job, Result(ok=False, report=why))


def _is_tended(session: Session, job: Job, *, shared: bool) -> bool:
    if records.status(session, job) is Status.RUNNING:
        return True
    return job.detached and (
        hosts.is_hosted(session, job.resource) or not routing.obstacle(session, job, shared=shared)
    )
