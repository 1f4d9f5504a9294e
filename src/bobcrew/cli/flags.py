"""The flags of every command that may start a sprint."""

import math
from dataclasses import dataclass
from typing import Annotated

from cyclopts import Parameter

from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import Home
from bobcrew.workshops.software import planning
from bobcrew.workshops.software.config import MAX_PARALLEL
from bobcrew.workshops.software.plan import TASK_SECONDS, Site
from bobcrew.workshops.software.repository import Repository


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Flags:
    agent: str | None = None
    """claude, codex, builtin, acp:COMMAND or command:COMMAND."""
    parallel: int | None = None
    """How many agents work at once. Default: what Bob has learned, up to `parallel` in .bob/config.toml."""
    budget: float | None = None
    """Dollars after which the sprint stops and asks. Default: `budget` in .bob/config.toml, or 20."""
    task_timeout: float = TASK_SECONDS
    """Seconds that the agent gets for each attempt at a task."""
    project: str | None = None
    """The project that it is for. Default: the first that has open tasks."""
    local: bool = False
    """Fetch and push nothing, and end in a local branch."""
    detach: bool = False
    """Hand the sprint to a worker, starting one if there is none."""
    yes: Annotated[bool, Parameter(alias="-y")] = False
    """Take the default for each question that has one."""

    def check(self) -> None:
        require_positive("--task-timeout", self.task_timeout, "seconds")
        require_positive("--budget", self.budget, "dollars")
        if self.parallel is not None and not 1 <= self.parallel <= MAX_PARALLEL:
            raise BadInput(f"--parallel must be from 1 to {MAX_PARALLEL}.")

    def site(self, home: Home, here: Repository) -> Site:
        given = {"parallel": self.parallel, "budget": self.budget, "push": False if self.local else None}
        overrides = {name: value for name, value in given.items() if value is not None}
        site = planning.site_of(home, here.root, agent=self.agent, overrides=overrides)
        return site.model_copy(update={"task_timeout": self.task_timeout})


DEFAULTS = Flags()


def require_positive(flag: str, value: float | None, unit: str) -> None:
    if value is not None and not 0 < value < math.inf:
        raise BadInput(f"{flag} must be a number of {unit} above 0.")
