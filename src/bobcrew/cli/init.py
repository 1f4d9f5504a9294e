"""`bob init`."""

from bobcrew.cli import output
from bobcrew.runtime.agents import lookup
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import open_home
from bobcrew.runtime.settings import Settings
from bobcrew.workshops.software import config, layout, repository


def init(*, check: tuple[str, ...] = ()) -> None:
    """Set Bob up in this git repository. Nothing is committed.

    Parameters
    ----------
    check
        A shell command that every task must leave passing. Give it once for each. Default: detected.
    """
    here, home = repository.here(), open_home()
    written = [str(path) for path in layout.initialize(here.root, check, home.backups)]
    with home.store.write() as session:
        repository.register(session, here)
    chosen, agents = config.load(here.root), lookup.installed()
    agent, choice = _agent(chosen, home.settings)
    lines = [f"Wrote {path}" for path in written] or [f"{here.root} is already set up."]
    lines += [f"Check: {run}" for run in chosen.commands] or ["No checks were found. Add one: bob init --check COMMAND"]
    if check and set(chosen.commands) - {command.strip() for command in check}:
        lines.append(f"The checks that are tables stay. To drop one, edit {config.CONFIG}.")
    lines += [f"Agents installed: {', '.join(agents) or 'none'}", choice]
    lines.append('Next: `bob backlog add TITLE` and `bob sprint run`, or `bob sprint run "GOAL"`.')
    output.result(
        "\n".join(lines), repository=str(here.root), checks=chosen.commands, files=written, agents=agents, agent=agent
    )


def _agent(chosen: config.Config, settings: Settings) -> tuple[str | None, str]:
    """The agent that sprints will use, and a sentence on it."""
    try:
        agent = chosen.agent or settings.agent or lookup.default_agent(settings)
        lookup.agent_named(agent, settings)
    except BadInput as error:
        return None, f"No sprint can run yet. {error}"
    return agent, f"Sprints will use {agent}. To choose another, set `agent` in {config.CONFIG}."
