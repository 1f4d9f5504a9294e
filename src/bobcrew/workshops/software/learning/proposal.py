"""What a retrospective reads, and what it proposes. Pure."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from pydantic import BaseModel

from bobcrew.workshops.software.backlog import folded
from bobcrew.workshops.software.learning.outcome import Outcome

ALIKE = 0.8
"""Two of a model's proposals whose words are this alike are the same."""

Action = Literal["task", "hint", "bob", "postpone"]


class Citation(BaseModel, frozen=True):
    sprint: str
    repository: str
    """Its root."""
    project: str
    quote: str


@dataclass(frozen=True)
class Journal:
    outcome: Outcome
    root: str
    text: str

    @property
    def owner(self) -> tuple[int, str]:
        return self.outcome.repository, self.outcome.project

    def cite(self, quote: str) -> Citation:
        return Citation(sprint=self.outcome.sprint, repository=self.root, project=self.outcome.project, quote=quote)


class Proposal(BaseModel, frozen=True):
    text: str
    """What was seen, and why the change would help."""
    action: Action
    change: str
    """A task's title, a hint's words, what Bob should do better, or the id of the task to postpone."""
    details: str = ""
    owner: tuple[int, str] | None
    """The repository and project that it changes. None for a hint for every project, and for Bob."""
    citations: tuple[Citation, ...]
    pattern: str | None = None
    """What code counted, which tells it from others. None for a model's."""

    def repeats(self, earlier: "Proposal") -> bool:
        if self.pattern and earlier.pattern and self.action != "hint":
            return (self.owner, self.pattern) == (earlier.owner, earlier.pattern)
        if (self.owner, self.action) != (earlier.owner, earlier.action):
            return False
        if self.action == "hint":
            return self.change == earlier.change
        alike = SequenceMatcher(None, folded(self.change).split(), folded(earlier.change).split()).ratio() >= ALIKE
        # A model that rewords a proposal still rests it on the same lines.
        return alike or all(any(_overlap(new, old) for old in earlier.citations) for new in self.citations)


def _overlap(one: Citation, other: Citation) -> bool:
    return one.sprint == other.sprint and (one.quote in other.quote or other.quote in one.quote)
