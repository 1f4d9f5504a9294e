"""`bob jobs`, and the way in which any command runs a job."""

import time
from collections.abc import Callable

from cyclopts import App
from sqlalchemy.orm import Session

from bobcrew.cli import desk, job_following, job_lists, output
from bobcrew.runtime import artifacts, decisions, leases, progress
from bobcrew.runtime.errors import BadInput, BobError, Busy, NeedsAnswer
from bobcrew.runtime.home import Home, open_home
from bobcrew.runtime.jobs import attendance, hosts, records, routing, workers
from bobcrew.runtime.jobs.records import Job, Result, Status
from bobcrew.workshops import registry, statuses

CANCEL_WAIT_SECONDS = 10.0
_ENDED = (Status.DONE, Status.FAILED, Status.CANCELLED)

app = App(name="jobs", help="List, follow, resume, answer and cancel jobs.")
app.default(job_lists.list_jobs)
app.command(job_lists.list_jobs, name="list")
app.command(job_lists.list_workers, name="workers")


@app.command
def show(job_id: str, /) -> None:
    """Show a job's progress, and its question or its result."""
    home = open_home()
    with home.store.read() as session:
        job = records.find(session, job_id)
        summary, decision = job_lists.summary(session, home, job), decisions.open_for(session, job_id)
        stands = statuses.in_words(session, home, job)
    registry.collect(home, job)
    events, files = [str(event) for event in progress.since(home.store, job_id)], _files(home, job.result)
    if job.result:
        last = job.result.report
    else:
        last = how_to_answer(decision) if decision else summary["held_up"] or records.next_step(job, summary["status"])
    text = "\n".join([f"{job.title} ({stands})", *events, last, *files])
    output.result(
        text, **(job.result.facts if job.result else job.interim or {}) | summary, progress=events, files=files
    )


@app.command
def follow(job_id: str, /) -> int:
    """Show a job's progress as it comes, wherever it runs, and exit as the job does. Ctrl-C leaves it running."""
    home = open_home()
    job, state = job_following.until_at_rest(home, job_id)
    if job.result:
        return report(home, job.result.model_copy(update={"facts": job.result.facts | {"id": job_id, "status": state}}))
    with home.store.read() as session:
        decision = decisions.open_for(session, job_id)
    raise _at_rest(job, state, decision)


@app.command
def resume(job_id: str, /) -> int:
    """Continue an interrupted or paused job here. Its finished steps are not repeated."""
    return go_on(open_home(), job_id)


@app.command
def answer(job_id: str, option: str, /) -> int:
    """Answer the question that a job waits on, and let it go on."""
    home = open_home()
    with home.store.write() as session:
        job, decision = _unfinished(session, home, job_id), decisions.open_for(session, job_id)
        if decision:
            decision.settle(option)
        elif not (records.status(session, job) is Status.INTERRUPTED and decisions.was_last(session, job_id, option)):
            raise BadInput(f"Job {job_id} has no open question. `bob jobs show {job_id}` shows how it stands.")
    return go_on(home, job_id, in_worker=job.detached)


@app.command
def cancel(job_id: str, /, *, abandon: bool = False) -> None:
    """End a job, wherever it runs. What it has finished is kept.

    Parameters
    ----------
    abandon
        End it without putting its work away, as when the only machine that could do that is gone.
    """
    home = open_home()
    with home.store.write() as session:
        job = _unfinished(session, home, job_id)
        if abandon and leases.is_held(session, job.lease):
            raise Busy(f"Job {job_id} is running, so it can put its work away. Cancel it without --abandon.")
        job.cancelling, job.dispatched = True, job.dispatched if job.worker else None
        if abandon:
            records.finish(session, job, Result(ok=False, report="The job was abandoned. Its work was left as it lay."))
    _wait_while(lambda: _is_carried(home, job_id))
    if status_of(home, job_id).wants_a_process:
        job, _ = registry.carry(home, job_id, lambda event: None)
        if not (job.finished or registry.can_carry(home, job)):
            _wait_while(lambda: status_of(home, job_id) not in _ENDED and workers.could_take(home, job_id))
            if status_of(home, job_id) not in _ENDED:
                output.note(
                    f"It ends once a worker has put its work away, or now with `bob jobs cancel {job_id} --abandon`."
                )
    show(job_id)


def _wait_while(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + CANCEL_WAIT_SECONDS
    while condition() and time.monotonic() < deadline:
        time.sleep(0.1)


def go_on(home: Home, job_id: str, *, in_worker: bool = False) -> int:
    with home.store.write() as session:
        job = _unfinished(session, home, job_id)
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
        registry.collect(home, job)
        if job.result:
            return job.result
        with home.store.read() as session:
            decision = decisions.open_for(session, job_id)
        if decision is None or not output.can_prompt():
            raise _at_rest(job, state, decision)
        handed_over = not desk.ask(home, decision) or handed_over


def _at_rest(job: Job, state: Status, decision: decisions.Decision | None) -> BobError:
    standing = (job.interim or {}) | {"id": job.id}
    if decision is None:
        return Busy(f"Job {job.id} is {state}. {records.next_step(job, state)}", **standing).as_logged()
    offered = {"options": decision.options, "trade_offs": decision.trade_offs or {}}
    return NeedsAnswer(how_to_answer(decision), **standing, **offered).as_logged()


def report(home: Home, result: Result, **more: object) -> int:
    files = _files(home, result)
    failure = {} if result.ok else {"error": result.report}
    output.result("\n".join([result.report, *files]), **result.facts, files=files, **failure, **more)
    return 0 if result.ok else BobError.exit_code


def hand_over(home: Home, job_id: str) -> int:
    coming = workers.ensure_one(home, job_id)
    with home.store.read() as session:
        why = "" if coming else routing.held_up(session, records.find(session, job_id), shared=home.store.is_shared)
    first = f"Job {job_id} waits. {why}" if why else f"A worker is taking job {job_id}."
    output.result(f"{first} Follow it with `bob jobs follow {job_id}`.", id=job_id)
    return 0


def _unfinished(session: Session, home: Home, job_id: str) -> Job:
    job = records.find(session, job_id)
    if job.ending:
        ended = statuses.ending(session, home, job)
        raise BadInput(f"Job {job_id} has already {ended}. `bob jobs show {job_id}` shows its result.")
    return job


def _is_carried(home: Home, job_id: str) -> bool:
    with home.store.read() as session:
        return leases.is_held(session, records.find(session, job_id).lease)


def status_of(home: Home, job_id: str) -> Status:
    with home.store.read() as session:
        return records.status(session, records.find(session, job_id))


def how_to_answer(decision: decisions.Decision) -> str:
    commands = " or ".join(f"`bob jobs answer {decision.job} {option}`" for option in decision.options)
    return f"{decision.shown}\nAnswer with {commands}."


def _files(home: Home, result: Result | None) -> list[str]:
    return [str(artifacts.export(home, artifact)) for artifact in (result.files if result else ())]
