"""A sprint's plan: all that a job needs in order to run it, and the brief that shows it."""

from pathlib import Path

from pydantic import BaseModel

from bobcrew.runtime.jobs.records import Job
from bobcrew.runtime.received.kinds import Received
from bobcrew.workshops.protocol import Brief, Plan, Step
from bobcrew.workshops.software import projects
from bobcrew.workshops.software.config import Config

VERSION = 2
TASK_SECONDS = 1800.0
MAX_TASKS = 12


class PlannedTask(BaseModel, frozen=True):
    id: str
    title: str
    details: str = ""
    after: tuple[str, ...] = ()
    agent: str | None = None
    """None for the sprint's own."""


class Site(BaseModel, frozen=True):
    """Where a sprint works, and by what rules."""

    root: Path
    new: bool = False
    """Whether Bob is to create the folder."""
    base_name: str
    base: str | None
    """The commit to start from. None where there is none yet."""
    config: Config
    agent: str
    agent_given: bool = False
    """Whether the user named the agent for this very sprint, which outranks those of its tasks."""
    task_timeout: float = TASK_SECONDS
    remote: str | None = None
    """Where the result is pushed."""
    moving: bool = False
    """Whether the result is rebased onto whatever `base_name` has gained meanwhile."""
    extends: bool = False
    """Whether `base_name` is an open pull request's branch, which the result is added to."""
    website: bool = False
    """Whether it is a static site that Bob keeps for its owner, who gets files and not a branch."""
    adapts: bool = False
    """Whether Bob chooses `config.parallel`. It does unless a flag has."""
    ceiling: int | None = None
    """`parallel`, if the repository's configuration sets it."""
    founded: bool = False
    """Whether Bob started it from nothing. Its first code must then pass outright, and missing checks are detected."""
    untracked: tuple[str, ...] = ()
    """Files of the user's checkout that no commit may add, as git would then refuse the merge."""


class Origin(BaseModel, frozen=True):
    """What a worker needs to know of a checkout that it cannot see."""

    home: str
    repository: int
    urls: tuple[str, ...]
    """The remote as git reaches it and, if that differs, as it is written. Without credentials."""
    forge: bool
    """Whether pull requests are opened there."""
    user: dict[str, str]
    """Git's `user.name` and `user.email`, as far as they are set."""
    excluded: tuple[str, ...]
    """The patterns in .git/info/exclude."""


class Sprint(BaseModel, frozen=True):
    site: Site
    goal: str
    request: str = ""
    """The user's own words, which every agent gets."""
    asked_in: Path | None = None
    """The repository that the user was in when they asked."""
    follows: str | None = None
    """The ended sprint that this one makes a change to."""
    replaces: tuple[str, ...] = ()
    """The backlog ids of that sprint's tasks. Those that it did not finish are planned afresh here."""
    tasks: tuple[PlannedTask, ...]
    from_backlog: bool = False
    """Whether the tasks' ids are the backlog's. Otherwise they join the backlog when the sprint starts."""
    out_of_scope: tuple[str, ...] = ()
    constraints: tuple[str, ...] = ()
    project: str = projects.DEFAULT
    intent: str = ""
    """The project's intent document, as it was when the sprint was planned."""
    carried: dict[str, str] = {}
    """For tasks that were done but never delivered, the commits that they start from."""
    later: bool = False
    """Whether time may pass before it starts. Its base is then chosen afresh, and so are its tasks if it has none."""
    unfounded: tuple[str, ...] = ()
    """For a website, the facts on its last version that did not come from its owner."""
    pairing: bool = False
    """Whether its agent works in the terminal, with the user."""
    advice: tuple[str, ...] = ()
    """Each way in which hints, measures or earlier sprints bear on this one, with its reason."""
    discovery: bool = False
    """Whether its one task is to document the code, which Bob does itself."""
    files: tuple[Received, ...] = ()
    """What the user sent, which every agent gets."""
    pictures: dict[str, str] = {}
    """For a website, the names of those that this sprint adds to it, with their paths there."""
    origin: Origin | None = None
    """Set if any of a team's workers may carry it."""
    stays: str = ""
    """Why none may, on a store that a team shares."""


