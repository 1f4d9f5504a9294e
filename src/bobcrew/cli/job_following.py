"""Watching a job that another process has, on this machine or any other."""

import time

from bobcrew.cli import job_lists, output
from bobcrew.runtime import progress
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs import records
from bobcrew.runtime.jobs.records import Job, Status
from bobcrew.runtime.jobs.stalls import STALLED_SECONDS

LOOK_SECONDS = 0.25


def until_at_rest(home: Home, job_id: str) -> tuple[Job, Status]:
    """Print all its progress, until it has ended or needs a person. A detached job only ever needs a worker."""
    seen, told, carried = 0, None, time.monotonic()
    with home.store.patient():
        while True:
            with home.store.read() as session:
                job = records.find(session, job_id)
                summary = job_lists.summary(session, home, job)
            for event in progress.since(home.store, job_id, seen):
                output.note(event)
                seen = event.id
            state = summary["status"]
            carried = carried if state is Status.INTERRUPTED and not job.detached else time.monotonic()
            if job.finished or state in (Status.WAITING, Status.PAUSED) or time.monotonic() - carried > STALLED_SECONDS:
                return job, state
            running = state is Status.RUNNING and home.store.is_shared and summary["machine"]
            if (news := f"It runs on {running}." if running else summary["held_up"]) and news != told:
                output.note(told := news)
            time.sleep(LOOK_SECONDS)
