"""How long each side of a connection to PostgreSQL waits for the other."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

RETRY_SECONDS = 0.25
WRITER_LOCK = 0x626F62
LOCK_SECONDS = 60
IDLE_SECONDS = (5.0, 15.0)
"""The least and the most that a transaction may stand still. A busy machine needs the one, and the team the other."""
CONNECTING = {
    "connect_timeout": 10,
    # Without these, a query to a server that has vanished waits for hours.
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 25_000,
}


class Patience:
    """Counts from the start of an outage, not from each call, so that a long one fails every call at once."""

    def __init__(self) -> None:
        self._allowed: list[float] = []
        self._away_since: float | None = None

    @contextmanager
    def lasting(self, seconds: float) -> Iterator[None]:
        self._allowed.append(seconds)
        try:
            yield
        finally:
            self._allowed.remove(seconds)

    def get(self, connect: Callable[[], Connection]) -> Connection:
        while True:
            try:
                connection, self._away_since = connect(), None
                return connection
            except DBAPIError:
                since = self._away_since = self._away_since or time.monotonic()
                if time.monotonic() - since >= max(self._allowed, default=0):
                    raise
                time.sleep(RETRY_SECONDS)


def idle_seconds(lease_seconds: float) -> float:
    return min(max(lease_seconds / 2, IDLE_SECONDS[0]), IDLE_SECONDS[1])


def writers_opening(lease_seconds: float) -> str:
    """Takes the lock that all writers share. The server takes it back from a process that freezes or vanishes."""
    idle = round(1000 * idle_seconds(lease_seconds))
    limits = {
        "idle_in_transaction_session_timeout": idle,
        "tcp_user_timeout": idle,
        "lock_timeout": 1000 * LOCK_SECONDS,
    }
    settings = ", ".join(f"set_config('{name}', '{value}', true)" for name, value in limits.items())
    return f"SELECT {settings}, pg_advisory_xact_lock({WRITER_LOCK})"
