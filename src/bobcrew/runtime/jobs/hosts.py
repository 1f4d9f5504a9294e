"""A host is the one process that can work on a resource, as it holds a login that exists only once.

Other processes hand their jobs there over to it. A host announces itself and then looks for a job's lease on the
resource, and a job takes that lease and then looks for a host, so at least one of them sees the other.
"""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager

from sqlalchemy.orm import Session

from bobcrew.runtime import leases, processes, progress
from bobcrew.runtime.errors import Busy
from bobcrew.runtime.jobs import records, roster
from bobcrew.runtime.jobs.records import Status
from bobcrew.runtime.progress import Progress
from bobcrew.runtime.store import clock
from bobcrew.runtime.store.database import Store

HOST_LEASE = "host of "
FOLLOW_SECONDS = 0.1


class Hosted(Busy):
    """Another process is the host of the job's resource."""


def hold(store: Store, resource: str) -> AbstractContextManager[leases.Lease]:
    """Be the host for the block. Raises Busy if there is one."""
    return leases.hold(store, HOST_LEASE + resource)


def is_hosted(session: Session, resource: str | None) -> bool:
    return resource is not None and leases.is_held(session, HOST_LEASE + resource)


def hosted(session: Session) -> dict[str, bool]:
    """Each resource that has a host, and whether that is this process."""
    names = leases.held(session, HOST_LEASE)
    return {name.removeprefix(HOST_LEASE): not is_held_elsewhere(session, name) for name in names}


def is_host(session: Session, resource: str | None, worker: str) -> bool:
    host, own = (
        session.get(leases.LeaseRow, name) for name in (f"{HOST_LEASE}{resource}", roster.WORKER_LEASE + worker)
    )
    return host is not None and own is not None and host.holder == own.holder


def is_hosted_elsewhere(session: Session, resource: str | None) -> bool:
    return resource is not None and is_held_elsewhere(session, HOST_LEASE + resource)


def is_held_elsewhere(session: Session, resource: str) -> bool:
    row = session.get(leases.LeaseRow, resource)
    return row is not None and row.is_live(clock.now(session)) and row.holder != processes.identity()


def follow(store: Store, job_id: str, show: Callable[[Progress], None]) -> bool:
    """Have the host carry a job, and show its progress. False if there is no host, or it went before the job rested."""
    seen = max((event.id for event in progress.since(store, job_id)), default=0)
    with store.write() as session:
        job = records.find(session, job_id)
        if job.finished or not is_hosted(session, job.resource):
            return False
        detached, job.detached, job.dispatched = job.detached, True, None
    try:
        show(Progress(text="`bob serve` is logged in there, so it does the work."))
        rested = _watch(store, job_id, seen, show)
    except KeyboardInterrupt:
        show(Progress(text=f"The job goes on in `bob serve`. End it with `bob jobs cancel {job_id}`."))
        raise
    with store.write() as session:
        records.find(session, job_id).detached = detached
    return rested


def _watch(store: Store, job_id: str, seen: int, show: Callable[[Progress], None]) -> bool:
    told = ""
    while True:
        with store.read() as session:
            job = records.find(session, job_id)
            state = records.status(session, job)
            carried = is_hosted(session, job.resource) or leases.is_held(session, job.lease)
            waiting = "" if job.finished or job.cancelling else records.waiting_for(session, job)
        for event in progress.since(store, job_id, seen):
            show(event)
            seen = event.id
        if job.finished or state in (Status.WAITING, Status.PAUSED):
            return True
        if not carried:
            show(Progress(text="`bob serve` has stopped, so the job goes on here."))
            return False
        if waiting and waiting != told:
            show(Progress(text=waiting))
        told = waiting
        time.sleep(FOLLOW_SECONDS)
