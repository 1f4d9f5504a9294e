"""Finding a worker for a detached job."""

import sys

from bobcrew.runtime import leases, processes
from bobcrew.runtime.home import Home

WORKER_LEASE = "worker "


def running(home: Home) -> int:
    with home.store.read() as session:
        return leases.count_held(session, WORKER_LEASE)


def ensure_one(home: Home) -> None:
    if not running(home):
        # -P keeps the user's folder off the import path, where a file of theirs could shadow a library.
        processes.start_detached([sys.executable, "-P", "-m", "bobcrew", "worker"], home.path / "logs" / "worker.log")
