"""Turns a goal, or the backlog, into a sprint."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

from bobcrew.runtime.agents.lookup import agent_named
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import Home
from bobcrew.runtime.received.kinds import Received
from bobcrew.workshops.software import (
    assigning,
    backlog,
    bases,
    config,
    continuing,
    delivery,
    projects,
    proposing,
    repository,
)
from bobcrew.workshops.software.config import Config
from bobcrew.workshops.software.founding import beginnings, wishes
from bobcrew.workshops.software.learning import adapting
from bobcrew.workshops.software.plan import PlannedTask, Site, Sprint, collaborators
from bobcrew.workshops.software.proposing import Proposal
from bobcrew.workshops.software.repository import Repository

log = logging.getLogger(__name__)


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
    proposal = proposing.tasks_for(home, site, request, earlier, files, advice.milestone_size.value)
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
