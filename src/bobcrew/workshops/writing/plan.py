"""What a writing plan stores, and what a finished job leaves for the next change."""

from typing import Any, Self

from pydantic import BaseModel, ValidationError

from bobcrew.runtime.artifacts import Artifact
from bobcrew.runtime.errors import BobError
from bobcrew.runtime.jobs.records import Result
from bobcrew.runtime.received.kinds import Received
from bobcrew.workshops.protocol import Answer, Plan

VERSION = 1
AUDITOR = "auditor"
RESEARCHER = "researcher"
ALONE = "documents"
"""The room whose folder and work log are used where there is no conversation."""
WORDS_PER_PART = 1200
"""What one answer is asked to hold, far below any model's limit."""


class Named(BaseModel, frozen=True):
    name: str
    """Of its files, without the ending."""
    title: str
    author: str


class Document(Named, frozen=True):
    """One to write, or the work to do on one that was delivered."""

    words: int
    """How many are to be written."""
    measured: bool = True
    """False if nobody named a length, so that `words` is a guess to which the text is not held."""
    sections: tuple[str, ...] = ()
    """The headings to write under. With none, a new document is one piece, and a delivered one is edited throughout."""
    remove: tuple[str, ...] = ()
    order: tuple[str, ...] = ()
    retitled: bool = False
    rewrites: bool = True
    """False if it is only to be retitled or rearranged, or to lose sections."""

    @property
    def sections_per_part(self) -> int:
        return max(1, WORDS_PER_PART * len(self.sections) // self.words)


class Task(BaseModel, frozen=True):
    bot: str
    text: str
    web: bool = False
    mcp: bool = False


class Delivered(Named, frozen=True):
    files: tuple[Artifact, ...]
    """The Markdown first."""
    copies: tuple[str, ...] = ()
    """The path of each file in the room's folder, or in the one that the user named."""


class Commission(BaseModel, frozen=True):
    request: str
    answers: tuple[Answer, ...] = ()
    files: tuple[Received, ...] = ()
    changes: tuple[str, ...] = ()
    """Every change asked for, oldest first."""
    made: int = 0
    """How many of them the delivered documents already hold."""
    room: str
    origin: str
    team: tuple[str, ...]
    goal: str = ""
    out_of_scope: tuple[str, ...] = ()
    criteria: tuple[str, ...] = ()
    documents: tuple[Document, ...] = ()
    tasks: tuple[Task, ...] = ()
    """In their order: those who prepare notes, the authors, the auditor."""
    docx: bool = False
    sends: bool = False
    """Whether the leader then prepares a call that sends it, for the user to approve."""
    reminds: bool = False
    notices: tuple[str, ...] = ()
    """What code changed in the proposal or found on the way, for the brief."""
    earlier: tuple[Delivered, ...] = ()
    unmet: tuple[str, ...] = ()
    """What the last audit of `earlier` left open."""
    resumes: str | None = None
    """The failed job whose finished steps this one takes over."""
    steers: tuple[str, ...] = ()
    """What the user said while that job ran."""
    out: str | None = None
    """The folder to save in, if not the room's."""
    budget: float | None = None
    """In dollars. The daily cap holds in any case."""
    guest: bool = False
    """Whether it is for a guest, who has no use of the owner's tools."""

    def but(self, **changed: Any) -> Self:
        return self.model_copy(update=changed)

    @property
    def facts(self) -> list[str]:
        """The user's own words. A default that they let stand is not among them."""
        given = (answer.text for answer in self.answers if answer.text != answer.question.default)
        return [self.request, *given, *self.changes]

    @property
    def preparing(self) -> list[Task]:
        """The tasks that end in notes. An author that needs the web makes notes first, too."""
        authors = {document.author for document in self.documents}
        return [
            task for task in self.tasks if task.bot != AUDITOR and (task.web or task.mcp or task.bot not in authors)
        ]

    def was_delivered(self, document: Document) -> bool:
        return any(each.name == document.name for each in self.earlier)


class Delivery(BaseModel, frozen=True):
    """A result's `facts`."""

    job: str
    documents: tuple[Delivered, ...]
    written: bool
    """Whether every part was written."""
    finished: bool
    """Whether the audit ended, too."""
    missing: tuple[str, ...] = ()
    unmet: tuple[str, ...] = ()
    steers: tuple[str, ...] = ()


def stored(plan: Plan) -> Commission:
    if plan.version > VERSION:
        raise BobError("A later release of Bob made this writing plan. Upgrade Bob to go on with it.")
    return Commission.model_validate(plan.body)


def delivery_of(result: Result | None) -> Delivery | None:
    try:
        return Delivery.model_validate(result.facts) if result else None
    except ValidationError:
        return None
