"""Feedback as the store keeps it: the user's very words, and what came of them."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import JSON, ForeignKey, select
from sqlalchemy.orm import Mapped, Session, mapped_column

from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.questions import Question
from bobcrew.runtime.store.tables import Now, Serial, Table

PROJECT, BOB = "project", "bob"
UNREAD, WAITING, APPLIED, NOTED, DISCARDED = "unread", "waiting", "applied", "noted", "discarded"


class Feedback(Table):
    __tablename__ = "feedback"

    id: Mapped[Serial]
    repository: Mapped[int | None] = mapped_column(ForeignKey("repositories.id"), index=True)
    """Where it was said. None outside any repository."""
    project: Mapped[str | None]
    answers: Mapped[list[dict[str, str]]]
    """Each has a `topic`, a `question` and a `text`. A single line has only the text."""
    given: Mapped[dict[str, Any]] = mapped_column(JSON, default=dict)
    """The `about` and the `project` that the user named, if any."""
    about: Mapped[str] = mapped_column(default=PROJECT)
    """Feedback on both counts as about the project."""
    sentiment: Mapped[int] = mapped_column(default=0)
    status: Mapped[str] = mapped_column(default=UNREAD)
    reader: Mapped[str | None]
    """What made points of it: a model, an agent or the rules."""
    question: Mapped[int | None] = mapped_column(ForeignKey(Question.id))
    proposal: Mapped[dict[str, Any]] = mapped_column(JSON, default=dict)
    """The `changes`, `links` and `vetoes` as last shown, or as applied."""
    outcome: Mapped[str | None]
    created: Mapped[Now]

    @property
    def name(self) -> str:
        return f"f{self.id}"

    @property
    def text(self) -> str:
        return "\n".join(answer["text"] for answer in self.answers if answer["text"].strip())

    @property
    def links(self) -> list[dict[str, str]]:
        """Each has a `task` and the `words` that concern it."""
        return list(self.proposal.get("links", ()))


def recent(session: Session, repository: int | None, count: int) -> Sequence[Feedback]:
    """Newest first: of one repository, or with None, of everywhere."""
    rows = select(Feedback) if repository is None else select(Feedback).where(Feedback.repository == repository)
    return session.scalars(rows.order_by(Feedback.id.desc()).limit(count)).all()


def said_in(session: Session, repository: int | None) -> Sequence[Feedback]:
    """Newest first: in one repository, or with None, outside any."""
    return session.scalars(select(Feedback).where(Feedback.repository == repository).order_by(Feedback.id.desc())).all()


def find(session: Session, name: str) -> Feedback:
    number = name.strip().lower().removeprefix("f")
    row = session.get(Feedback, int(number)) if number.isdecimal() and len(number) < 10 else None
    if row is None:
        raise BadInput(f"There is no feedback '{name}'. `bob feedback --list` shows the ids.")
    return row


def linked(session: Session, repository: int, task: str) -> list[dict[str, str]]:
    """The `id` and the `words` of the feedback on a task, oldest first. What waits or was discarded is left out."""
    rows = (row for row in reversed(said_in(session, repository)) if row.status in (APPLIED, NOTED))
    return [{"id": row.name, "words": link["words"]} for row in rows for link in row.links if link["task"] == task]


def with_feedback(session: Session, repository: int, task: str, details: str) -> str:
    """A task's details for its agent, followed by the linked feedback that they do not quote."""
    words = dict.fromkeys(link["words"] for link in linked(session, repository, task))
    more = [quoted(said) for said in words if quoted(said) not in details]
    context = "The user said this of related work. It is context, and adds nothing to your task:"
    return "\n\n".join([details, context, *more]).strip() if more else details


def quoted(words: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in words.strip().splitlines())
