"""The agents that tasks are assigned to."""

from collections.abc import Sequence
from pathlib import Path

from bobcrew.runtime.agents.lookup import agent_named, default_agent
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import Home
from bobcrew.workshops.software import backlog, repository
from bobcrew.workshops.software.plan import Site


def last_resort(home: Home, root: Path) -> str:
    """Where nothing names a sprint's agent: the best installed, or else the one that the next task is assigned to."""
    try:
        return default_agent(home.settings)
    except BadInput:
        if not (root / ".git").exists():
            raise
        with home.store.write() as session:
            tasks = backlog.unfinished(session, repository.register(session, repository.Repository(root)))
        if agent := next((task.agent for task in tasks if task.agent), None):
            return agent
        raise


def require_agents(home: Home, site: Site, tasks: Sequence[backlog.Task]) -> None:
    """One that is missing would end the sprint after others had been paid."""
    for task in tasks:
        try:
            agent_named(site.agent if site.agent_given else task.agent or site.agent, home.settings)
        except BadInput as error:
            raise BadInput(
                f"{task.id} is assigned to {task.agent}. {error}\nOr give the sprint an --agent, or assign another "
                f"with `bob backlog edit {task.id} --agent AGENT`."
            ) from error
