"""Turns a goal, or the backlog, into a sprint. A model or an agent proposes the tasks; this code accepts or refuses."""

import logging
import shutil
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Self, TypeVar

from pydantic import BaseModel, Field, StringConstraints, model_validator

from bobcrew.bots import enclosures
from bobcrew.runtime import prompts
from bobcrew.runtime.agents.lookup import agent_named
from bobcrew.runtime.ask import StandIn, ask
from bobcrew.runtime.errors import BadInput, UnusableAnswer
from bobcrew.runtime.home import Home
from bobcrew.runtime.received.kinds import Received
from bobcrew.runtime.unicode import encodable
from bobcrew.workshops.software import (
    assigning,
    backlog,
    bases,
    checkouts,
    config,
    continuing,
    delivery,
    projects,
    repository,
)
from bobcrew.workshops.software.config import Config
from bobcrew.workshops.software.founding import beginnings, wishes
from bobcrew.workshops.software.git import files_at, query
from bobcrew.workshops.software.learning import adapting
from bobcrew.workshops.software.plan import MAX_TASKS, PlannedTask, Site, Sprint, collaborators
from bobcrew.workshops.software.repository import Repository

T = TypeVar("T")

MAX_QUESTIONS = 3
LISTED_FILES = 150
README_CHARACTERS = 2000
_RUNTIMES = ("python3", "python", "node", "go", "cargo", "java", "make")

Line = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=300, pattern=r"^[^\x00]*$")]

log = logging.getLogger(__name__)


class ProposedQuestion(BaseModel):
    question: Line
    default: Line = Field(description="The answer to take if the person leaves it to you.")
    bot: str = Field(default="coder", description="The id of the specialist whose role it concerns.")


class Questions(BaseModel):
    questions: list[ProposedQuestion] = Field(max_length=MAX_QUESTIONS)


class ProposedTask(BaseModel):
    title: Line = Field(description="One imperative line. It becomes the commit's subject.")
    details: str = Field(
        default="", max_length=4000, description="What to change, where, and how to tell that it works."
    )
    after: list[int] = Field(default=[], description="The numbers of earlier tasks that it needs, counting from 1.")


class Proposal(BaseModel):
    goal: Line = Field(description="The outcome, in one sentence.")
    tasks: list[ProposedTask] = Field(min_length=1, max_length=MAX_TASKS)
    out_of_scope: list[Line] = Field(default=[], max_length=8)
    constraints: list[Line] = Field(default=[], max_length=8)
    checks: list[Line] = Field(default=[], max_length=3, description="For a new project only: its test commands.")

    @model_validator(mode="after")
    def _can_be_run(self) -> Self:
        if len({task.title.casefold() for task in self.tasks}) < len(self.tasks):
            raise ValueError("two tasks have the same title")
        for number, task in enumerate(self.tasks, start=1):
            if not all(0 < earlier < number for earlier in task.after):
                raise ValueError(f"task {number} can come only after tasks listed before it, counting from 1")
        return self


def site_of(home: Home, root: Path, *, agent: str | None = None, overrides: Mapping[str, object] | None = None) -> Site:
    """The site in the repository at `root`, or in a new folder there. `overrides` outrank its configuration."""
    new = not (root / ".git").exists()
    loaded = Config() if new else config.load(root)
    settings, adapts = loaded.model_copy(update=overrides), "parallel" not in (overrides or {})
    given, agent = bool(agent), agent or settings.agent or home.settings.agent or assigning.last_resort(home, root)
    site = Site(root=root, new=new, base_name="main", base=None, config=settings, agent=agent, agent_given=given)
    site = site.model_copy(update={"adapts": adapts, "ceiling": adapting.ceiling_of(loaded)})
    for name in (agent, *collaborators(site)):
        agent_named(name, home.settings)
    return site if new else bases.on_default(site.model_copy(update={"remote": delivery.remote_of(root, settings)}))


def project_of(home: Home, site: Site, name: str | None) -> tuple[str, str]:
    """The name and the intent of the project that a sprint is for."""
    if site.new:
        return projects.DEFAULT, ""
    with home.store.write() as session:
        project = projects.select(session, repository.register(session, Repository(site.root)), name, site.root)
        projects.refuse_unless_active(project)
        return project.name, projects.intent_text(site.root, project)


def questions_about(
    home: Home, site: Site, request: str, specialists: str, files: Sequence[Received] = ()
) -> list[ProposedQuestion]:
    proposed = _consult(home, site, "questions", Questions, files, request=request, specialists=specialists)
    return proposed.questions if proposed else []


def from_goal(
    home: Home,
    site: Site,
    request: str,
    *,
    earlier: str = "",
    headline: str = "",
    project: str | None = None,
    files: tuple[Received, ...] = (),
) -> Sprint:
    """`earlier` tells of a plan to revise, or of finished work to build on.

    If no plan can be had, the request is one task, named by `headline` or else by its own first line.
    """
    project, intent = project_of(home, site, project)
    if intent:
        earlier = f"The request is part of a project with this intent:\n<intent>\n{intent}\n</intent>\n\n{earlier}"
    advice = adapting.for_site(home, site, project)
    sizes = {"size": advice.milestone_size.value, "most": MAX_TASKS}
    proposal = _consult(home, site, "plan", Proposal, files, request=request, earlier=earlier, **sizes)
    sprint = _planned(site, request, headline, proposal).model_copy(
        update={"project": project, "intent": intent, "files": files}
    )
    return adapting.adapted(home, sprint, advice)


