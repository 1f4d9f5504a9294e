"""What is known about a project, and the advice that is drawn from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from bobcrew.workshops.software.learning.outcome import Outcome
from bobcrew.workshops.software.learning.phrases import Hint, Subject

T = TypeVar("T")


class Said(NamedTuple):
    hint: Hint
    where: str
    """Words that can follow the hint, such as "for every project"."""

    def __str__(self) -> str:
        return f'your hint "{self.hint}" {self.where}'


class Codebase(NamedTuple):
    lines: int = 0
    test_files: int = 0


@dataclass(frozen=True, kw_only=True)
class Evidence:
    hints: Mapping[Subject, Said] = field(default_factory=dict)
    codebase: Codebase = field(default_factory=Codebase)
    own: Sequence[Outcome] = ()
    """The project's sprints, oldest first and without pairing."""
    others: Sequence[Outcome] = ()
    feedback: Sequence[int] = ()
    """The sentiment of each recent piece: -1, 0 or 1."""
    ceiling: int | None = None
    """`parallel`, if the repository's configuration sets it."""
    adapt: bool = True


@dataclass(frozen=True)
class Setting(Generic[T]):
    value: T
    reason: str
    """A whole sentence, which starts with the value."""
    usual: bool = False
    """Whether nothing that Bob has been told, has measured or has learned bears on it."""


@dataclass(frozen=True)
class Advice:
    parallel: Setting[int]
    milestone_size: Setting[int]
    mode: Setting[str]
    """`sprint` or `pair`."""

    def as_json(self) -> dict[str, dict[str, object]]:
        return {name: {"value": setting.value, "reason": setting.reason} for name, setting in vars(self).items()}

    def lines(self, *, unusual: bool = False) -> list[str]:
        return [setting.reason for setting in vars(self).values() if not (unusual and setting.usual)]
