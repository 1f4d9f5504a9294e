"""What a model, or an agent in its place, proposes for a request: questions, and then tasks."""

import shutil
from collections.abc import Sequence
from functools import partial
from typing import Annotated, Self, TypeVar

from pydantic import BaseModel, Field, StringConstraints, model_validator

from bobcrew.bots import enclosures
from bobcrew.runtime import prompts
from bobcrew.runtime.agents.lookup import agent_named
from bobcrew.runtime.ask import StandIn, ask
from bobcrew.runtime.errors import UnusableAnswer
from bobcrew.runtime.home import Home
from bobcrew.runtime.received.kinds import Received
from bobcrew.runtime.unicode import encodable
from bobcrew.workshops.software import (
    checkouts,
)
from bobcrew.workshops.software.git import files_at, query
from bobcrew.workshops.software.plan import MAX_TASKS, Site

T = TypeVar("T")

MAX_QUESTIONS = 3
LISTED_FILES = 150
README_CHARACTERS = 2000
_RUNTIMES = ("python3", "python", "node", "go", "cargo", "java", "make")

Line = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=300, pattern=r"^[^\x00]*$")]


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


def questions_about(
    home: Home, site: Site, request: str, specialists: str, files: Sequence[Received] = ()
) -> list[ProposedQuestion]:
    proposed = _consult(home, site, "questions", Questions, files, request=request, specialists=specialists)
    return proposed.questions if proposed else []


def tasks_for(
    home: Home, site: Site, request: str, earlier: str, files: Sequence[Received], size: int
) -> Proposal | None:
    return _consult(home, site, "plan", Proposal, files, request=request, earlier=earlier, size=size, most=MAX_TASKS)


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
