"""What discovery finds. A job stores these, so they may gain only fields that have defaults."""

from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel

from bobcrew.workshops.software.measuring import Measures

Severity = Literal["high", "medium", "low"]
SEVERITIES: tuple[Severity, ...] = ("high", "medium", "low")


class Reference(BaseModel, frozen=True):
    path: str
    line: int = 1
    note: str = ""
    """In Markdown."""

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


class Debt(BaseModel, frozen=True):
    title: str
    """One imperative line, fit to be a task's."""
    severity: Severity
    problem: str
    remedy: str
    references: tuple[Reference, ...]
    measured: bool = True
    """Whether code found it. Otherwise it is a model's judgement, of which code checked only the references."""


class Part(BaseModel, frozen=True):
    path: str
    """A file, or a folder with a slash at its end. A folder is without those parts that lie inside it."""
    files: int
    lines: int
    imports: tuple[str, ...] = ()
    """Other parts, the most used first."""
    summary: str = ""
    """In its authors' words."""


class KeyFile(BaseModel, frozen=True):
    path: str
    defines: dict[str, int]
    """The line of each public name."""


class Manifest(BaseModel, frozen=True):
    path: str
    name: str = ""
    description: str = ""
    needs: tuple[str, ...] = ()
    tools: tuple[str, ...] = ()
    """What only development needs."""
    entries: tuple[Reference, ...] = ()
    """The commands and modules that it exposes, at its own lines."""
    targets: tuple[str, ...] = ()
    """What those lead to: a file, or `module:function`."""
    scripts: dict[str, str] = {}


class Facts(BaseModel, frozen=True):
    """What code measured."""

    name: str
    commit: str
    measures: Measures
    files_read: int
    left_out: int
    """Vendored and generated files."""
    parts: tuple[Part, ...]
    central: tuple[str, ...]
    """The files that others import most."""
    key_files: tuple[KeyFile, ...]
    largest: tuple[Reference, ...]
    entries: tuple[Reference, ...]
    manifests: tuple[Manifest, ...]
    tests: dict[str, int]
    """How many test files each place holds."""
    checks: tuple[str, ...]
    setup: str | None
    automation: tuple[str, ...]
    """The files that set up continuous integration."""
    churn: dict[str, int]
    """The files that recent commits changed most, and how often."""
    debt: tuple[Debt, ...]


class Account(BaseModel, frozen=True):
    """What a model proposed and code let through. Without an `author` it is empty."""

    author: str = ""
    absence: str = ""
    """Why there is no author."""
    overview: tuple[str, ...] = ()
    roles: dict[str, str] = {}
    flow: tuple[str, ...] = ()
    data: tuple[str, ...] = ()
    knowledge: tuple[str, ...] = ()
    debt: tuple[Debt, ...] = ()
    vetoes: tuple[tuple[str, str], ...] = ()
    """What code threw out, and why."""


def ranked(debt: Iterable[Debt]) -> list[Debt]:
    return sorted(debt, key=lambda item: (SEVERITIES.index(item.severity), not item.measured))
