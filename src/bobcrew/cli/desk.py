"""A job's question at the terminal, which an owner may answer from a chat meanwhile."""

import threading
import time
from contextlib import suppress

from sqlalchemy.orm import Session

from bobcrew.cli import output
from bobcrew.runtime import decisions, progress
from bobcrew.runtime.decisions import Decision
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs import records, workers
from bobcrew.runtime.jobs.records import Status
from bobcrew.runtime.store.database import StoreFailed

LOOK_SECONDS = 0.3


def ask(home: Home, decision: Decision) -> bool:
    """False if it was answered elsewhere, which closes the prompt."""
    from prompt_toolkit.shortcuts import choice

    output.note(decision.shown)
    over = threading.Event()
    threading.Thread(target=_close_once_answered, args=(home, decision, over), daemon=True).start()
    try:
        chosen = choice("Your answer:", options=[(option, option) for option in decision.options])
    finally:
        over.set()
    with home.store.write() as session:
        if chosen and (still := _still_open(session, decision)):
            still.settle(chosen)
            return True
    output.note("That has been settled elsewhere.")
    return False


def follow(home: Home, job_id: str) -> bool:
    """Show a worker's progress until the job comes to rest. False if no worker has it, or that has gone."""
    seen = max((event.id for event in progress.since(home.store, job_id)), default=0)
    try:
        while True:
            with home.store.read() as session:
                job = records.find(session, job_id)
                state = records.status(session, job)
            for event in progress.since(home.store, job_id, seen):
                output.note(event)
                seen = event.id
            if job.finished or state in (Status.WAITING, Status.PAUSED):
                return True
            if not (job.detached and (state is Status.RUNNING or workers.could_take(home, job_id))):
                return False
            time.sleep(LOOK_SECONDS)
    except KeyboardInterrupt:
        output.note(f"The job goes on in the worker. End it with `bob jobs cancel {job_id}`.")
        raise


def _still_open(session: Session, decision: Decision) -> Decision | None:
    now = decisions.open_for(session, decision.job)
    return now if now and now.key == decision.key and not records.find(session, decision.job).cancelling else None


def _close_once_answered(home: Home, decision: Decision, over: threading.Event) -> None:
    from prompt_toolkit.application import get_app_or_none

    def close() -> None:
        if app and app.is_running and not app.is_done:
            app.exit()

    while not over.wait(LOOK_SECONDS):
        # The prompt's loop may close at any moment.
        with suppress(StoreFailed, RuntimeError):
            with home.store.read() as session:
                still = _still_open(session, decision)
            if still is None and (app := get_app_or_none()) and app.loop:
                app.loop.call_soon_threadsafe(close)
