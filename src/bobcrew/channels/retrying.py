"""Starts something again each time that it fails, after a wait that doubles."""

import logging
import threading
import time
from collections.abc import Callable

from bobcrew.runtime import crashes
from bobcrew.runtime.home import Home

FIRST_WAIT_SECONDS = 1.0
LONGEST_WAIT_SECONDS = 60.0
STEADY_SECONDS = 60.0
"""After running for this long, what fails starts again from the first wait."""

log = logging.getLogger(__name__)


def keep_running(home: Home, name: str, run: Callable[[threading.Event], None], stopping: threading.Event) -> None:
    """Until `run` returns, or `stopping` is set."""
    wait, told = 0.0, ""
    while not stopping.is_set():
        started = time.monotonic()
        try:
            run(stopping)
            return
        except Exception as error:
            if stopping.is_set():
                return
            reason = crashes.in_words(error, home.path)
        wait = next_wait(wait, ran=time.monotonic() - started)
        # A server that is down all night is told once.
        if reason != told or wait == FIRST_WAIT_SECONDS:
            log.warning("%s is down, and Bob keeps trying. %s", name, told := reason)
        stopping.wait(wait)


def next_wait(last: float, *, ran: float) -> float:
    return FIRST_WAIT_SECONDS if ran >= STEADY_SECONDS or not last else min(2 * last, LONGEST_WAIT_SECONDS)
