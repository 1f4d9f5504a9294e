"""`bob status`."""

from itertools import permutations
from pathlib import Path

from bobcrew.cli import jobs, output
from bobcrew.runtime import decisions, progress
from bobcrew.runtime.home import Home, open_home
from bobcrew.runtime.jobs import records
from bobcrew.runtime.jobs.records import Job, Status
from bobcrew.workshops.software import backlog, bases, repository, state
from bobcrew.workshops.software.git import commit_of, is_ancestor
from bobcrew.workshops.software.repository import Repository
from bobcrew.workshops.software.sprint import approvals, history, recovery

LISTED_TASKS = 10
_FIRST_STEPS = {
    state.INIT: "Next: `bob init`.",
    state.REPAIR_CONFIG: "Next: `bob next`, which repairs it and keeps a copy.",
    state.PLAN: 'Next: `bob next "WHAT YOU WANT BUILT"`, which plans it and starts the first sprint.',
    state.DISCOVER: "Next: `bob next`, which studies the code and documents it.",
    state.SPRINT: 'Next: `bob sprint run`, or `bob sprint run "GOAL"`.',
}


def status() -> None:
    """Show how this repository and its sprint stand, and the step to take next."""
    here = repository.around(Path.cwd())
    if here is None:
        text = f"{Path.cwd()} is not in a git repository. Next: `git init`, then `bob init`."
        nothing: dict[str, object] = {
            "interrupted": None,
            "sprint": None,
            "queued": [],
            "approvals": [],
            "unmerged": [],
        }
        return output.result(text, state=state.NO_CONFIG, next=state.INIT, **nothing)
    home, found = open_home(), state.detect(here.root)
    with home.store.write() as session:
        number, line = repository.register(session, here), recovery.unfinished(session, here)
        held = [approval.task for approval in approvals.waiting(session, number)]
        left = backlog.unfinished(session, number)
    sprint = recovery.progress(home, line[0]) if line else None
    unmerged = [] if line else _unmerged(home, here, number)
    steps = [_sprint_step(home, line[0])] if line else []
    if held:
        steps.append(("approve", f"Waiting for your approval: {', '.join(held)}. Next: `bob approve --show`."))
    if unmerged:
        steps.append(("merge", f"Not merged yet: {', '.join(unmerged)}. Next: review and merge."))
    steps = steps or [(found.next, _FIRST_STEPS[found.next])]
    lines = [found.detail, f"The backlog has {len(left)} open task{'s' * (len(left) != 1)}."]
    stuck = [task for task in left if task.reason and task.id not in held][:LISTED_TASKS]
    lines += [f"- {task.id} {task.status}: {task.title}. {task.reason}" for task in stuck]
    if sprint:
        done = sum(task["status"] == backlog.DONE for task in sprint["tasks"])
        lines.append(
            f"Sprint {sprint['id']} ({sprint['title']}) is {sprint['status']}, "
            f"with {done} of {len(sprint['tasks'])} done. Cost: {sprint['cost']}."
        )
    lines += [f"Sprint {job.id} ({job.title}) is queued behind it." for job in line[1:]]
    return output.result(
        "\n".join([*lines, *(advice for _, advice in steps)]),
        state=found.state,
        next=steps[0][0],
        interrupted=sprint["id"] if sprint and sprint["status"] is Status.INTERRUPTED else None,
        sprint=sprint,
        queued=[job.id for job in line[1:]],
        approvals=held,
        unmerged=unmerged,
    )


def _sprint_step(home: Home, job: Job) -> tuple[str, str]:
    with home.store.read() as session:
        now, decision = records.status(session, job), decisions.open_for(session, job.id)
    if now in (Status.RUNNING, Status.QUEUED):
        lately = "".join(f"Lately: {event}\n" for event in progress.since(home.store, job.id)[-1:])
        pausing = "It pauses once its agents have finished their attempts.\n" * job.paused
        return "wait", f"{lately}{pausing}Watch it with `bob sprint logs --follow`."
    if decision:
        return "answer", jobs.how_to_answer(decision)
    running = recovery.clear_stale_locks(home, job)
    left = f"{running} of its commands still run; continue, restart and discard end them first.\n" * bool(running)
    return "resume", f"{left}Next: `bob resume continue`, `review`, `restart` or `discard`."


def _unmerged(home: Home, here: Repository, number: int) -> list[str]:
    """As far as Bob knows without asking the remote."""
    name, local = here.default_branch()
    with home.store.read() as session:
        # A sprint fetches without moving any branch, so its base can be newer than both.
        last = [job for job in history.latest(session, number, 1) if recovery.sprint_of(job).site.base_name == name]
        fetched = [standing.base for job in last if (standing := recovery.standing_of(session, job))]
    branches = bases.open_branches(home, number)
    for base in {local, here.last_fetched(name), *(commit_of(here.root, commit) for commit in fetched)} - {None}:
        branches = set(bases.unmerged_branches(here.root, base, branches))
    # Merging a branch takes those beneath it along.
    beneath = {one for one, other in permutations(branches, 2) if is_ancestor(here.root, one, f"{other}^")}
    return sorted(branches - beneath)
