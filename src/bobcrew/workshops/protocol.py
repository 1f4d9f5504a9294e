"""All that the crew knows of any workshop."""

import hashlib
import json
from collections.abc import Sequence
from enum import IntEnum
from pathlib import Path
from typing import Any, Protocol

from pydantic import BaseModel

from bobcrew.runtime.artifacts import Artifact
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.jobs.context import Context
from bobcrew.runtime.jobs.records import Result
from bobcrew.runtime.outbox import LEADER
from bobcrew.runtime.received.kinds import Received, listed


class Fit(IntEnum):
    NONE = 0
    POSSIBLE = 1
    """Nothing in the request rules the workshop out."""
    LIKELY = 2
    """The request asks for the kind of thing that the workshop builds."""
    CLEAR = 3
    """The request has words that could mean nothing else."""
    NAMED = 4
    """The request names the workshop."""


class Question(BaseModel, frozen=True):
    key: str
    """What the question settles, so that the workshop knows the answer when it sees it."""
    text: str
    default: str | None = None
    """The answer that "you choose" and `--yes` stand for. None if only the user can settle it."""
    options: tuple[str, ...] = ()
    bot: str = LEADER


class Answer(BaseModel, frozen=True):
    question: Question
    text: str


class Request(BaseModel, frozen=True):
    text: str
    folder: Path | None = None
    """Where the user is, if they are on this machine."""
    answers: tuple[Answer, ...] = ()
    delivered: Result | None = None
    """What was built, when the user is asking for a change to it."""
    room: str | None = None
    origin: str | None = None
    """The room that `room` was opened from, or else `room`."""
    team: tuple[str, ...] = ()
    """The specialists whom the leader has invited."""
    hurried: bool = False
    """Whether the user has left the remaining questions to Bob."""
    guest: bool = False
    """Whether it is a guest's. Planning it must then run no agent, and tell nothing of this machine."""
    files: tuple[Received, ...] = ()
    """What the user has sent for it, oldest first. No two have one name."""

    def new_files(self, previous: "Plan | None") -> tuple[Received, ...]:
        return tuple(file for file in self.files if not previous or file not in previous.files)

    def answers_to(self, key: str) -> list[str]:
        return [answer.text for answer in self.answers if answer.question.key == key]


class Step(BaseModel, frozen=True):
    bot: str
    text: str


class Brief(BaseModel, frozen=True):
    goal: str
    in_scope: tuple[str, ...]
    out_of_scope: tuple[str, ...]
    constraints: tuple[str, ...]
    next_steps: tuple[Step, ...]
    estimate: str
    picture: Artifact | None = None


class Plan(BaseModel, frozen=True):
    workshop: str
    version: int
    """Of `body`'s format. A workshop runs every version that it has ever written."""
    brief: Brief
    body: dict[str, Any]
    resource: str | None = None
    """What the work needs to itself, such as a repository."""
    queues: bool = False
    """Whether it waits its turn for a busy resource, instead of being refused."""
    for_guests: Brief | None = None
    """Set where the brief, and the job's questions and report, are for owners only. The room is shown this instead."""
    files: tuple[Received, ...] = ()
    """Those of its request, used or not. The crew sets them, and names each in the brief."""

    @property
    def hash(self) -> str:
        """What an approval is bound to. Plans that were stored before there were the last three fields keep theirs."""
        fields = self.model_dump(mode="json", exclude={"queues", "for_guests", *["files"] * (not self.files)})
        return hashlib.sha256(json.dumps(fields, sort_keys=True).encode()).hexdigest()


class Use(BaseModel, frozen=True):
    """What a plan does with a received file, as a workshop's optional `use_of(plan, file)` says."""

    text: str
    """It follows the file's name: what it is for, or why it is not used."""
    used: bool = True


def to_use(files: Sequence[Received]) -> str:
    """The change or the answer that files stand for when they come with no words."""
    return f"Use the attached {listed(files)}."


class Item(BaseModel, frozen=True):
    id: str
    title: str
    status: str
    note: str = ""
    """What is being done about it, or why it did not end well."""


class Link(BaseModel, frozen=True):
    label: str
    url: str


class Board(BaseModel, frozen=True):
    """How a job stands, for the web page. A workshop's optional `board(job)` gives it."""

    tasks: tuple[Item, ...] = ()
    checks: tuple[str, ...] = ()
    """The commands by which the work is judged."""
    verdict: tuple[str, ...] = ()
    """What they found of the whole, once they have."""
    links: tuple[Link, ...] = ()


class Declined(BadInput):
    """The workshop cannot do what was asked, and says why. The conversation goes on."""


class Workshop(Protocol):
    """An entry point in the group `bobcrew.workshops` is called with Bob's `Home` and returns one of these."""

    offers: str
    """What it builds, as words that can follow "I can build"."""

    def fit(self, request: Request) -> Fit:
        """Asked of every request for work, so it calls no model and imports nothing heavy."""

    def questions(self, request: Request) -> list[Question]:
        """What to ask next. Called again once those are answered, until there are none."""

    def propose(self, request: Request, previous: Plan | None, change: str | None) -> Plan:
        """A plan for the request, or `previous` with `change` made. It builds nothing."""

    def run(self, plan: Plan, context: Context) -> Result | None:
        """Do the next thing, which must be safe to repeat. Called again until it returns a result."""