def as_one_task(home: Home, site: Site, request: str) -> Sprint:
    """With no model or agent asked."""
    project, intent = project_of(home, site, None)
    return _whole(site, request, "").model_copy(update={"project": project, "intent": intent})


def _whole(site: Site, request: str, headline: str) -> Sprint:
    title = (headline or request).strip().splitlines()[0][:200]
    details = "" if title in (request.strip(), headline.strip()) else request
    return Sprint(site=site, goal=title, request=request, tasks=(PlannedTask(id="1", title=title, details=details),))


def _planned(site: Site, request: str, headline: str, proposal: Proposal | None) -> Sprint:
    if proposal is None:
        note = "The agent gave no plan, so the whole request is one task"
        log.info("%s.", note)
        return _whole(site, request, headline).model_copy(update={"constraints": (note,)})
    if site.new:
        site = site.model_copy(update={"config": Config(checks=tuple(proposal.checks))})
    return Sprint(
        site=site,
        goal=proposal.goal,
        request=request,
        tasks=tuple(
            PlannedTask(id=str(number), title=task.title, details=task.details, after=tuple(map(str, task.after)))
            for number, task in enumerate(proposal.tasks, start=1)
        ),
        out_of_scope=tuple(proposal.out_of_scope),
        constraints=tuple(proposal.constraints),
    )


def from_backlog(home: Home, site: Site, project: str | None = None) -> Sprint:
    """The project's next milestone. Raises `bases.Unmerged` while it depends on work that is not in its base."""
    project, intent = project_of(home, site, project)
    with home.store.write() as session:
        number = repository.register(session, Repository(site.root))
        tasks = backlog.first_milestone(session, number, project)
    if not tasks:
        raise BadInput(
            'The backlog has no open task. Add one with `bob backlog add TITLE`, or run `bob sprint run "GOAL"`.'
        )
    return of_tasks(home, site, number, tasks).model_copy(update={"intent": intent})


def of_tasks(home: Home, site: Site, number: int, tasks: Sequence[backlog.Task]) -> Sprint:
    with home.store.read() as session:
        under_review = delivery.branch_for(session, number, tasks[0].id)
        founded = wishes.is_founded(session, number)
    if under_review and site.remote:
        site = bases.on_branch(site, under_review).model_copy(update={"extends": True})
    site, carried = continuing.on_top(home, site, number, continuing.left_behind(home, number, tasks))
    bases.require_merged(home, site, number, tasks, coming=carried)
    assigning.require_agents(home, site, tasks)
    sprint = Sprint(
        site=beginnings.founded(site) if founded else site,
        goal=tasks[0].milestone or (tasks[0].title if len(tasks) == 1 else f"{len(tasks)} tasks from the backlog"),
        tasks=continuing.planned(home, number, (*carried, *(task.id for task in tasks))),
        carried=carried,
        from_backlog=True,
        project=tasks[0].project,
    )
    return adapting.adapted(home, sprint)


def _consult(
    home: Home, site: Site, template: str, shape: type[T], files: Sequence[Received], **values: object
) -> T | None:
    """The answer, or None from a `command:` agent that can edit files but not answer in JSON."""
    prompt = prompts.render("bobcrew.workshops.software", template, repository=overview(site), **values)
    prompt = enclosures.after(home.store, files, prompt)
    scratch = partial(checkouts.throwaway, site.root, site.base, home.path / "scratch")
    stand_in = StandIn(agent=agent_named(site.agent, home.settings), scratch=scratch)
    try:
        return ask(home, prompt, shape, purpose="planning" if shape is Proposal else "questions", stand_in=stand_in)
    except UnusableAnswer:
        if home.settings.has_model or not site.agent.startswith("command:"):
            raise
        return None


def overview(site: Site) -> str:
    if site.base is None:
        installed = ", ".join(filter(shutil.which, _RUNTIMES)) or "only the shell"
        return (
            f"A new project. Its root is the folder {site.root.name}, which has no files yet.\nInstalled: {installed}"
        )
    names = files_at(site.root, site.base)
    listed = sorted(sorted(names, key=lambda name: name.count("/"))[:LISTED_FILES])
    parts = [
        f"Name: {site.root.name}\nChecks: {'; '.join(site.config.commands) or 'none'}",
        f"Files ({len(listed)} of {len(names)}):\n" + "\n".join(listed),
    ]
    if readme := next((name for name in names if name.lower().startswith("readme")), None):
        text = query(site.root, "cat-file", "blob", f"{site.base}:{readme}") or ""
        parts.append(f"The start of {readme}:\n{text[:README_CHARACTERS]}")
    return encodable("\n\n".join(parts))
