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
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace

from dbos import DBOS, SetWorkflowID

from bobcrew.runtime import crashes, leases, progress
from bobcrew.runtime.errors import BobError, Busy
from bobcrew.runtime.home import Fresh, Home
from bobcrew.runtime.jobs import queues, records, roster, shift, steps
from bobcrew.runtime.jobs.context import Context
from bobcrew.runtime.jobs.custody import taken_up
from bobcrew.runtime.jobs.enrolment import Dismissed, Enrolment, Lacks
from bobcrew.runtime.jobs.shift import Errands
from bobcrew.runtime.jobs.steps import Advance
from bobcrew.runtime.store.database import StoreFailed

TEND_SECONDS = 120.0
TICK_SECONDS = 1.0
POLL_SECONDS = 0.5
STOP_SECONDS = 10.0
"""How long a worker that stops waits for its jobs to put their work away."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Launch:
    fresh: Fresh
    advance: Advance
    closing: threading.Event = field(default_factory=threading.Event)
    draining: threading.Event = field(default_factory=threading.Event)
    """Once it is set, no new step begins."""
    carrying: set[str] = field(default_factory=set)
    contexts: dict[str, Context] = field(default_factory=dict)
    """By job, for its parts to find."""
    own: Context | None = None
    """The job of a foreground command."""
    worker: str | None = None
    errands: Errands | None = None

    def is_ending(self) -> bool:
        return self.draining.is_set() or self.closing.is_set()

    @property
    def home(self) -> Home:
        """A job may need a password or a key that was saved after the worker started."""
        return self.fresh.home


_launches: list[_Launch] = []
"""The one launch of this process, if any. A workflow's arguments are JSON, so it finds the rest here."""
stragglers: set[str] = set()
"""The workflows that a stopped worker gave up waiting for."""


def run_here(context: Context, advance: Advance, show: Callable[[progress.Progress], None]) -> None:
    """Carry one job in this process until it ends or needs an answer. Ctrl-C leaves it ready to be resumed."""
    home, job_id = context.home, context.job.id
    seen = max((event.id for event in progress.since(home.store, job_id)), default=0)
    with _launched(_Launch(Fresh(home), advance, closing=context.closing, own=context), []), home.store.patient():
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
        # A home may never have a worker. A fault here must not cost the user the job's result.
        with suppress(Exception):
            queues.prune(home)


def work(
    home: Home,
    advance: Advance,
    tend: Callable[[], None],
    closing: threading.Event | None = None,
    *,
    errands: Errands | None = None,
    lacks: Lacks = lambda home, job: "",
    places: int = roster.PLACES,
) -> None:
    """Carry detached jobs, new and interrupted alike, until `closing`, an interrupt, or the drain after SIGTERM.

    Calls `tend` now and then, on a thread of its own.
    """
    me = Enrolment(fresh=Fresh(home), places=places, lacks=lacks)
    launch = _Launch(me.fresh, advance, closing=closing or threading.Event(), worker=me.id, errands=errands)
    with leases.hold(home.store, me.lease), _launched(launch, [*queues.of(me.id)]), home.store.patient():
        queues.register(me.id, places)
        me.enter()
        with shift.drained_on_sigterm(launch.draining), _draining_after(me, launch):
            log.info("The worker is ready.")
            for task, seconds in (
                (tend, TEND_SECONDS),
                (lambda: queues.prune(home), TEND_SECONDS),
                (lambda: _queue_errands(me, errands), TICK_SECONDS),
            ):
                threading.Thread(target=shift.repeat, args=(home, task, seconds, launch.is_ending), daemon=True).start()
            shift.repeat(home, lambda: _queue_jobs(me), POLL_SECONDS, launch.is_ending)


@contextmanager
def _draining_after(me: Enrolment, launch: _Launch) -> Iterator[None]:
    def drain() -> None:
        launch.draining.set()
        shift.drain(me, lambda: bool(launch.carrying) and not launch.closing.is_set())

    try:
        yield
    except Dismissed:
        drain()
        raise
    drain()


