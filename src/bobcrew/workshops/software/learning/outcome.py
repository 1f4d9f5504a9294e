"""One sprint in numbers, and what they say of it. Pure."""

from pydantic import BaseModel

from bobcrew.runtime.artifacts import Artifact
from bobcrew.runtime.numerals import counted

CONFLICTED_SHARE = 1 / 3
"""Of a sprint's tasks, for the sprint to count as conflicting."""
FAILED_SHARE = 1 / 3
RETRIES_PER_TASK = 1.0
BUDGET_SHARE = 0.8
"""A sprint that reaches any of these three was strained."""
FEWEST_TASKS = 2
"""A sprint of fewer cannot show that tasks go well together."""


class Outcome(BaseModel, frozen=True):
    sprint: str
    repository: int
    project: str
    tasks: int
    """Those on which an agent's work was judged."""
    parallel: int
    conflicts: int = 0
    """Tasks that conflicted with one that landed first, or failed together with it."""
    retries: int = 0
    failed: tuple[str, ...] = ()
    """Backlog ids."""
    cost_usd: float = 0.0
    budget: float
    pairing: bool = False
    conflicted_files: tuple[str, ...] = ()
    first_failures: tuple[str, ...] = ()
    """For each task whose first attempt failed a check, that check."""
    flaky: tuple[str, ...] = ()
    journal: Artifact | None = None

    @property
    def conflicting(self) -> bool:
        return self.conflicts > 0 and self.conflicts >= CONFLICTED_SHARE * self.tasks

    @property
    def clean(self) -> bool:
        return self.tasks >= FEWEST_TASKS and not self.conflicts

    @property
    def failing(self) -> bool:
        return bool(self.failed) and len(self.failed) >= FAILED_SHARE * self.tasks

    @property
    def strained(self) -> bool:
        retried = self.retries >= RETRIES_PER_TASK * max(self.tasks, FEWEST_TASKS)
        return self.failing or retried or self.cost_usd >= BUDGET_SHARE * self.budget

    @property
    def smooth(self) -> bool:
        return self.tasks >= FEWEST_TASKS and not (self.failed or self.strained)

    @property
    def in_words(self) -> str:
        return (
            f"Up to {self.parallel} at a time. {counted(self.conflicts, 'task')} of {self.tasks} conflicted, "
            f"with {retries_in_words(self.retries)}."
        )


def retries_in_words(count: int) -> str:
    return f"{count:,} {'retry' if count == 1 else 'retries'}"
