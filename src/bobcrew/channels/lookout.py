"""Looks out for what the owners' chats are to be told, at the cost of one query while nothing happens."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from bobcrew.channels.alarms import LOOK_SECONDS
from bobcrew.crew import notices
from bobcrew.runtime import crashes
from bobcrew.runtime.home import Fresh

STOP_SECONDS = 5.0
THOROUGH_SECONDS = 30.0
"""What leaves no trace in `notices.stamp`, such as a change to the settings, is seen this soon."""

log = logging.getLogger(__name__)


@contextmanager
def kept(fresh: Fresh) -> Iterator[None]:
    """On a thread of its own, as making a diff must not hold up any message."""
    stopping = threading.Event()
    thread = threading.Thread(target=_keep, args=(fresh, stopping), daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join(STOP_SECONDS)


def _keep(fresh: Fresh, stopping: threading.Event) -> None:
    seen, looked, fault = None, 0.0, ""
    while not stopping.is_set():
        home = fresh.home
        try:
            with home.store.read() as session:
                stamp = notices.stamp(session)
            if stamp != seen or time.monotonic() - looked > THOROUGH_SECONDS:
                seen, looked = stamp, time.monotonic()
                notices.send(home)
                fault = ""
        except Exception as error:
            if repr(error) != fault:
                log.warning("The owners cannot be told what waits. %s", crashes.in_words(error, home.path))
            fault = repr(error)
        stopping.wait(LOOK_SECONDS)
