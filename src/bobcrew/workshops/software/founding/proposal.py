"""What a model is asked for. The shape is lenient, as a retry costs money and `vetting` mends for nothing."""

import shutil
from collections.abc import Sequence
from functools import partial

from pydantic import BaseModel, Field

from bobcrew.runtime import files, prompts
from bobcrew.runtime.agents.lookup import agent_named
from bobcrew.runtime.ask import StandIn, ask
from bobcrew.runtime.errors import UnusableAnswer
from bobcrew.runtime.home import Home
from bobcrew.runtime.unicode import encodable
from bobcrew.workshops.software import checkouts, proposing, state
from bobcrew.workshops.software.plan import Site

MAX_ANSWER_TOKENS = 16_000
README_BYTES = 6000
_TOOLS = ("python3", "python", "pytest", "uv", "node", "npm", "go", "cargo", "java", "ruby", "gcc", "make")

render = partial(prompts.render, str(__package__))


class Task(BaseModel):
    title: str = Field(description="One imperative line. It becomes the commit's subject.")
    details: str = Field(default="", description="What to change, where, and how its tests show that it works.")
    after: list[int] = Field(default=[], description="The tasks of this milestone that it needs, counting from 1.")
    agent: str | None = Field(default=None, description="One of the agents listed, if there is a choice.")


class Milestone(BaseModel):
    name: str = Field(description="What the person can do once it is merged, in a few words.")
    tasks: list[Task]


class Proposal(BaseModel):
    title: str = Field(description="A name for what is asked for, in one to four words.")
    problem: str = Field(default="", description="What is wrong or missing, and for whom.")
    approach: str = Field(default="", description="How it is solved, what you assumed, and what is out of scope.")
    outcomes: list[str] = Field(default=[], description="What is true when it is done: one testable line each.")
    milestones: list[Milestone]
    checks: list[str] = Field(default=[], description="For a repository with no code: commands that run its tests.")
    setup: str | None = Field(default=None, description="Only if the checks need it: installs their dependencies.")


def propose(home: Home, site: Site, prompt: str) -> Proposal | None:
    """None from a `command:` agent that can edit files but not answer in JSON."""
    scratch = partial(checkouts.throwaway, site.root, site.base, home.path / "scratch")
    stand_in = StandIn(agent=agent_named(site.agent, home.settings), scratch=scratch)
    try:
        return ask(home, prompt, Proposal, purpose="planning", stand_in=stand_in, max_tokens=MAX_ANSWER_TOKENS)
    except UnusableAnswer:
        if home.settings.has_model or not site.agent.startswith("command:"):
            raise
        return None


def start_rules(site: Site, untracked: Sequence[str]) -> str:
    """What holds for a repository that has no code."""
    commands = site.config.commands
    return render(
        "start",
        checks=render("given_checks", commands="; ".join(commands)) if commands else render("own_checks"),
        installed=", ".join(filter(shutil.which, _TOOLS)) or "only the shell",
        untracked=", ".join(untracked) or "none",
    )


def overview(site: Site, *, from_scratch: bool) -> str:
    if not from_scratch:
        return proposing.overview(site)
    parts = [f"Name: {site.root.name}\nIt has no code yet."]
    for path in sorted(state.entries(site.root)):
        if path.name.lower().startswith("readme") and path.is_file() and not path.is_symlink():
            with path.open("rb") as file:
                parts.append(f"The start of {path.name}:\n{files.decode(file.read(README_BYTES))}")
    return encodable("\n\n".join(parts))
