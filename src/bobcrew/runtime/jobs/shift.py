"""A worker's time at work: the rounds that it repeats, and the drain with which it ends."""

import logging
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from bobcrew.runtime import crashes, stopping
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs.enrolment import Dismissed, Enrolment
from bobcrew.runtime.store.database import StoreFailed

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Errands:
    """Short work that falls due and is no job, such as a reminder."""

    due: Callable[[Home], list[str]]
    """The names of those that this home should run now. Every worker calls one errand by the same name."""
    run: Callable[[Home, str], object]
    """Must be safe to repeat, also in two processes at once."""


def repeat(
    home: Home,
    task: Callable[[], object],
    seconds: float,
    over: Callable[[], bool],
    hurry: threading.Event | None = None,
) -> None:
    """A fault ends only its own round, unless it is the worker's dismissal. `hurry` brings the next round forward."""
    last, hurry = None, hurry or threading.Event()
    while not over():
        hurry.clear()
        try:
            task()
            last = None
        except Dismissed:
            raise
        except Exception as error:
            # A fault that lasts would otherwise be logged in every round.
            if repr(error) != last:
                log.warning("%s", crashes.in_words(error, home.path))
            last = repr(error)
        deadline = time.monotonic() + seconds
        while not (over() or hurry.is_set()) and (left := deadline - time.monotonic()) > 0:
            hurry.wait(min(left, 0.25))


@contextmanager
def drained_on_sigterm(draining: threading.Event) -> Iterator[None]:
    """The first SIGTERM only sets `draining`. A second does what it did before."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return

    def heard(*_: object) -> None:
        signal.signal(signal.SIGTERM, before)
        draining.set()

    before = signal.getsignal(signal.SIGTERM)
    signal.signal(signal.SIGTERM, heard)
    if stopping.heard:
        heard()
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def drain(me: Enrolment, is_busy: Callable[[], bool]) -> None:
    """Wait for the steps that are under way, for as long as the settings allow."""
    seconds = me.fresh.home.settings.drain_seconds
    deadline = time.monotonic() + seconds
    with suppress(StoreFailed):
        me.take_no_more()
    if is_busy():
        log.info("Taking no more jobs. Steps under way get %g seconds to finish; Ctrl-C or SIGTERM stops now.", seconds)
    while is_busy() and time.monotonic() < deadline:
        time.sleep(0.05)
