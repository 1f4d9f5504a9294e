"""Runs jobs as DBOS workflows.

No workflow is ever recovered. Each launch has a fresh executor id, and an unfinished job gets a fresh workflow
that reads our tables, so neither a crash nor an upgrade can strand one.
"""

import logging
import threading
import time
import uuid
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field

from dbos import DBOS, DBOSPortableJSONSerializer, SetWorkflowID

from bobcrew.runtime import crashes, leases, progress
from bobcrew.runtime.errors import BobError, Busy, Refused
from bobcrew.runtime.home import Fresh, Home
from bobcrew.runtime.jobs import records, roster
from bobcrew.runtime.jobs.context import Context, Suspended
from bobcrew.runtime.jobs.custody import taken_up
from bobcrew.runtime.jobs.enrolment import Claim, Enrolment, Lacks
from bobcrew.runtime.jobs.records import Result
from bobcrew.runtime.store.database import StoreFailed

TEND_SECONDS = 120.0
TICK_SECONDS = 1.0
POLL_SECONDS = 0.5
QUEUE_SECONDS = 2.0
"""How soon a worker notices a job in its queue that had to wait for a free place."""

Advance = Callable[[Context], Result | None]
"""Does a job's next repeatable thing, and returns its result once there is one."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Launch:
    fresh: Fresh
    advance: Advance
    closing: threading.Event = field(default_factory=threading.Event)
    carrying: set[str] = field(default_factory=set)
    contexts: dict[str, Context] = field(default_factory=dict)
    """By job, for its parts to find."""
    own: Context | None = None
    """The job of a foreground command."""
    worker: str | None = None

    @property
    def home(self) -> Home:
        """A job may need a password or a key that was saved after the worker started."""
        return self.fresh.home


_launches: list[_Launch] = []
"""The one launch of this process, if any. A workflow's arguments are JSON, so it finds the rest here."""


def run_here(context: Context, advance: Advance, show: Callable[[progress.Progress], None]) -> None:
    """Carry one job in this process until it ends or needs an answer. Ctrl-C leaves it ready to be resumed."""
    home, job_id = context.home, context.job.id
    seen = max((event.id for event in progress.since(home.store, job_id)), default=0)
    with _launched(_Launch(Fresh(home), advance, closing=context.closing, own=context), []):
        with _next_run(home, job_id):
            handle, ended = DBOS.start_workflow(_carry, job_id), False
        # Asking DBOS for the workflow's status ten times a second would take more processor time than many jobs do.
        waiter = ThreadPoolExecutor(1)
        outcome = waiter.submit(handle.get_result)
        waiter.shutdown(wait=False)
        while not ended:
            ended = bool(wait([outcome], timeout=0.1).done)
            for event in progress.since(home.store, job_id, seen):
                show(event)
                seen = event.id
        if trouble := outcome.result():
            raise BobError(trouble)


def work(
    home: Home,
    advance: Advance,
    tend: Callable[[], None],
    closing: threading.Event | None = None,
    *,
    tick: Callable[[], object] | None = None,
    lacks: Lacks = lambda home, job: "",
    places: int = roster.PLACES,
) -> None:
    """Carry detached jobs, new and interrupted alike, until `closing` or an interrupt.

    Calls `tend` now and then, and `tick` about every second, each on a thread of its own.
    """
    me = Enrolment(fresh=Fresh(home), places=places, lacks=lacks)
    launch, queue = _Launch(me.fresh, advance, closing=closing or threading.Event(), worker=me.id), me.lease
    with leases.hold(home.store, me.lease), _launched(launch, [queue]):
        DBOS.register_queue(queue, worker_concurrency=places, polling_interval_sec=QUEUE_SECONDS)
        me.enter()
        log.info("The worker is ready.")
        threading.Thread(target=_keep_tending, args=(tend, launch.closing), daemon=True).start()
        if tick:
            threading.Thread(target=_keep_ticking, args=(home, tick, launch.closing), daemon=True).start()
        while not launch.closing.is_set():
            try:
                for claim in me.claim():
                    _dispatch(claim, queue)
            except StoreFailed as error:
                log.warning("%s", error)
            time.sleep(POLL_SECONDS)


