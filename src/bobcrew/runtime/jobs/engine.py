"""Runs jobs on DBOS queues.

No workflow is ever recovered. Each launch has a fresh executor id, and an unfinished job gets a fresh workflow
that reads our tables, so neither a crash nor an upgrade can strand one.
"""

import logging
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace

from dbos import DBOS, DBOSPortableJSONSerializer, SetWorkflowID, WorkflowHandle

from bobcrew.runtime import crashes, leases, processes, progress
from bobcrew.runtime.errors import BobError, Busy
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs import records
from bobcrew.runtime.jobs.context import Context, Suspended
from bobcrew.runtime.jobs.records import Job, Result, Status
from bobcrew.runtime.jobs.workers import WORKER_LEASE
from bobcrew.runtime.store.database import StoreFailed

WORKER_QUEUE = "jobs"
_FOREGROUND = "foreground "
"""Starts the name of one launch's queue, which ends with its owner's identity."""
JOBS_PER_WORKER = 8
REDISPATCH_SECONDS = 30.0
"""A queued workflow that has not taken its job up by then may have died with the worker that dequeued it."""

Advance = Callable[[Context], Result | None]
"""Does a job's next repeatable thing, and returns its result once there is one."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Launch:
    home: Home
    advance: Advance
    closing: threading.Event = field(default_factory=threading.Event)
    carrying: set[str] = field(default_factory=set)
    own: Context | None = None
    """The job of a foreground command."""


_launches: list[_Launch] = []
"""The one launch of this process, if any. A workflow's arguments are JSON, so it finds the rest here."""


def run_here(home: Home, job_id: str, advance: Advance, show: Callable[[progress.Progress], None]) -> None:
    """Carry one job in this process until it ends or needs an answer. Ctrl-C leaves it ready to be resumed."""
    launch, queue = _Launch(home, advance), f"{_FOREGROUND}{uuid.uuid4().hex} {processes.identity()}"
    seen = max((event.id for event in progress.since(home.store, job_id)), default=0)
    # The job is taken up ahead of the slow launch, so that other commands see it running at once.
    with _taken_up(launch, job_id) as context, _launched(replace(launch, own=context), queue):
        for left in DBOS.list_queues():
            if left.name.startswith(_FOREGROUND) and not processes.may_live(left.name.split(" ", 2)[2]):
                DBOS.delete_queue(left.name)
        DBOS.register_queue(queue, polling_interval_sec=0.05)
        handle, ended = _dispatch(home, job_id, queue), False
        while not ended:
            time.sleep(0.05)
            ended = handle.get_status().status not in ("ENQUEUED", "PENDING")
            for event in progress.since(home.store, job_id, seen):
                show(event)
                seen = event.id
        if trouble := handle.get_result():
            raise BobError(trouble)


def work(home: Home, advance: Advance) -> None:
    """Carry detached jobs, new and interrupted alike, until this process is interrupted."""
    with leases.hold(home.store, f"{WORKER_LEASE}{uuid.uuid4().hex}"), _launched(_Launch(home, advance), WORKER_QUEUE):
        DBOS.register_queue(WORKER_QUEUE, worker_concurrency=JOBS_PER_WORKER, polling_interval_sec=0.2)
        log.info("The worker is ready.")
        while True:
            try:
                for job in _due(home):
                    log.info("Taking up job %s: %s", job.id, job.title)
                    _dispatch(home, job.id, WORKER_QUEUE)
            except StoreFailed as error:
                log.warning("%s", error)
            time.sleep(0.5)


def _due(home: Home) -> list[Job]:
    with home.store.read() as session:
        return [
            job
            for job in records.unfinished(session)
            if job.detached
            and records.status(session, job) in (Status.QUEUED, Status.INTERRUPTED)
            and time.time() - (job.dispatched or 0) > REDISPATCH_SECONDS
        ]


def _dispatch(home: Home, job_id: str, queue: str) -> WorkflowHandle[str]:
    with home.store.write() as session:
        job = records.find(session, job_id)
        job.runs, job.dispatched = job.runs + 1, time.time() if queue == WORKER_QUEUE else None
    with SetWorkflowID(f"{job.id}-{job.runs}"):
        return DBOS.enqueue_workflow(queue, _carry, job_id)


@contextmanager
def _launched(launch: _Launch, queue: str) -> Iterator[None]:
    url = launch.home.store.url
    embedded = url.get_backend_name() == "sqlite"
    system = url.set(database=str(launch.home.path / "jobs.db")) if embedded else url
    _launches.append(launch)
    try:
        DBOS(
            config={
                "name": "bobcrew",
                "system_database_url": system.render_as_string(hide_password=False),
                "executor_id": uuid.uuid4().hex,
                "application_version": "jobs",
                "serializer": DBOSPortableJSONSerializer(),
                "log_level": "CRITICAL",
            }
        )
        DBOS.listen_queues([queue])
        try:
            DBOS.launch()
        except Exception as error:
            place = system.database if embedded else launch.home.store.place
            reason = str(error).splitlines()[0]
            raise StoreFailed(f"Cannot open the job queues in {place}: {reason}. Check that database.") from error
        yield
    finally:
        launch.closing.set()
        while launch.carrying:
            time.sleep(0.05)
        DBOS.destroy()
        _launches.pop()


@DBOS.workflow(name="carry")
def _carry(job_id: str) -> str:
    """Advance a job for as long as it can go. Returns what kept this process from it, if anything did."""
    launch, token = _launches[0], uuid.uuid4().hex
    launch.carrying.add(token)
    try:
        with suppress(Busy), nullcontext(launch.own) if launch.own else _taken_up(launch, job_id) as context:
            while context.job.finished is None and not launch.closing.is_set():
                if (trouble := _step(launch.advance, context)) is not None:
                    return trouble
        return ""
    except StoreFailed as error:
        return str(error)
    finally:
        launch.carrying.discard(token)


@contextmanager
def _taken_up(launch: _Launch, job_id: str) -> Iterator[Context]:
    store = launch.home.store
    with store.read() as session:
        job = records.find(session, job_id)
    with ExitStack() as stack:
        held = [stack.enter_context(leases.hold(store, name, job=job_id)) for name in (job.lease, job.resource) if name]
        with store.write() as session:
            job = records.find(session, job_id)
            job.dispatched = None
        home = replace(launch.home, settings=launch.home.settings.restored(job.settings))
        context = Context(home=home, job=job, leases=held, closing=launch.closing)
        context.end_orphan()
        yield context


@DBOS.step(name="advance")
def _step(advance: Advance, context: Context) -> str | None:
    """None while there is more to do, else what stopped this process short ("" if nothing did)."""
    try:
        result = _outcome(advance, context)
        if result is None:
            return None
        with context.write() as session:
            records.finish(session, records.find(session, context.job.id), result)
    except (leases.LeaseLost, StoreFailed) as error:
        return str(error)
    except Suspended:
        pass
    return ""


def _outcome(advance: Advance, context: Context) -> Result | None:
    try:
        return advance(context)
    except (Suspended, leases.LeaseLost, StoreFailed):
        raise
    except BobError as error:
        return Result(ok=False, report=str(error))
    except Exception as error:
        return Result(ok=False, report=crashes.report(error, context.home.path))
