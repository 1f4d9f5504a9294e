"""`bob sprint`: run one, and watch, steer, pause or stop it."""

import math
import time
import uuid
from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

from bobcrew.cli import jobs, output
from bobcrew.cli.flags import DEFAULTS, Flags
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import Home, open_home
from bobcrew.runtime.inbox import MAX_MESSAGE_CHARACTERS
from bobcrew.runtime.jobs import records, steering
from bobcrew.runtime.jobs.records import Job, Status
from bobcrew.workshops import registry
from bobcrew.workshops.software import planning, repository, upkeep
from bobcrew.workshops.software.pairing import past
from bobcrew.workshops.software.plan import Sprint, stored
from bobcrew.workshops.software.roaming import departing, homecoming
from bobcrew.workshops.software.roaming import logs as shared_logs
from bobcrew.workshops.software.sprint import cleanup, history, holding, opening, recovery

app = App(name="sprint", help="Have coding agents work through a milestone.")

Which = Annotated[str | None, Parameter(name="--sprint", help="A sprint's id. Default: this repository's latest.")]


@app.command
def run(goal: str | None = None, /, *, flags: Flags = DEFAULTS, queue: bool = False) -> int:
    """Run a sprint, ending in a pull request or a branch. Your checkout is not touched.

    Parameters
    ----------
    goal
        What to achieve; it is planned into tasks. Default: the backlog's first milestone.
    queue
        Wait for the repository's sprint, and for the merge of work that this one needs.
    """
    flags.check()
    if goal is not None and not 0 < len(goal.strip()) <= MAX_MESSAGE_CHARACTERS:
        raise BadInput(f"A goal has 1 to {MAX_MESSAGE_CHARACTERS:,} characters. Leave it out to run the backlog.")
    here, home = repository.here(), open_home()
    if not queue:
        with home.store.read() as session:
            records.refuse_if_taken(session, here.key_in(session), "With --queue, this sprint waits for its turn.")
    if flags.local:
        homecoming.collect(home, here)
    else:
        upkeep.try_sync(home, here)
    site = flags.site(home, here)
    if flags.budget and site.agent.partition(":")[0] in ("command", "codex"):
        output.note("This agent reports no price, so its runs are capped by token_budget and time_budget instead.")
    if goal or flags.detach or queue:
        opening.preflight(home, site)
    if goal:
        sprint = planning.from_goal(home, site, goal, project=flags.project)
    elif queue:
        name, _ = planning.project_of(home, site, flags.project)
        sprint = Sprint(site=site, goal="The backlog's next milestone", tasks=(), from_backlog=True, project=name)
    else:
        sprint = holding.without_held(
            home, planning.from_backlog(home, site, flags.project), any_project=not flags.project
        )
    return start(home, sprint.model_copy(update={"later": queue or flags.detach}), detach=flags.detach, queue=queue)


@app.command
def logs(
    task: str | None = None, /, *, sprint: Which = None, follow: Annotated[bool, Parameter(alias="-f")] = False
) -> None:
    """Show what the agents did, and are doing.

    Parameters
    ----------
    task
        Show only this task's agents.
    follow
        Keep showing it until the sprint stops.
    """
    home = open_home()
    job = _chosen(home, sprint)
    task, folder, shown = _task_of(home, job, task), recovery.places_of(home, job).logs, dict[Path, int]()
    while True:
        going = follow and jobs.status_of(home, job.id) in (Status.RUNNING, Status.QUEUED)
        if job.roams and _is_elsewhere(home, job.id):
            shared_logs.bring(home, job.id)
        found = [path for path in sorted(folder.glob("*.log")) if task in (None, path.stem.split("-")[0])]
        for path in [] if output.as_json.get() else found:
            with path.open("rb") as file:
                file.seek(shown.get(path, 0))
                new = file.read()
            # A line that is still being written waits for its end.
            new = new[: new.rfind(b"\n") + 1] if going else new
            shown[path] = shown.get(path, 0) + len(new)
            output.result("\n".join(f"{path.stem}| {line}" for line in new.decode(errors="replace").splitlines()))
        if not going:
            break
        time.sleep(0.3)
    texts = {path.stem: path.read_text(errors="replace") for path in found}
    output.result(
        "" if any(texts.values()) else "No agent has logged anything.",
        id=job.id,
        logs=texts,
        files=list(map(str, found)),
    )


