"""`bob jobs` and `bob worker`, and the way in which any command runs a job."""

import time
from contextlib import suppress
from typing import Any

from cyclopts import App
from sqlalchemy.orm import Session

from bobcrew.cli import desk, output
from bobcrew.runtime import artifacts, decisions, leases, progress
from bobcrew.runtime.errors import BadInput, BobError, Busy, NeedsAnswer
from bobcrew.runtime.home import Fresh, Home, open_home
from bobcrew.runtime.jobs import attendance, hosts, records, roster, workers
from bobcrew.runtime.jobs.records import Job, Result, Status
from bobcrew.workshops import answering, registry

LISTED = 50
CANCEL_WAIT_SECONDS = 10.0

app = App(name="jobs", help="List, resume, answer and cancel jobs.")


@app.default
@app.command(name="list")
def list_jobs() -> None:
    """List the latest jobs, unfinished ones first."""
    with open_home().store.read() as session:
        jobs = [_summary(session, job) for job in records.latest(session, LISTED)]
    columns = ("id", "status", "workshop", "created", "title")
    text = output.table(columns, ([job[column] for column in columns] for job in jobs))
    output.result(text if jobs else "There are no jobs yet.", jobs=jobs)


@app.command
def show(job_id: str, /) -> None:
    """Show a job's progress, and its question or its result."""
    home = open_home()
    with home.store.read() as session:
        job = records.find(session, job_id)
        summary, decision = _summary(session, job), decisions.open_for(session, job_id)
    events, files = [str(event) for event in progress.since(home.store, job_id)], _files(home, job.result)
    if job.result:
        last = job.result.report
    else:
        last = how_to_answer(decision) if decision else records.next_step(job, summary["status"])
    text = "\n".join([f"{job.title} ({summary['status']})", *events, last, *files])
    output.result(
        text, **(job.result.facts if job.result else job.interim or {}) | summary, progress=events, files=files
    )


@app.command
def resume(job_id: str, /) -> int:
    """Continue an interrupted or paused job here. Its finished steps are not repeated."""
    return go_on(open_home(), job_id)


@app.command
def answer(job_id: str, option: str, /) -> int:
    """Answer the question that a job waits on, and let it go on."""
    home = open_home()
    with home.store.write() as session:
        job, decision = _unfinished(session, job_id), decisions.open_for(session, job_id)
        if decision:
            decision.settle(option)
        elif not (records.status(session, job) is Status.INTERRUPTED and decisions.was_last(session, job_id, option)):
            raise BadInput(f"Job {job_id} has no open question. `bob jobs show {job_id}` shows how it stands.")
    return go_on(home, job_id, in_worker=job.detached)


@app.command
def cancel(job_id: str, /) -> None:
    """End a job. What it has finished is kept."""
    home = open_home()
    with home.store.write() as session:
        _unfinished(session, job_id).cancelling = True
    deadline = time.monotonic() + CANCEL_WAIT_SECONDS
    while _is_carried(home, job_id) and time.monotonic() < deadline:
        time.sleep(0.1)
    if status_of(home, job_id) in (Status.QUEUED, Status.INTERRUPTED):
        registry.carry(home, job_id, lambda event: None)
    show(job_id)


def worker(*, jobs: int = roster.PLACES) -> None:
    """Run detached jobs until stopped. A job that a stopped or killed worker leaves is taken up by the next.

    Parameters
    ----------
    jobs
        How many it runs at once.
    """
    if not 1 <= jobs <= roster.MAX_PLACES:
        raise BadInput(f"--jobs takes a number from 1 to {roster.MAX_PLACES}.")
    from bobcrew.crew import turns
    from bobcrew.runtime.jobs import engine

    fresh = Fresh(open_home())

    def tend() -> None:
        # A failure is stored with its question.
        with suppress(Exception):
            answering.finish_all(fresh.home)
        registry.tend(fresh.home)

    with suppress(KeyboardInterrupt):
        engine.work(
            fresh.home, registry.advance, tend, tick=lambda: turns.attend(fresh.home), lacks=registry.lacks, places=jobs
        )
    output.result("The worker has stopped.", stopped=True)


