"""`bob resume`: the four things to do with a sprint that has stopped."""

from typing import Annotated

from cyclopts import App, Parameter

from bobcrew.cli import jobs, output
from bobcrew.cli.flags import require_positive
from bobcrew.cli.sprint import unfinished
from bobcrew.runtime import decisions, progress
from bobcrew.runtime.errors import Busy, NeedsAnswer
from bobcrew.runtime.home import Home, open_home
from bobcrew.runtime.jobs import records
from bobcrew.runtime.jobs.records import Job, Status
from bobcrew.workshops.software.sprint import abandoning, recovery

app = App(name="resume", help="Continue, review, restart or discard a sprint that has stopped.")

Force = Annotated[
    bool, Parameter(help="Go on although a worktree has uncommitted work, first saving it under refs/bob/saved/.")
]
Unused = Annotated[bool, Parameter(show=False)]
CHOICES = {
    "continue": "go on, repeating no finished task",
    "review": "only show how far it has come",
    "restart": "do the milestone again from its base",
    "discard": "put its tasks back in the backlog",
}
RECENT_EVENTS = 10


@app.default
def choose(*, force: Force = False, yes: Unused = False) -> int:
    home = open_home()
    job = unfinished(home)
    question = f"Sprint {job.id} ({job.title}) is {jobs.status_of(home, job.id)}."
    if not output.can_prompt():
        listed = "\n".join(f"  bob resume {name}: {meaning}" for name, meaning in CHOICES.items())
        raise NeedsAnswer(f"{question} Choose one:\n{listed}", id=job.id, options=list(CHOICES))
    from prompt_toolkit.shortcuts import choice

    chosen = choice(question, options=[(name, f"{name}: {meaning}") for name, meaning in CHOICES.items()])
    return take(chosen, force=force)


def take(chosen: str, *, force: bool) -> int:
    return {"continue": go_on, "review": review, "restart": restart, "discard": discard}[chosen](force=force)


@app.command(name="continue")
def go_on(*, budget: float | None = None, detach: bool = False, force: Unused = False, yes: Unused = False) -> int:
    """Go on. No finished task is repeated, and no second pull request is opened.

    Parameters
    ----------
    budget
        The sprint's new budget in dollars, counting what it has spent.
    detach
        Hand the sprint to a worker.
    """
    require_positive("--budget", budget, "dollars")
    home = open_home()
    job = unfinished(home)
    with home.store.write() as session:
        if budget:
            recovery.set_budget(session, job, budget)
        if (decision := decisions.open_for(session, job.id)) and "continue" in decision.options:
            decision.settle("continue", "You ran `bob resume continue`.")
        if detach:
            records.find(session, job.id).detached = True
    return jobs.go_on(home, job.id, in_worker=detach)


@app.command
def review(*, force: Unused = False, yes: Unused = False) -> int:
    """Show how far it has come, and change nothing."""
    home = open_home()
    job = unfinished(home)
    facts, events = recovery.progress(home, job), [str(event) for event in progress.since(home.store, job.id)]
    with home.store.read() as session:
        decision = decisions.open_for(session, job.id)
    rows = [(task["id"], task["status"], task["title"]) for task in facts["tasks"]]
    lines = [
        f"Sprint {job.id} ({job.title}) is {facts['status']}.",
        output.table(("id", "status", "title"), rows) if rows else "It has not begun.",
        *(f"{task['id']}: {task['reason']}" for task in facts["tasks"] if task["reason"]),
        *(["Lately:", *(f"  {event}" for event in events[-RECENT_EVENTS:])] if events else []),
        f"Worktrees: {facts['worktrees']}",
        f"Cost so far: {facts['cost']}",
        jobs.how_to_answer(decision) if decision else "",
    ]
    output.result("\n".join(filter(None, lines)), **facts, progress=events)
    return 0


@app.command
def restart(*, force: Force = False, yes: Unused = False) -> int:
    """Do the milestone again from its base. What the sprint has done is kept under refs/bob/saved/."""
    home = open_home()
    job = _stopped(home)
    abandoned = abandoning.abandon(home, job, restart=True, force=force)
    for place in abandoned.saved:
        output.note(f"The work of sprint {job.id} is kept at {place}")
    return jobs.report(home, jobs.carry(home, str(abandoned.successor)), saved=abandoned.saved)


@app.command
def discard(*, force: Force = False, yes: Unused = False) -> int:
    """End it, and put its tasks back in the backlog. What it has done is kept under refs/bob/saved/."""
    home = open_home()
    job = _stopped(home)
    abandoned = abandoning.abandon(home, job, restart=False, force=force)
    lines = [f"Discarded sprint {job.id}. Back in the backlog: {', '.join(abandoned.tasks) or 'nothing'}."]
    lines += [f"Its work is kept at {place}" for place in abandoned.saved]
    output.result("\n".join(lines), id=job.id, returned=abandoned.tasks, saved=abandoned.saved)
    return 0


def _stopped(home: Home) -> Job:
    job = unfinished(home)
    if jobs.status_of(home, job.id) is Status.RUNNING:
        raise Busy(f"Sprint {job.id} is running. First `bob sprint pause` it, or end it with `bob sprint stop`.")
    return job
