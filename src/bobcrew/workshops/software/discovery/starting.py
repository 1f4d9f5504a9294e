"""Plans a discovery: a sprint with one task, which Bob does itself."""

from collections.abc import Mapping
from pathlib import Path

from bobcrew.runtime import files
from bobcrew.runtime.agents import lookup
from bobcrew.runtime.errors import Refused
from bobcrew.runtime.home import Home
from bobcrew.workshops.software import backlog, bases, config, delivery, markdown, planning, repository, state
from bobcrew.workshops.software.discovery import documents, landing
from bobcrew.workshops.software.git import files_at
from bobcrew.workshops.software.plan import PlannedTask, Site, Sprint
from bobcrew.workshops.software.repository import Repository
from bobcrew.workshops.software.sprint import opening

TITLE = "Describe the architecture and the technical debt"
MILESTONE = "Discovery"


def plan(home: Home, root: Path, *, agent: str | None, project: str | None, overrides: Mapping[str, object]) -> Sprint:
    """`overrides` outrank the configuration. The site's agent is empty unless it has to stand in for a model."""
    settings = config.load(root).model_copy(update=overrides)
    agent = "" if home.settings.has_model else agent or settings.agent or home.settings.agent or _installed()
    if agent:
        lookup.agent_named(agent, home.settings)
    remote = delivery.remote_of(root, settings)
    site = bases.on_default(Site(root=root, base_name="main", base=None, config=settings, agent=agent, remote=remote))
    _require_code(site)
    opening.preflight(home, site)
    project, _ = planning.project_of(home, site, project)
    with home.store.write() as session:
        task = backlog.add(
            session, repository.register(session, Repository(root)), TITLE, milestone=MILESTONE, project=project
        )
        # Open, it could go to an agent as any task does. Landing makes it a done one.
        task.status = backlog.REMOVED
    tasks = (PlannedTask(id=task.id, title=TITLE),)
    return Sprint(site=site, goal=TITLE, tasks=tasks, from_backlog=True, project=project, discovery=True)


def _installed() -> str:
    return next(iter(lookup.installed()), "")


def _require_code(site: Site) -> None:
    names = files_at(site.root, site.base)
    if not (site.base and any(map(state.is_code, names))):
        raise Refused(
            f"Discovery reads what is committed on {site.base_name}, and that has no code. Commit your code there, "
            "then run `bob next` again."
        )
    text = files.decode(landing.existing(site.root, site.base).get(documents.ARCHITECTURE, b""))
    if any(line.text.strip() and not line.level for line in markdown.lines(text)) and not state.has_docs(site.root):
        raise Refused(
            f"The latest {site.base_name} already has {documents.ARCHITECTURE}, which your checkout lacks. Bring that "
            f"up to date with {site.base_name}, then run `bob next` again."
        )