def _queue_jobs(me: Enrolment) -> None:
    queue, _ = queues.of(me.id)
    for claim in me.claim():
        job = claim.job
        log.info("Taking up job %s: %s", job.id, job.title)
        with SetWorkflowID(f"{job.id}-{job.runs}"):
            if claim.hosted:
                DBOS.start_workflow(_carry, job.id, job.runs)
            else:
                DBOS.enqueue_workflow(queue, _carry, job.id, job.runs)
                DBOS.wake_queue(queue)


def _queue_errands(me: Enrolment, errands: Errands | None) -> None:
    home, (_, queue) = me.fresh.home, queues.of(me.id)
    for name in errands.due(home) if errands else ():
        # DBOS takes an id once, so the first worker gets the errand. If that one dies, the id soon changes.
        with SetWorkflowID(f"{name} {time.time() // home.store.lease_seconds:.0f}"):
            DBOS.enqueue_workflow(queue, _errand, name)
        DBOS.wake_queue(queue)


def _next_run(home: Home, job_id: str) -> SetWorkflowID:
    with home.store.write() as session:
        job = records.find(session, job_id)
        job.runs, job.dispatched = job.runs + 1, None
    return SetWorkflowID(f"{job.id}-{job.runs}")


@contextmanager
def _launched(launch: _Launch, heard: list[str]) -> Iterator[None]:
    _launches.append(launch)
    try:
        queues.launch(launch.home, heard)
        yield
    finally:
        launch.closing.set()
        deadline = time.monotonic() + STOP_SECONDS
        while launch.carrying and (launch.own or time.monotonic() < deadline):
            time.sleep(0.05)
        stragglers.update(launch.carrying)
        for context in list(launch.contexts.values()):
            steps.let_go(context)
        DBOS.destroy()
        _launches.pop()


@contextmanager
def _counted() -> Iterator[_Launch]:
    launch, token = _launches[0], uuid.uuid4().hex
    launch.carrying.add(token)
    try:
        yield launch
    finally:
        launch.carrying.discard(token)


@DBOS.workflow(name="errand")
def _errand(name: str) -> None:
    with _counted() as launch:
        try:
            if launch.errands and not launch.is_ending():
                launch.errands.run(launch.home, name)
        except Exception as error:
            log.warning("%s", crashes.in_words(error, launch.home.path))


@DBOS.workflow(name="carry")
def _carry(job_id: str, run: int | None = None) -> str:
    """Advance a job for as long as it can go. Returns what kept this process from it, if anything did."""
    with _counted() as launch:
        if launch.own:
            return _advance(launch, launch.own)
        try:
            if not (launch.is_ending() or _is_outdated(launch.home, job_id, run)):
                with suppress(Busy), taken_up(launch.home, job_id, launch.closing, worker=launch.worker) as context:
                    if trouble := _advance(launch, replace(context, draining=launch.draining)):
                        log.warning("Job %s stops here. %s", job_id, trouble)
                        steps.put_off(context, trouble)
        except Exception as error:
            log.warning("Job %s is not carried here. %s", job_id, crashes.in_words(error, launch.home.path))
        return ""


def _is_outdated(home: Home, job_id: str, run: int | None) -> bool:
    """Whether the job was dispatched again, as when this worker was frozen with it in its queue."""
    with home.store.read() as session:
        return records.find(session, job_id).runs != run


def _advance(launch: _Launch, context: Context) -> str:
    job_id, started = context.job.id, Counter[str]()
    launch.contexts[job_id] = context
    try:
        while context.job.finished is None and not launch.is_ending():
            if (trouble := _step(launch.advance, context)) is not None:
                return trouble
            for name in () if launch.is_ending() else context.parts.to_launch():
                started[name] += 1
                try:
                    with SetWorkflowID(f"{DBOS.workflow_id}-{name}-{started[name]}"):
                        DBOS.start_workflow(_part, job_id, name)
                except Exception as error:
                    context.parts.end(name, StoreFailed(f"Cannot start a part of job {job_id}: {error}"))
        context.parts.finish(launch.closing)
        return ""
    finally:
        context.parts.halt()
        del launch.contexts[job_id]


@DBOS.workflow(name="part")
def _part(job_id: str, name: str) -> None:
    _launches[0].contexts[job_id].parts.run(name)


@DBOS.step(name="advance")
def _step(advance: Advance, context: Context) -> str | None:
    return steps.take(advance, context)