@app.command
def steer(message: str, /, *, task: str | None = None) -> None:
    """Tell the sprint's agents something. One that is at work hears it before its work lands.

    Parameters
    ----------
    task
        Tell only this task's agents.
    """
    home = open_home()
    job = unfinished(home)
    task = _task_of(home, job, task)
    with home.store.write() as session:
        standing = recovery.standing_of(session, job)
        if standing and task in standing.outcomes:
            raise BadInput(f"{task} has already ended. Add what you want as a task: `bob backlog add TITLE`.")
        steering.send(session, job.id, message, task)
    output.result(f"{task or 'Every unfinished task'} will get your message, unless it is already landing.", id=job.id)


@app.command
def pause() -> None:
    """Let the agents finish the attempts that they are on, and start no more. `bob resume continue` goes on."""
    home = open_home()
    job = unfinished(home)
    with home.store.write() as session:
        records.find(session, job.id).paused = True
    output.result(f"Sprint {job.id} starts nothing more. Go on with `bob resume continue`.", id=job.id)


@app.command
def stop() -> None:
    """End the sprint now. Finished tasks go on a local branch, and unfinished work is saved."""
    jobs.cancel(unfinished(open_home()).id)


@app.command
def journal(*, sprint: Which = None) -> None:
    """Show what a sprint tried, what failed, what it learned and what it cost."""
    home = open_home()
    job = _chosen(home, sprint)
    text = history.journal_of(home.store, job)
    if text is None:
        why = "left no journal" if job.finished else "writes its journal when it ends"
        raise BadInput(f"Sprint {job.id} {why}. See `bob jobs show {job.id}`.")
    output.result(text.rstrip(), id=job.id, journal=text)


@app.command
def sync() -> None:
    """Catch up with Bob's pull requests: rebase stacked ones, and put comments and failed CI in the backlog."""
    news = upkeep.sync(open_home(), repository.here())
    output.result("\n".join(news) or "There is nothing new.", news=news)


@app.command
def clean(*, days: float = cleanup.KEPT_DAYS) -> None:
    """Remove the worktrees, logs and clones of old sprints, except work that exists nowhere else.

    Parameters
    ----------
    days
        Keep those of sprints that ended less than this long ago.
    """
    if not 0 <= days < math.inf:
        raise BadInput("--days must be 0 or more.")
    cleaned = cleanup.clean(open_home(), days)
    lines = [
        *(f"Removed {folder}" for folder in cleaned.removed),
        *(f"Kept {f}: {why}" for f, why in cleaned.kept.items()),
    ]
    output.result("\n".join(lines) or "There is nothing to remove.", removed=cleaned.removed, kept=cleaned.kept)


def start(home: Home, sprint: Sprint, *, detach: bool, queue: bool = False) -> int:
    plan = departing.plan_of(home, sprint)
    with home.store.write() as session:
        job = registry.submit(session, home, plan, uuid.uuid4().hex, detached=detach, queue=queue)
        advice = past.for_pairing(session, sprint)
    output.note(f"{'Pairing' if sprint.pairing else 'Sprint'} {job}, from {sprint.site.base_name}: {plan.brief.goal}")
    if detach and (why := stored(plan).stays):
        output.note(f"Only a worker on this machine can carry it, as {why}.")
    for line in advice:
        output.note(line)
    return jobs.hand_over(home, job) if detach else jobs.report(home, jobs.carry(home, job))


def unfinished(home: Home) -> Job:
    """The sprint whose turn it is in this repository."""
    with home.store.read() as session:
        line = recovery.unfinished(session, repository.here())
    if not line:
        raise BadInput("This repository has no unfinished sprint. Start one with `bob sprint run`.")
    return line[0]


def _is_elsewhere(home: Home, job_id: str) -> bool:
    with home.store.read() as session:
        return records.find(session, job_id).carrier != home.id


def _chosen(home: Home, job_id: str | None) -> Job:
    with home.store.write() as session:
        if job_id:
            found = [job for job in (records.find(session, job_id),) if job.workshop == "software"]
        else:
            here = repository.here()
            found = [
                *recovery.unfinished(session, here),
                *history.latest(session, repository.register(session, here), 1),
            ]
    if not found:
        raise BadInput(f"Job {job_id} is no sprint." if job_id else "This repository has had no sprint yet.")
    return found[0]


def _task_of(home: Home, job: Job, task: str | None) -> str | None:
    with home.store.read() as session:
        standing = recovery.standing_of(session, job)
    known = [planned.id for planned in standing.tasks] if standing else []
    if task is not None and task.strip().lower() not in known:
        raise BadInput(f"Sprint {job.id} has no task '{task}'. Its tasks are: {', '.join(known) or 'not chosen yet'}.")
    return task and task.strip().lower()
