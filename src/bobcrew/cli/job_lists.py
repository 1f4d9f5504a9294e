"""What `bob jobs` says of each job and each worker."""

import time
from typing import Any

from sqlalchemy.orm import Session

from bobcrew.cli import output
from bobcrew.runtime.home import Home, open_home
from bobcrew.runtime.jobs import records, roster, routing
from bobcrew.runtime.jobs.records import Job
from bobcrew.workshops import statuses

LISTED = 50


def list_jobs() -> None:
    """List the latest jobs, unfinished ones first."""
    home = open_home()
    with home.store.read() as session:
        latest = records.latest(session, LISTED)
        jobs = [summary(session, home, job) for job in latest]
        rows = [
            fields | {"status": statuses.in_words(session, home, job)} for job, fields in zip(latest, jobs, strict=True)
        ]
    columns = ("id", "status", "workshop", "created", *["machine"] * home.store.is_shared, "title")
    table = output.table(columns, ([row[column] or "" for column in columns] for row in rows))
    text = "\n".join([table, *(f"Job {job['id']} waits. {job['held_up']}" for job in jobs if job["held_up"])])
    output.result(text if jobs else "There are no jobs yet.", jobs=jobs)


def list_workers() -> None:
    """List the running workers, and the jobs that each has."""
    with open_home().store.read() as session:
        jobs = [job for job in records.unfinished(session) if routing.has_worker(session, job)]
        workers: list[dict[str, Any]] = [
            {
                "id": worker.id,
                "machine": roster.name_of(session, worker.home),
                "pid": worker.pid,
                "status": "draining" if worker.draining else "ready",
                "started": _minute(worker.started),
                "places": worker.places,
                "jobs": [job.id for job in jobs if job.worker == worker.id],
            }
            for worker in roster.live(session)
        ]
    columns = ("machine", "pid", "status", "started", "places")
    rows = ([*(str(worker[column]) for column in columns), " ".join(worker["jobs"])] for worker in workers)
    output.result(output.table((*columns, "jobs"), rows) if workers else routing.NO_WORKER, workers=workers)


def summary(session: Session, home: Home, job: Job) -> dict[str, Any]:
    return {
        "id": job.id,
        "status": records.status(session, job),
        "workshop": job.workshop,
        "created": _minute(job.created),
        "title": job.title,
        "machine": roster.name_of(session, job.carrier) if job.carrier else None,
        "held_up": routing.held_up(session, job, shared=home.store.is_shared) or None,
    }


def _minute(moment: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(moment))
