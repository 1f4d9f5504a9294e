"""Finding a worker for a detached job."""

import sys
import time

from bobcrew.runtime import processes
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs import records, roster, routing

VERDICT_SECONDS = 5.0
"""How long the workers of other homes get to say whether they can take a job."""


def running(home: Home) -> int:
    """How many workers the team has."""
    with home.store.read() as session:
        return len(roster.live(session))


def could_take(home: Home, job_id: str) -> bool:
    """Whether a running worker could take the job, as far as is known."""
    with home.store.read() as session:
        return not routing.obstacle(session, records.find(session, job_id), shared=home.store.is_shared)


def ensure_one(home: Home, job_id: str) -> bool:
    """Start a worker here, if no running one could take the job and one of this home might. Says whether it did."""
    deadline = time.monotonic() + VERDICT_SECONDS
    while (wanted := _is_wanted(home, job_id)) is None and time.monotonic() < deadline:
        time.sleep(0.1)
    if wanted is not False:
        # -P keeps the user's folder off the import path, where a file of theirs could shadow a library.
        processes.start_detached([sys.executable, "-P", "-m", "bobcrew", "worker"], home.path / "logs" / "worker.log")
    return wanted is not False


def _is_wanted(home: Home, job_id: str) -> bool | None:
    """None while some worker has yet to look at the job."""
    with home.store.read() as session:
        job, workers = records.find(session, job_id), roster.ready(session)
        if any(worker.home == home.id or not home.store.is_shared for worker in workers):
            return False
        if not job.roams:
            return routing.is_own(home, job)
        verdicts = [worker.lacks.get(job_id) for worker in workers]
        if "" in verdicts or job.finished or routing.has_worker(session, job):
            return False
        return None if None in verdicts else True
