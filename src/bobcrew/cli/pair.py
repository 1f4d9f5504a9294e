"""`bob pair`."""

import sys

from bobcrew.cli import jobs, output, sprint
from bobcrew.runtime import reasons, teaching
from bobcrew.runtime.agents.lookup import agent_named
from bobcrew.runtime.asking import Option, Step, weigh
from bobcrew.runtime.errors import BadInput, NeedsAnswer, Refused
from bobcrew.runtime.home import Home, open_home
from bobcrew.runtime.inbox import MAX_MESSAGE_CHARACTERS
from bobcrew.runtime.jobs import attendance, records
from bobcrew.runtime.jobs.records import Job, Status
from bobcrew.workshops.software import backlog, planning, projects, repository, upkeep
from bobcrew.workshops.software.pairing import choosing, past
from bobcrew.workshops.software.plan import sprint_of
from bobcrew.workshops.software.repository import Repository
from bobcrew.workshops.software.sprint import recovery

LISTED_TASKS = 15


def pair(
    task: str | None = None,
    /,
    *,
    agent: str | None = None,
    preview: str | None = None,
    project: str | None = None,
    local: bool = False,
) -> int:
    """Work on one task with your agent, in a worktree. The result passes the same gates as a sprint's.

    Parameters
    ----------
    task
        A task's id or title, or the words of a new one. Default: the one for which pairing is recommended.
    agent
        claude, codex, builtin, acp:COMMAND or command:COMMAND.
    preview
        A command to run while the agent is open, such as a dev server. Default: `preview` in .bob/config.toml.
    project
        The project that it is for.
    local
        Fetch and push nothing, and end in a local branch.
    """
    if task is not None and not 0 < len(task.strip()) <= MAX_MESSAGE_CHARACTERS:
        raise BadInput(f"A task has 1 to {MAX_MESSAGE_CHARACTERS:,} characters. Leave it out to choose one.")
    here = repository.here()
    if attendance.terminal() is None:
        needed = "a POSIX terminal, such as WSL's" if sys.platform == "win32" else "a terminal"
        raise Refused(f"Pairing needs {needed}. Run it in one, or leave the work to agents with `bob sprint run`.")
    home = open_home()
    with home.store.write() as session:
        number, line = repository.register(session, here), recovery.unfinished(session, here)
        project = project and projects.select(session, number, project, here.root).name
        chosen = task and (choosing.named(session, number, task, project) or task)
        stopped = line[0] if line and records.status(session, line[0]) is not Status.RUNNING else None
        if not (stopped and _is_for(stopped, chosen)):
            records.refuse_if_taken(session, here.key_in(session))
            stopped = None
    if stopped:
        return _go_on(home, stopped, agent, preview)
    if not local:
        upkeep.try_sync(home, here)
    overrides = {"push": False if local else None, "preview": preview and preview.strip(), "collaborators": 0}
    given = {name: value for name, value in overrides.items() if value is not None}
    site = planning.site_of(home, here.root, agent=agent, overrides=given)
    chosen = chosen or _choose(home, here, number, project)
    teaching.explain(home, "pairing.session")
    return sprint.start(home, choosing.sprint_for(home, site, chosen, project), detach=False)


def _is_for(job: Job, task: backlog.Task | str | None) -> bool:
    """Whether the job is a pairing, on `task` if one is named."""
    planned = sprint_of(job)
    if not (planned.pairing and task):
        return planned.pairing
    if planned.from_backlog:
        return not isinstance(task, str) and any(task.id == other.id for other in planned.tasks)
    return backlog.folded(task if isinstance(task, str) else task.title) == backlog.folded(planned.goal)


def _go_on(home: Home, job: Job, agent: str | None, preview: str | None) -> int:
    if agent:
        agent_named(agent, home.settings)
    with home.store.write() as session:
        records.find(session, job.id).detached = False
        choosing.change_tools(session, job, agent=agent, preview=preview and preview.strip())
    output.note(f"Going on with the pairing {job.id}: {job.title}")
    return jobs.go_on(home, job.id)


def _choose(home: Home, here: Repository, number: int, project: str | None) -> backlog.Task | str:
    with home.store.read() as session:
        active = [p.name for p in projects.listed(session, number, here.root) if p.status == projects.ACTIVE]
        unfinished = backlog.unfinished(session, number)
        theirs = [task for name in ([project] if project else active) for task in unfinished if task.project == name]
        tasks = choosing.ready(theirs, unfinished)
        advice = past.recommendations(session, tasks)
    fitting = [task for task in tasks if advice[task.id].mode == "pair"]
    step = Step(
        what="pair on a task",
        options=[Option(name=task.id, trade_off=advice[task.id].reason) for task in fitting],
        missing="" if fitting else "what you want to work on",
    )
    ruling = weigh(step, home.settings.ask)
    if not ruling.ask:
        what, why = f"Chose {fitting[0].id} for pairing: {fitting[0].title}", advice[fitting[0].id].reason
        output.note(f"{what}. {why}")
        reasons.log(home, reasons.Kind.ACTED, what, f"{why} {ruling.reason}", place=here.root)
        return fitting[0]
    reasons.log(home, reasons.Kind.ASKED, "What shall we pair on?", ruling.reason, place=here.root)
    offered = [*fitting, *(task for task in tasks if task not in fitting)][:LISTED_TASKS]
    words = _ask([f"  {task.id}: {task.title}. {advice[task.id].reason}" for task in offered], offered)
    reasons.log(home, reasons.Kind.ANSWERED, f"Pair on: {words}", "You chose it.", place=here.root)
    with home.store.read() as session:
        return choosing.named(session, number, words, project) or words


def _ask(listed: list[str], offered: list[backlog.Task]) -> str:
    terminal, default = attendance.terminal(), offered[0].id if offered else ""
    assert terminal is not None
    terminal.say("\n".join(["What shall we pair on?", *listed]))
    prompt = f"An id, or the words of a new task [{default}]: " if default else "The task, in one line: "
    while (words := terminal.ask(prompt, lambda: None)) is not None:
        if words or default:
            return words or default
    raise NeedsAnswer("No task was chosen. Name one: `bob pair TASK`.", options=[task.id for task in offered])
