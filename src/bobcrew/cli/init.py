"""`bob init`, and what `bob next` does where there is no configuration that loads."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bobcrew.cli import output
from bobcrew.cli.questions import put_to_user
from bobcrew.runtime.agents import lookup
from bobcrew.runtime.asking import Step, weigh
from bobcrew.runtime.errors import BadInput, Refused
from bobcrew.runtime.home import Home, open_home
from bobcrew.runtime.settings import Settings
from bobcrew.workshops.software import config, layout, onboarding, repairing, repository, state
from bobcrew.workshops.software.repository import Repository
from bobcrew.workshops.software.skills import reconciling

if TYPE_CHECKING:
    from bobcrew.cli.flags import Flags

_PROGRAMS = ("make", "npm", "pnpm", "yarn", "cargo", "go", "uv", "poetry")
_UNSET: dict[str, Any] = {"state": state.NO_CONFIG, "next": state.INIT}


def init(*, check: tuple[str, ...] = ()) -> None:
    """Set Bob up in this git repository. Nothing is overwritten, and nothing is committed.

    Parameters
    ----------
    check
        A shell command that every task must leave passing. Give it once for each. Default: detected.
    """
    here, home = repository.here(), open_home()
    _report(home, here, onboarding.set_up(home, here, check), given=check)


def onboard(flags: "Flags", *, reply: str | None = None) -> int:
    home, folder = open_home(), Path.cwd().resolve()
    here, written, first = repository.around(folder), list[Path](), list[str]()
    if here is None:
        first = [f"Made {folder} a git repository."]
        if question := onboarding.question_about(home, folder):
            paths = (folder / config.CONFIG, *(folder / name for name in layout.placeholders()))
            absent = [path for path in paths if not path.exists()]
            answer, outcome = put_to_user(home, question, yes=flags.yes, reply=reply, **_UNSET)
            if answer != onboarding.SET_UP:
                raise Refused(outcome, **_UNSET)
            here, written = Repository(folder), [path for path in absent if path.exists()]
        elif reply == onboarding.LEAVE:
            raise Refused(f"{folder} stays as it is.", **_UNSET)
        else:
            here = onboarding.make_repository(home, folder, "It was empty, and Bob's work needs a repository.")
    if state.detect(here.root).next == state.REPAIR_CONFIG:
        return repair(here, flags)
    _report(home, here, written + onboarding.set_up(home, here), first=first)
    return 0


def repair(here: Repository, flags: "Flags", *, force: bool = False, reply: str | None = None) -> int:
    home, stuck = open_home(), {"state": state.NO_CONFIG, "next": state.REPAIR_CONFIG}
    try:
        proposal = repairing.propose(here.root)
    except BadInput as error:
        raise BadInput(str(error), **stuck) from error
    outcome = "The configuration needs no repair."
    if proposal:
        ruling = weigh(Step(what="repair the configuration", destroys=proposal.alters), home.settings.ask)
        if ruling.ask or reply == repairing.LEAVE:
            question, agreed = repairing.ask(home, proposal, ruling.reason), flags.yes or force
            if agreed or reply:
                output.note(f"{proposal.fault}\n{proposal.shown()}")
            _, outcome = put_to_user(home, question, yes=agreed, reply=reply, **stuck)
        else:
            outcome = repairing.apply(home, proposal, ruling.reason)
    found = state.detect(here.root)
    if found.next == state.REPAIR_CONFIG:
        raise Refused(f"{outcome} {found.detail}", **stuck)
    with home.store.write() as session:
        repository.register(session, here)
    checks = config.load(here.root).commands
    output.result(
        "\n".join([outcome, *_check_lines(checks), "Next: `bob next`."]),
        repository=str(here.root),
        checks=checks,
        files=[str(here.root / config.CONFIG)] if proposal else [],
        outcome=outcome,
        warnings=proposal.warnings if proposal else (),
        state=found.state,
        next=found.next,
    )
    return 0


def _report(
    home: Home, here: Repository, written: Sequence[Path], *, given: Sequence[str] = (), first: Sequence[str] = ()
) -> None:
    chosen, agents, found = config.load(here.root), lookup.installed(), state.detect(here.root)
    (agent, choice), left_out = _agent(chosen, home.settings), layout.left_out(here.root)
    offer = reconciling.offer(home, here.root)
    lines = [*first, *([f"Wrote {path}" for path in written] or [f"{here.root} is already set up."])]
    lines += [f"Left out {name}: {obstacle}." for name, obstacle in left_out.items()]
    none = "The first sprint sets them up" if found.state == state.GREENFIELD else "Add one: bob init --check COMMAND"
    lines += _check_lines(chosen.commands) if chosen.checks else [f"No checks were found. {none}."]
    if given and set(chosen.commands) - {command.strip() for command in given}:
        lines.append(f"The checks that are tables stay. To drop one, edit {config.CONFIG}.")
    lines += [f"Agents installed: {', '.join(agents) or 'none'}", choice, offer, "Next: `bob next`."]
    output.result(
        "\n".join(lines),
        repository=str(here.root),
        checks=chosen.commands,
        setup=chosen.setup,
        files=[str(path) for path in written],
        left_out=left_out,
        agents=agents,
        agent=agent,
        offer=offer,
        state=found.state,
        next=found.next,
    )


def _check_lines(commands: Sequence[str]) -> list[str]:
    used = {part.split()[0] for command in commands for part in command.split("&&") if part.strip()}
    absent = [program for program in _PROGRAMS if program in used and not shutil.which(program)]
    lines = [f"Check: {run}" for run in commands] or [f"There are no checks. Add them to {config.CONFIG}."]
    return lines + [f"{program} is not on your PATH. Install it before a sprint." for program in absent]


def _agent(chosen: config.Config, settings: Settings) -> tuple[str | None, str]:
    """The agent that sprints will use, and a sentence on it."""
    try:
        agent = chosen.agent or settings.agent or lookup.default_agent(settings)
        lookup.agent_named(agent, settings)
    except BadInput as error:
        return None, f"No sprint can run yet. {error}"
    return agent, f"Sprints will use {agent}. To choose another, set `agent` in {config.CONFIG}."