def go_on(home: Home, job_id: str, *, in_worker: bool = False) -> int:
    with home.store.write() as session:
        job = _unfinished(session, job_id)
        running, hosted = records.status(session, job) is Status.RUNNING, hosts.is_hosted(session, job.resource)
        pausing, job.paused = job.paused and running, False
    if pausing:
        output.result(f"Job {job_id} had not come to rest yet, and goes on where it is running.", id=job_id)
        return 0
    if not (running or hosted or registry.can_carry(home, job)):
        with home.store.write() as session:
            records.find(session, job_id).detached = in_worker = True
    # A running worker would race this process for a detached job.
    in_worker = not (running or hosted) and (in_worker or (job.detached and workers.could_take(home, job_id)))
    return hand_over(home, job_id) if in_worker else report(home, carry(home, job_id))


def carry(home: Home, job_id: str) -> Result:
    """Run a job here to its end, putting its questions to the user if there is a terminal."""
    handed_over = False
    while True:
        if handed_over and desk.follow(home, job_id):
            with home.store.read() as session:
                job = records.find(session, job_id)
                state = records.status(session, job)
        else:
            with home.store.read() as session:
                was_detached = records.find(session, job_id).detached
            with attendance.attended(job_id, output.note) as show:
                job, state = registry.carry(home, job_id, show)
            # An answer from a chat can come before the job has come to rest here.
            if handed_over := job.detached and not was_detached and state is not Status.WAITING:
                continue
        if job.result:
            return job.result
        standing = (job.interim or {}) | {"id": job_id}
        with home.store.read() as session:
            decision = decisions.open_for(session, job_id)
        if decision is None:
            raise Busy(f"Job {job_id} is {state}. {records.next_step(job, state)}", **standing).as_logged()
        if not output.can_prompt():
            offered = {"options": decision.options, "trade_offs": decision.trade_offs or {}}
            raise NeedsAnswer(how_to_answer(decision), **standing, **offered).as_logged()
        handed_over = not desk.ask(home, decision) or handed_over


def report(home: Home, result: Result, **more: object) -> int:
    files = _files(home, result)
    failure = {} if result.ok else {"error": result.report}
    output.result("\n".join([result.report, *files]), **result.facts, files=files, **failure, **more)
    return 0 if result.ok else BobError.exit_code


def hand_over(home: Home, job_id: str) -> int:
    workers.ensure_one(home, job_id)
    output.result(f"A worker is taking job {job_id}. Follow it with `bob jobs show {job_id}`.", id=job_id)
    return 0


def _unfinished(session: Session, job_id: str) -> Job:
    job = records.find(session, job_id)
    if job.ending:
        raise BadInput(f"Job {job_id} has already ended ({job.ending}). `bob jobs show {job_id}` shows its result.")
    return job


def _is_carried(home: Home, job_id: str) -> bool:
    with home.store.read() as session:
        return leases.is_held(session, records.find(session, job_id).lease)


def status_of(home: Home, job_id: str) -> Status:
    with home.store.read() as session:
        return records.status(session, records.find(session, job_id))


def _summary(session: Session, job: Job) -> dict[str, Any]:
    return {
        "id": job.id,
        "status": records.status(session, job),
        "workshop": job.workshop,
        "created": time.strftime("%Y-%m-%d %H:%M", time.localtime(job.created)),
        "title": job.title,
    }


def how_to_answer(decision: decisions.Decision) -> str:
    commands = " or ".join(f"`bob jobs answer {decision.job} {option}`" for option in decision.options)
    return f"{decision.shown}\nAnswer with {commands}."


def _files(home: Home, result: Result | None) -> list[str]:
    return [str(artifacts.export(home, artifact)) for artifact in (result.files if result else ())]