def stored(plan: Plan) -> Sprint:
    sprint = Sprint.model_validate(plan.body)
    if plan.version > 1:
        return sprint
    # Its brief promised one agent at a time, and three runs to a task.
    config = sprint.site.config.model_copy(update={"parallel": 1, "collaborators": 0})
    return sprint.model_copy(update={"site": sprint.site.model_copy(update={"config": config})})


def sprint_of(job: Job) -> Sprint:
    """As it was planned."""
    return stored(Plan.model_validate(job.plan))


def agent_for(site: Site, task: PlannedTask) -> str:
    return site.agent if site.agent_given else task.agent or site.agent


def collaborators(site: Site, task: PlannedTask | None = None) -> tuple[str, ...]:
    """The agents that attempt a task side by side once its retries are used up."""
    named = site.config.collaborators
    return (agent_for(site, task) if task else site.agent,) * named if isinstance(named, int) else named


def agents_of(sprint: Sprint) -> list[str]:
    site = sprint.site
    return list(dict.fromkeys(name for t in sprint.tasks for name in (agent_for(site, t), *collaborators(site, t))))


def as_plan(sprint: Sprint, resource: str | None) -> Plan:
    from bobcrew.workshops.software.website import wording

    site = sprint.site
    return Plan(
        workshop="software",
        version=VERSION,
        brief=wording.brief(sprint) if site.website else _brief(sprint),
        body=sprint.model_dump(mode="json"),
        resource=resource,
    )


def _brief(sprint: Sprint) -> Brief:
    site, count = sprint.site, len(sprint.tasks)
    agents = [agent_for(site, task) for task in sprint.tasks] or [site.agent]
    agent = " or ".join(dict.fromkeys(name.partition(":")[0] for name in agents))
    if site.new:
        where = f"A new folder, {site.root}, which I create and make a git repository"
    else:
        start = f"the latest {site.base_name} (now {site.base[:8]})" if site.base else "nothing, as it has no commits"
        where = f"The repository {site.root}, starting from {start}; uncommitted changes are not included"
    commands = ", ".join(f"`{command}`" for command in (site.config.setup, *site.config.commands) if command)
    if site.config.commands:
        checked = f"A task is kept only if it breaks nothing in: {commands}"
    else:
        checked = "There are no checks, so I can verify only that files changed (add one: bob init --check COMMAND)"
    config = site.config
    runs = count * (config.retries + 1 + len(collaborators(site)))
    span = f"{f'{count} to ' * (runs > count)}{runs} agent run{'s' * (runs != 1)}"
    merging = "Merging" if site.remote else "Merging or pushing: the result is a local branch"
    delivery = f"push the commits that pass to {site.remote}, with a pull request if it is a forge that I know"
    where += ", and any unpushed commits there are pushed with the sprint's" * bool(site.remote)
    return Brief(
        goal=sprint.goal,
        in_scope=tuple(f"{task.title}: {task.details}" if task.details else task.title for task in sprint.tasks),
        out_of_scope=(*sprint.out_of_scope, merging),
        constraints=(where, checked, *sprint.constraints, *(line.rstrip(".") for line in sprint.advice)),
        next_steps=(
            Step(
                bot="coder",
                text=f"do each task with the {agent} agent, in a worktree of its own, {config.parallel} at a time",
            ),
            Step(bot="auditor", text="run the checks on a clean copy of each commit"),
            Step(bot="leader", text=delivery if site.remote else "put the commits that pass on a sprint branch"),
        ),
        estimate=(
            f"{count} task{'s' * (count != 1)}: {span} of at most "
            f"{site.task_timeout / 60:g} minutes each, and more after a conflict. The cost depends on your agent: "
            f"I stop and ask at ${config.budget:g}, or where it gives no price at {config.token_budget:,} tokens or "
            f"{config.time_budget / 3600:g} hours."
        ),
    )
