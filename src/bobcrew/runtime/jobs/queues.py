"""DBOS's side of the store: opening it, a worker's queues in it, and clearing out what is over."""

import uuid
from collections.abc import Callable, Sequence
from datetime import UTC, datetime

from dbos import DBOS, DBOSConfig, DBOSPortableJSONSerializer, SetEnqueueOptions, SetWorkflowID

from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs import records, roster
from bobcrew.runtime.jobs.enrolment import Outlook
from bobcrew.runtime.store import clock, waiting
from bobcrew.runtime.store.database import StoreFailed

QUEUE_SECONDS = 2.0
"""How often DBOS looks into a queue that nobody wakes."""
ERRANDS_AT_ONCE = 4
KEPT_SECONDS = 3600.0
"""Nothing reads a workflow once it is over."""
PRUNED_AT_ONCE = 2000
_BEGUN, _NEW = 1, 2
"""Priorities: a job that lost its worker does not go to the back of the queue."""


def of(worker: str) -> tuple[str, str]:
    """The names of its queues: for jobs, and for errands."""
    return f"jobs {worker}", f"errands {worker}"


def launch(home: Home, heard: Sequence[str]) -> None:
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


def offer(worker: str, carry: Callable[[str, int], str], outlook: Outlook) -> None:
    """Keep each job that the worker wants in its queue. Others do the same, and the first to start a run has it."""
    if not outlook.wanted:
        return
    queue, _ = of(worker)
    found = DBOS.list_workflows(queue_name=queue, status="ENQUEUED", load_input=False, load_output=False)
    waiting = {one.workflow_id: one.workflow_id.rpartition("-")[0] for one in found}
    # The queue was read after the outlook, so these runs began elsewhere, and no workflow here can still claim one.
    if overtaken := [id_ for id_, run in waiting.items() if run not in outlook.runs]:
        DBOS.delete_workflows(overtaken)
    for job in outlook.wanted:
        if job.id in outlook.hosted:
            with _id_for(job):
                DBOS.start_workflow(carry, job.id, job.runs + 1)
    offered = set(waiting.values())
    new = [job for job in outlook.wanted if job.id not in outlook.hosted and job.next_run not in offered]
    # DBOS fills every free place at once, and one worker would get all the jobs that fell due together.
    for job in new[:1] if outlook.in_company else new:
        with _id_for(job), SetEnqueueOptions(priority=_BEGUN if job.runs else _NEW):
            DBOS.enqueue_workflow(queue, carry, job.id, job.runs + 1)
    DBOS.wake_queue(queue)


def _id_for(job: records.Job) -> SetWorkflowID:
    """DBOS takes an id once, and a workflow that found its job paused has used one up."""
    return SetWorkflowID(f"{job.next_run}-{uuid.uuid4().hex[:12]}")


def prune(home: Home) -> None:
    """Delete the old workflows, but for those that a job may still need, and all trace of the workers that are gone."""
    with home.store.read() as session:
        before = datetime.fromtimestamp(clock.now(session) - KEPT_SECONDS, UTC).isoformat()
        unfinished = tuple(f"{job.id}-" for job in records.unfinished(session))
        gone = roster.gone(session)
    old = DBOS.list_workflows(end_time=before, limit=PRUNED_AT_ONCE, load_input=False, load_output=False)
    needed = {one.workflow_id for one in old if one.status != "SUCCESS" and one.workflow_id.startswith(unfinished)}
    if over := [one.workflow_id for one in old if one.workflow_id not in needed]:
        DBOS.delete_workflows(over)
    for worker in gone:
        for name in of(worker):
            DBOS.delete_queue(name)
        with home.store.write() as session:
            roster.forget(session, worker)
