"""DBOS's side of the store: opening it, a worker's queues in it, and clearing out what is over."""

import uuid
from datetime import UTC, datetime

from dbos import DBOS, DBOSConfig, DBOSPortableJSONSerializer

from bobcrew.runtime import leases
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs import records, roster
from bobcrew.runtime.store import clock, waiting
from bobcrew.runtime.store.database import StoreFailed

QUEUE_SECONDS = 2.0
"""How soon a worker notices what had to wait in its queue for a free place."""
ERRANDS_AT_ONCE = 4
KEPT_SECONDS = 3600.0
"""Nothing reads a workflow once it is over. One that is younger may still be about to take its job up."""
PRUNED_AT_ONCE = 2000


def of(worker: str) -> tuple[str, str]:
    """The names of its queues: for jobs, and for errands."""
    return f"jobs {worker}", f"errands {worker}"


def launch(home: Home, heard: list[str]) -> None:
    store = home.store
    system = store.url if store.is_shared else store.url.set(database=str(home.path / "jobs.db"))
    config: DBOSConfig = {
        "name": "bobcrew",
        "system_database_url": system.render_as_string(hide_password=False),
        "executor_id": uuid.uuid4().hex,
        "application_version": "jobs",
        "serializer": DBOSPortableJSONSerializer(),
        "log_level": "CRITICAL",
        # Shutting down waits for this poll to end.
        "notification_listener_polling_interval_sec": 0.05,
    }
    if store.is_shared:
        # A server takes 100 connections unless it is told otherwise, and every worker keeps its pool open.
        config["sys_db_pool_size"] = 5
        config["sys_db_idle_transaction_timeout_sec"] = waiting.idle_seconds(store.lease_seconds)
        config["db_engine_kwargs"] = {"connect_args": dict(waiting.CONNECTING)}
    DBOS(config=config)
    DBOS.listen_queues(heard)
    try:
        DBOS.launch()
    except Exception as error:
        place, reason = store.place if store.is_shared else system.database, str(error).splitlines()[0]
        raise StoreFailed(f"Cannot open the job queues in {place}: {reason}. Check that database.") from error


def register(worker: str, places: int) -> None:
    for name, at_once in zip(of(worker), (places, ERRANDS_AT_ONCE), strict=True):
        DBOS.register_queue(name, worker_concurrency=at_once, polling_interval_sec=QUEUE_SECONDS)


def prune(home: Home) -> None:
    """Delete the old workflows of the jobs that are not running, and all trace of the workers that are gone."""
    with home.store.read() as session:
        before = datetime.fromtimestamp(clock.now(session) - KEPT_SECONDS, UTC).isoformat()
        running = tuple(f"{job.id}-" for job in records.unfinished(session) if leases.is_held(session, job.lease))
        gone = roster.gone(session)
    old = DBOS.list_workflows(end_time=before, limit=PRUNED_AT_ONCE, load_input=False, load_output=False)
    if over := [one.workflow_id for one in old if not one.workflow_id.startswith(running)]:
        DBOS.delete_workflows(over)
    for worker in gone:
        for name in of(worker):
            DBOS.delete_queue(name)
        with home.store.write() as session:
            roster.forget(session, worker)
