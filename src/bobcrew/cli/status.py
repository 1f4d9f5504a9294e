"""`bob status`."""

from pathlib import Path

from bobcrew.cli import jobs, output
from bobcrew.runtime import decisions, progress
from bobcrew.runtime.home import Home, open_home
from bobcrew.runtime.jobs.records import Status
from bobcrew.runtime.numerals import counted
from bobcrew.workshops import waiting
from bobcrew.workshops.software import backlog, projects, repository, state
from bobcrew.workshops.software.learning import adapting
from bobcrew.workshops.software.onward import surveying
from bobcrew.workshops.software.onward.routing import Situation, Step, route
from bobcrew.workshops.software.onward.surveying import Survey
from bobcrew.workshops.software.sprint import recovery

LISTED_TASKS = 10
_STEPS = {
    Step.INIT: "`bob init`, or `bob next`.",
    Step.REPAIR_CONFIG: "`bob next`, which repairs it and keeps a copy.",
    Step.WAIT: "watch it with `bob sprint logs --follow`.",
    Step.ANSWER: "`bob answer`.",
    Step.RESUME: "`bob resume continue`, `review`, `restart` or `discard`.",
    Step.APPROVE: "`bob approve --show`.",
    Step.MERGE: "review and merge. `bob next` says how.",
    Step.PLAN: "`bob next`, which plans what you want built and starts on it.",
    Step.DISCOVER: "`bob next`, which analyses the code and documents it.",
    Step.CHOOSE: "`bob next`, which asks whether to pay debt or add a feature.",
    Step.SPRINT: '`bob next` for the next milestone, or `bob sprint run "GOAL"`.',
}


def next_line(now: Situation) -> str:
    step = route(now).step
    if step is Step.SPRINT and not now.free_tasks:
        return 'Next: no task is ready. `bob next` asks what to build, or say it at once: `bob next "YOUR WORDS"`.'
    return f"Next: {_STEPS[step]}"


def status(*, all: bool = False) -> None:
    """Show how this repository and its sprint stand, and the step to take next.

    Parameters
    ----------
    all
        Show every project, its spend, and all that waits for you. It works in any folder.
    """
    if all:
        from bobcrew.cli import portfolio

        portfolio.show(open_home())
    elif here := repository.around(Path.cwd()):
        _show(open_home(), here)
    else:
        text = f"{Path.cwd()} is not in a git repository. Next: `bob next`, or `git init` and then `bob init`."
        nothing: dict[str, object] = {name: [] for name in ("queued", "approvals", "unmerged", "waiting")}
        nothing |= dict.fromkeys(("interrupted", "sprint", "adaptation"))
        output.result(text, state=state.NO_CONFIG, next=Step.INIT, reason="There is no repository.", **nothing)


def _show(home: Home, here: repository.Repository) -> None:
    found = surveying.survey(home, here, surveying.live_jobs(home, here))
    now, line, chosen = found.situation, found.line, route(found.situation)
    sprint = recovery.progress(home, line[0]) if line else None
    waits = waiting.everything(home, here.root)
    lines = [found.detail, f"The backlog has {counted(len(found.tasks), 'open task')}."]
    stuck = [task for task in found.tasks if task.reason and task.id not in now.held][:LISTED_TASKS]
    lines += [f"- {task.id} {task.status}: {task.title}. {task.reason}" for task in stuck]
    lines += [f"The project {name} is not active: `bob intent resume {name}`." for name in found.resting]
    advice = None
    if now.state != state.NO_CONFIG:
        with home.store.read() as session:
            project = projects.select(session, found.number, None, here.root).name
        advice = adapting.advise(home, here.root, project)
        lines += advice.lines(unusual=True)
    if sprint:
        done = sum(task["status"] == backlog.DONE for task in sprint["tasks"])
        lines.append(
            f"Sprint {sprint['id']} ({sprint['title']}) is {sprint['status']}, "
            f"with {done} of {len(sprint['tasks'])} done. Cost: {sprint['cost']}."
        )
    lines += [f"Sprint {job.id} ({job.title}) is queued behind it." for job in line[1:]]
    lines += _of_the_sprint(home, found, chosen.step)
    lines += [f"Waiting for your approval: {', '.join(now.held)}."] * bool(now.held)
    lines += [f"Not merged yet: {', '.join(now.unmerged)}."] * bool(now.unmerged)
    if asked := [wait.id for wait in waits if wait.kind is waiting.Kind.QUESTION]:
        lines.append(f"Questions that wait: {', '.join(asked)}. `bob answer` shows them.")
    output.result(
        "\n".join([*lines, next_line(now)]),
        state=now.state,
        next=chosen.step,
        reason=chosen.reason,
        interrupted=sprint["id"] if sprint and sprint["status"] is Status.INTERRUPTED else None,
        sprint=sprint,
        queued=[job.id for job in line[1:]],
        approvals=now.held,
        unmerged=now.unmerged,
        waiting=[wait.facts for wait in waits],
        adaptation=advice and advice.as_json(),
    )


def _of_the_sprint(home: Home, found: Survey, step: Step) -> list[str]:
    if not found.line:
        return []
    job = found.line[0]
    if step is Step.WAIT:
        lately = [f"Lately: {event}" for event in progress.since(home.store, job.id)[-1:]]
        return lately + ["It pauses once its agents have finished their attempts."] * job.paused
    with home.store.read() as session:
        decision = decisions.open_for(session, job.id)
    if decision:
        return [jobs.how_to_answer(decision)]
    running = recovery.clear_stale_locks(home, job)
    return [f"{running} of its commands still run; continue, restart and discard end them first."] * bool(running)
