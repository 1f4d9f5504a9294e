"""What DBOS runs: a workflow for each run of a job, for each of its parts, and for each errand.

No workflow is ever recovered. Each launch has a fresh executor id, and an unfinished job gets a fresh workflow
that reads our tables, so neither a crash nor an upgrade can strand one.
"""

import logging
import threading
import time
import uuid
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace

from dbos import DBOS, SetWorkflowID

from bobcrew.runtime import crashes
from bobcrew.runtime.errors import Busy
from bobcrew.runtime.home import Fresh, Home
from bobcrew.runtime.jobs import queues, steps
from bobcrew.runtime.jobs.context import Context
from bobcrew.runtime.jobs.custody import taken_up
from bobcrew.runtime.jobs.enrolment import Enrolment
from bobcrew.runtime.jobs.shift import Errands
from bobcrew.runtime.jobs.steps import Advance
from bobcrew.runtime.store.database import StoreFailed

STOP_SECONDS = 10.0
"""How long a worker that stops waits for its jobs to put their work away."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Launch:
    fresh: Fresh
    advance: Advance
    closing: threading.Event = field(default_factory=threading.Event)
    draining: threading.Event = field(default_factory=threading.Event)
    """Once it is set, no new step begins."""
    freed: threading.Event = field(default_factory=threading.Event)
    """Set when a place comes free."""
    carrying: set[str] = field(default_factory=set)
    contexts: dict[str, Context] = field(default_factory=dict)
    """By job, for its parts to find."""
    own: Context | None = None
    """The job of a foreground command."""
    worker: Enrolment | None = None
    errands: Errands | None = None

    def is_ending(self) -> bool:
        return self.draining.is_set() or self.closing.is_set()

    @property
    def home(self) -> Home:
        """A job may need a password or a key that was saved after the worker started."""
        return self.fresh.home


_launches: list[Launch] = []
"""The one launch of this process, if any. A workflow's arguments are JSON, so it finds the rest here."""
stragglers: set[str] = set()
"""The workflows that a stopped worker gave up waiting for."""


@contextmanager
def launched(launch: Launch) -> Iterator[None]:
    _launches.append(launch)
    try:
        queues.launch(launch.home, queues.of(launch.worker.id) if launch.worker else ())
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
def _counted() -> Iterator[Launch]:
    launch, token = _launches[0], uuid.uuid4().hex
    launch.carrying.add(token)
    try:
        yield launch
    finally:
        launch.carrying.discard(token)


@DBOS.workflow(name="errand")
def errand(name: str) -> None:
    with _counted() as launch:
        try:
            if launch.errands and not launch.is_ending():
                launch.errands.run(launch.home, name)
        except Exception as error:
            log.warning("%s", crashes.in_words(error, launch.home.path))


@DBOS.workflow(name="carry")
def carry(job_id: str, run: int) -> str:
    """Advance a job for as long as it can go. Returns what kept a command from it, if anything did."""
    with _counted() as launch:
        if launch.own:
            return _advance(launch, launch.own)
        try:
            if not launch.is_ending() and (me := launch.worker) and me.claim(job_id, run):
                with suppress(Busy), taken_up(launch.home, job_id, launch.closing, worker=me.id) as context:
                    log.info("Taking up job %s: %s", job_id, context.job.title)
                    if trouble := _advance(launch, replace(context, draining=launch.draining)):
                        log.warning("Job %s stops here. %s", job_id, trouble)
                        steps.put_off(context, trouble)
            launch.freed.set()
        except Exception as error:
            log.warning("Job %s is not carried here. %s", job_id, crashes.in_words(error, launch.home.path))
        return ""


def _advance(launch: Launch, context: Context) -> str:
    job_id, started = context.job.id, Counter[str]()
    launch.contexts[job_id] = context
    try:
        while context.job.finished is None and not launch.is_ending():
            if (trouble := step(launch.advance, context)) is not None:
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
def step(advance: Advance, context: Context) -> str | None:
    return steps.take(advance, context)
