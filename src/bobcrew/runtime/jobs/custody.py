"""Taking a job up: its leases, its turn, and the end of whatever a dead process left running."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace

from sqlalchemy.orm import Session

from bobcrew.runtime import leases
from bobcrew.runtime.errors import Busy
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs import hosts, records, roster, routing
from bobcrew.runtime.jobs.context import Context

HANDOVER_SECONDS = 5.0
"""The job ahead is recorded as ended a moment before its process lets the resource go."""


@contextmanager
def taken_up(
    home: Home,
    job_id: str,
    closing: threading.Event | None = None,
    waiting: Callable[[str], None] | None = None,
    *,
    worker: str | None = None,
) -> Iterator[Context]:
    """With `waiting`, wait for the jobs ahead and tell it of each. Raises Busy if another process has the job.

    That is `Hosted` if it is the host of the job's resource.
    """
    store = home.store
    with store.read() as session:
        job = records.find(session, job_id)
        if not (job.roams or job.finished or routing.is_own(home, job)):
            name = roster.name_of(session, routing.owner(job) or "")
            raise Busy(f"Job {job_id} needs the files of {name}, and can run only there.")
    with ExitStack() as stack:
        held = [stack.enter_context(leases.hold(store, job.lease, job=job_id))]
        if job.resource and _has_turn(home, job_id, waiting):
            held.append(stack.enter_context(leases.hold(store, job.resource, job=job_id, wait=HANDOVER_SECONDS)))
        with store.write() as session:
            job = records.find(session, job_id)
            _refuse_if_hosted(session, job)
            before, job.dispatched, job.carrier = job.carrier or job.home, None, home.id
            job.worker = worker
            roster.introduce(session, home)
        moved = store.is_shared and before not in (None, home.id)
        approved = replace(home, settings=home.settings.restored(job.settings))
        context = Context(home=approved, job=job, leases=held, closing=closing or threading.Event(), moved=moved)
        context.end_orphans()
        yield context


def _has_turn(home: Home, job_id: str, waiting: Callable[[str], None] | None) -> bool:
    """False for a job that is being ended before its turn has come, or that stands aside."""
    told = None
    while True:
        with home.store.read() as session:
            job = records.find(session, job_id)
            _refuse_if_hosted(session, job)
            if not records.lined_up(session, [job]):
                return False
            ahead = "" if job.finished else records.waiting_for(session, job)
        if not ahead or job.cancelling or waiting is None:
            return not ahead and job.finished is None
        if ahead != told:
            waiting(told := ahead)
        time.sleep(0.3)


def _refuse_if_hosted(session: Session, job: records.Job) -> None:
    if job.finished is None and hosts.is_hosted_elsewhere(session, job.resource):
        raise hosts.Hosted(f"`bob serve` carries job {job.id}. Follow it with `bob jobs show {job.id}`.")
