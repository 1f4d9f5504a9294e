"""The two ways to run jobs: one in a command's own process, or any number as a worker."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress

from dbos import DBOS, SetWorkflowID

from bobcrew.runtime import leases, progress
from bobcrew.runtime.errors import BobError
from bobcrew.runtime.home import Fresh, Home
from bobcrew.runtime.jobs import queues, records, roster, shift, workflows
from bobcrew.runtime.jobs.context import Context
from bobcrew.runtime.jobs.enrolment import Dismissed, Enrolment
from bobcrew.runtime.jobs.shift import Errands
from bobcrew.runtime.jobs.steps import Advance
from bobcrew.runtime.jobs.verdicts import Lacks, Verdicts
from bobcrew.runtime.jobs.workflows import Launch, launched

TEND_SECONDS = 120.0
TICK_SECONDS = 1.0
POLL_SECONDS = 0.5

log = logging.getLogger(__name__)


def run_here(context: Context, advance: Advance, show: Callable[[progress.Progress], None]) -> None:
    """Carry one job in this process until it ends or needs an answer. Ctrl-C leaves it ready to be resumed."""
    home, job_id = context.home, context.job.id
    seen = max((event.id for event in progress.since(home.store, job_id)), default=0)
    with launched(Launch(Fresh(home), advance, closing=context.closing, own=context)), home.store.patient():
        with home.store.write() as session:
            job = records.find(session, job_id)
            run, job.runs, job.dispatched = job.next_run, job.runs + 1, None
        with SetWorkflowID(run):
            handle, ended = DBOS.start_workflow(workflows.carry, job_id, job.runs), False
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
    me = Enrolment(fresh=Fresh(home), places=places, verdicts=Verdicts(lacks))
    launch = Launch(me.fresh, advance, closing=closing or threading.Event(), worker=me, errands=errands)
    with leases.hold(home.store, me.lease), launched(launch), home.store.patient():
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
            shift.repeat(home, lambda: _queue_jobs(me, launch), POLL_SECONDS, launch.is_ending, launch.freed)


@contextmanager
def _draining_after(me: Enrolment, launch: Launch) -> Iterator[None]:
    def drain() -> None:
        launch.draining.set()
        shift.drain(me, lambda: bool(launch.carrying) and not launch.closing.is_set())

    try:
        yield
    except Dismissed:
        drain()
        raise
    drain()


def _queue_jobs(me: Enrolment, launch: Launch) -> None:
    queues.offer(me.id, workflows.carry, me.look(set(launch.contexts)))


def _queue_errands(me: Enrolment, errands: Errands | None) -> None:
    home, (_, queue) = me.fresh.home, queues.of(me.id)
    for name in errands.due(home) if errands else ():
        # DBOS takes an id once, so the first worker gets the errand. If that one dies, the id soon changes.
        with SetWorkflowID(f"{name} {time.time() // home.store.lease_seconds:.0f}"):
            DBOS.enqueue_workflow(queue, workflows.errand, name)
        DBOS.wake_queue(queue)
