"""Where a bot takes its turn."""

import threading
from dataclasses import dataclass
from enum import Enum, auto

from bobcrew.bots.roster import Roster
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs.context import Context
from bobcrew.runtime.outbox import LEADER
from bobcrew.runtime.received.kinds import Received


class Stopped(Exception):
    """Nobody is waiting for the answer any more."""


class Rights(Enum):
    OWNER = auto()
    GUEST = auto()
    """No MCP tools, no schedules and no coding agent."""
    VISITOR = auto()
    """A guest in a room that may be an owner's too, so its memory and reminders are left alone as well."""


@dataclass(frozen=True, kw_only=True)
class Scene:
    home: Home
    roster: Roster
    room: str
    origin: str
    """The room that `room` was opened from, or else `room`. Memory is kept for it, and reaches no other."""
    present: tuple[str, ...] = (LEADER,)
    """The bots that are in the room."""
    message: int | None = None
    """The inbox row that is being answered. The history that bots are shown ends before it."""
    files: tuple[Received, ...] = ()
    """What the person sent for the matter in hand. Every bot is shown them, as text from outside."""
    rights: Rights = Rights.OWNER
    """Of the person whose words are answered."""
    job: Context | None = None
    askers: tuple[str, ...] = ()
    """The bots that wait for this answer, the first of them the one that the person spoke to."""
    stops: tuple[threading.Event, ...] = ()
    """Any of these ends the turn."""
    questions: threading.Semaphore | None = None
    """How many more times bots may ask each other in this turn."""

    def check(self) -> None:
        """Raise if the turn must stop."""
        if self.job:
            self.job.check()
        if any(stop.is_set() for stop in self.stops):
            raise Stopped
