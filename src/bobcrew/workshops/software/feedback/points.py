"""The values that feedback passes through: a reader makes points of it, and code makes changes of those."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel

Action = Literal["add", "note", "reopen", "up", "down", "remove", "none"]
About = Literal["project", "bob", "unclear"]
WORKS, WRONG, MOST, MORE = "works", "wrong", "most", "more"
"""The topics of an interview's answers. The last is a model's follow-up."""


class Point(BaseModel, frozen=True):
    words: str
    """The user's own."""
    about: About = "project"
    leaning: Literal["project", "bob"] = "project"
    """The likelier, where it is unclear."""
    sentiment: int = 0
    action: Action = "add"
    tasks: tuple[str, ...] = ()
    title: str = ""
    details: str = ""
    milestone: str = ""
    after: tuple[str, ...] = ()
    first: bool = False
    """Whether the user wants it ahead of everything else."""


class Change(BaseModel, frozen=True):
    action: Action | Literal["hint"]
    backlog: Literal["project", "system"] | None = "project"
    task: str | None = None
    """None for a task that has yet to be added."""
    title: str = ""
    details: str = ""
    """A new task's details, or what is added to those of another."""
    project: str = ""
    milestone: str = ""
    after: tuple[str, ...] = ()
    """Ids, or the titles of tasks that earlier changes add."""
    first: bool = False
    words: str = ""
    was: str = ""
    becomes: str = ""


class Link(BaseModel, frozen=True):
    task: str
    words: str


class Veto(BaseModel, frozen=True):
    what: str
    why: str


class Proposal(BaseModel):
    changes: list[Change] = []
    links: list[Link] = []
    vetoes: list[Veto] = []


@dataclass(frozen=True, kw_only=True)
class Card:
    """A task, as far as feedback needs to know it."""

    id: str
    title: str
    status: str = "todo"
    details: str = ""
    project: str = "default"
    milestone: str = ""
    after: tuple[str, ...] = ()
    landed: str = ""
    """The commit and branch of one that is done."""
    held: bool = False
    """Whether an unfinished sprint has it."""


@dataclass(frozen=True, kw_only=True)
class Board:
    """A repository's backlog at one moment."""

    cards: Mapping[str, Card] = field(default_factory=dict)
    """By id, in order."""
    project: str = "default"
    """Where a new task goes, unless it is linked to a task of one of the `open_projects`."""
    open_projects: frozenset[str] = frozenset()
    name: str = ""
    """The repository's folder."""
    system: Mapping[str, Card] = field(default_factory=dict)
    """The unfinished tasks of the system backlog."""