def _dispatch(claim: Claim, queue: str) -> None:
    job = claim.job
    log.info("Taking up job %s: %s", job.id, job.title)
    with SetWorkflowID(f"{job.id}-{job.runs}"):
        if claim.hosted:
            DBOS.start_workflow(_carry, job.id, job.runs)
        else:
            DBOS.enqueue_workflow(queue, _carry, job.id, job.runs)
            DBOS.wake_queue(queue)


def _keep_tending(tend: Callable[[], None], closing: threading.Event) -> None:
    while not closing.is_set():
        tend()
        closing.wait(TEND_SECONDS)


def _keep_ticking(home: Home, tick: Callable[[], object], closing: threading.Event) -> None:
    last = None
    while not closing.is_set():
        try:
            tick()
            last = None
        except Exception as error:
            # A fault that lasts would otherwise be logged every second.
            if repr(error) != last:
                log.warning("%s", error if isinstance(error, BobError) else crashes.report(error, home.path))
            last = repr(error)
        closing.wait(TICK_SECONDS)


def _next_run(home: Home, job_id: str) -> SetWorkflowID:
    with home.store.write() as session:
        job = records.find(session, job_id)
        job.runs, job.dispatched = job.runs + 1, None
    return SetWorkflowID(f"{job.id}-{job.runs}")


@contextmanager
def _launched(launch: _Launch, queues: list[str]) -> Iterator[None]:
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
                # Shutting down waits for this poll to end.
                "notification_listener_polling_interval_sec": 0.05,
            }
        )
        DBOS.listen_queues(queues)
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
def _carry(job_id: str, run: int | None = None) -> str:
    """Advance a job for as long as it can go. Returns what kept this process from it, if anything did."""
    launch, token = _launches[0], uuid.uuid4().hex
    launch.carrying.add(token)
    try:
        if run is not None and _is_outdated(launch.home, job_id, run):
            return ""
        custody = (
            nullcontext(launch.own)
            if launch.own
            else taken_up(launch.home, job_id, launch.closing, worker=launch.worker)
        )
        with suppress(Busy), custody as context:
            return _advance(launch, context)
        return ""
    except StoreFailed as error:
        return str(error)
    finally:
        launch.carrying.discard(token)


def _is_outdated(home: Home, job_id: str, run: int) -> bool:
    """Whether the job was dispatched again, as when this worker was frozen with it in its queue."""
    with home.store.read() as session:
        return records.find(session, job_id).runs != run


def _advance(launch: _Launch, context: Context) -> str:
    job_id, started = context.job.id, Counter[str]()
    launch.contexts[job_id] = context
    try:
        while context.job.finished is None and not launch.closing.is_set():
            if (trouble := _step(launch.advance, context)) is not None:
                return trouble
            for name in context.parts.to_launch():
                started[name] += 1
                try:
                    with SetWorkflowID(f"{DBOS.workflow_id}-{name}-{started[name]}"):
                        DBOS.start_workflow(_part, job_id, name)
                except Exception as error:
                    context.parts.end(name, StoreFailed(f"Cannot start a part of job {job_id}: {error}"))
        return ""
    finally:
        context.parts.halt()
        del launch.contexts[job_id]


@DBOS.workflow(name="part")
def _part(job_id: str, name: str) -> None:
    _launches[0].contexts[job_id].parts.run(name)


@DBOS.step(name="advance")
def _step(advance: Advance, context: Context) -> str | None:
    """None while there is more to do, else what stopped this process short ("" if nothing did)."""
    try:
        result = _outcome(advance, context)
        if result is None:
            return None
        context.parts.halt()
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
        if isinstance(error, Refused):
            context.veto(f"Stopped: {context.job.title}", str(error), key="the refusal")
        return Result(ok=False, report=str(error))
    except Exception as error:
        return Result(ok=False, report=crashes.report(error, context.home.path))
