"""The checks behind `bob doctor`. They try things, where reading a setting would prove nothing."""

import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from bobcrew.runtime import processes
from bobcrew.runtime.agents.lookup import agent_named, default_agent
from bobcrew.runtime.ask import ask
from bobcrew.runtime.errors import BobError
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs import records, workers
from bobcrew.runtime.models import choice
from bobcrew.runtime.settings import Settings

Verdict = tuple[Literal["ok", "note", "failed"], str]
"""A `note` is something absent that only part of Bob needs."""


@dataclass(frozen=True)
class Finding:
    name: str
    status: str
    detail: str


def examine(home: Home) -> list[Finding]:
    checks: dict[str, Callable[[Home], Verdict]] = {
        "home": _home,
        "variables": _variables,
        "model": _model,
        "git": _git,
        "agent": _agent,
        "jobs": _jobs,
    }
    findings = []
    for name, check in checks.items():
        try:
            findings.append(Finding(name, *check(home)))
        except BobError as error:
            findings.append(Finding(name, "failed", str(error)))
    return findings


def _home(home: Home) -> Verdict:
    with home.store.write():
        return "ok", f"{home.path}, with the database {home.store.place}"


def _variables(home: Home) -> Verdict:
    known = {f"BOB_{name.upper()}" for name in ("home", "task", *Settings.model_fields)}
    if unknown := sorted(name for name in os.environ if name.startswith("BOB_") and name not in known):
        return "note", f"Bob does not read {', '.join(unknown)}. Check the spelling."
    return "ok", "every BOB_ variable is known"


def _model(home: Home) -> Verdict:
    if not home.settings.has_model:
        return "note", str(choice.missing(home.settings, "Chat"))
    ask(home, "Answer with the one word: ready", str, purpose="doctor", max_tokens=512)
    return "ok", f"{home.settings.model} answers"


def _git(home: Home) -> Verdict:
    return _version("git", home) if shutil.which("git") else ("note", "Software work needs git. Install it.")


def _agent(home: Home) -> Verdict:
    try:
        name = home.settings.agent or default_agent()
    except BobError as absent:
        return "note", str(absent)
    agent = agent_named(name)
    return _version(name, home) if name == agent.name else ("note", "Your own command, which was not run.")


def _version(program: str, home: Home) -> Verdict:
    ran = processes.run([shutil.which(program) or program, "--version"], folder=home.path, timeout=30)
    return ("ok", ran.tail(100)) if ran.code == 0 else ("failed", f"`{program} --version` failed: {ran.tail(200)}")


def _jobs(home: Home) -> Verdict:
    with home.store.read() as session:
        states = {job.id: records.status(session, job) for job in records.unfinished(session)}
    if stuck := [f"{job} is {state}" for job, state in states.items() if state is not records.Status.RUNNING]:
        return "note", f"{'; '.join(stuck)}. See `bob jobs show ID`."
    return "ok", f"{len(states)} running; workers: {workers.running(home)}"
