"""All that Bob knows of any coding agent."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from pydantic import BaseModel

from bobcrew.runtime.errors import BobError
from bobcrew.runtime.processes import Watch
from bobcrew.runtime.spend import Usage

ANSWER_SECONDS = 600.0

Meter = Callable[[Usage], None]


class AgentUnavailable(BobError):
    """The agent cannot work at all, whatever the task: it is not installed, not logged in, or over a limit."""


class Attempt(BaseModel, frozen=True):
    """How an agent's run ended. Whether the task is done is for Bob's checks to say."""

    trouble: str | None = None
    """Why the run ended badly, if it did."""
    said: str = ""
    """The agent's last words."""
    conversation: str | None = None
    """What continues the agent's conversation, where it keeps one."""
    conversation_usd: float = 0.0
    """What that conversation has cost so far."""


@dataclass(frozen=True, kw_only=True)
class Assignment:
    title: str
    prompt: str
    folder: Path
    timeout: float
    watch: Watch
    earlier: Attempt | None = None
    """The attempt to follow on from."""


class CodingAgent(Protocol):
    name: str
    """For people to read. It holds none of the agent's arguments, which may be secret."""

    def work(self, assignment: Assignment, meter: Meter) -> Attempt:
        """Edit the assignment's folder."""

    def answer(self, prompt: str, schema: dict[str, Any], folder: Path, meter: Meter) -> object:
        """Read `folder` and answer with JSON that should fit `schema`. None if the answer held no JSON."""
