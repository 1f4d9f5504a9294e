"""Questions that no job waits on, such as a proposal. Each stays in the store until it is answered or withdrawn."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sqlalchemy import select, update
from sqlalchemy.orm import Mapped, Session, mapped_column

from bobcrew.runtime import asking, reasons
from bobcrew.runtime.asking import Option
from bobcrew.runtime.errors import BadInput, NeedsAnswer
from bobcrew.runtime.home import id_in, is_here
from bobcrew.runtime.store.tables import Now, Serial, Table
from bobcrew.runtime.unicode import storable

IN_THE_TERMINAL = "You answered in the terminal."
MAX_ANSWER_CHARACTERS = 20_000
CREW = "crew"
"""In place of a workshop, for a guest's request. The crew acts on its answer when it next holds the guest's room."""
APPROVE, REJECT = "approve", "reject"


class Question(Table):
    __tablename__ = "questions"

    id: Mapped[Serial]
    workshop: Mapped[str]
    topic: Mapped[str]
    """Tells the workshop what to do with the answer."""
    place: Mapped[str | None] = mapped_column(index=True)
    """The folder that it concerns, such as a repository's root."""
    home: Mapped[str | None]
    """The id of the home that has that folder. No other sees the question, or acts on its answer."""
    key: Mapped[str]
    """Tells it from others of its topic and place, so that it is not asked twice at once."""
    text: Mapped[str]
    choices: Mapped[list[dict[str, str]]]
    open_ended: Mapped[bool]
    """Whether words that name no option are an answer too."""
    default: Mapped[str | None]
    """The answer that --yes gives. None for a question that only the user may settle."""
    about: Mapped[dict[str, Any]]
    """What the workshop needs in order to act on the answer."""
    asked: Mapped[Now]
    answer: Mapped[str | None]
    outcome: Mapped[str | None]
    """What came of the answer, or why the question was withdrawn. While it is open, why the answer failed."""
    closed: Mapped[float | None] = mapped_column(index=True)
    """When it got its outcome. Until then an answer has yet to be acted on."""

    @property
    def name(self) -> str:
        return f"q{self.id}"

    @property
    def options(self) -> list[Option]:
        return [Option.model_validate(choice) for choice in self.choices]

    @property
    def is_pending(self) -> bool:
        """Whether it has an answer that has neither been acted on nor failed."""
        return self.answer is not None and self.outcome is None and self.closed is None

    def option_for(self, reply: str) -> str | None:
        return asking.named([option.name for option in self.options], reply)


_OPEN = select(Question).where(Question.closed.is_(None)).order_by(Question.id)


def put(
    session: Session,
    *,
    workshop: str,
    topic: str,
    place: Path | None,
    text: str,
    why: str,
    options: Sequence[Option] = (),
    key: str = "",
    open_ended: bool = False,
    default: str | None = None,
    about: Mapping[str, Any] | None = None,
) -> Question:
    """Ask, unless the same question is open already. `why` is the rule's reason for asking."""
    folder = str(place) if place else None
    for question in waiting(session, place, topic=topic):
        if (question.workshop, question.place, question.key) == (workshop, folder, key):
            return question
    choices = [option.model_dump() for option in options]
    question = Question(workshop=workshop, topic=topic, place=folder, key=key, text=text, choices=choices)
    question.open_ended, question.default, question.about = open_ended, default, dict(about or {})
    question.home = id_in(session) if place and workshop != CREW else None
    session.add(question)
    session.flush()
    reasons.record(session, reasons.Kind.ASKED, f"{question.name}: {text}", why, place=place)
    return question


def waiting(session: Session, place: Path | None = None, *, topic: str | None = None) -> list[Question]:
    """The open questions, oldest first: of one place and topic, or of all."""
    found = (row for row in session.scalars(_OPEN) if is_here(session, row.home))
    return [row for row in found if topic in (None, row.topic) and (place is None or row.place == str(place))]


def answered(session: Session, place: Path | None, topic: str) -> Sequence[Question]:
    """Those whose answers have been acted on, oldest first: of one place, or of all."""
    settled = select(Question).where(Question.closed.is_not(None), Question.answer.is_not(None))
    settled = settled.filter_by(place=str(place)) if place else settled
    rows = session.scalars(settled.filter_by(topic=topic).order_by(Question.id))
    return [row for row in rows if is_here(session, row.home)]


def move(session: Session, old: str, new: str) -> None:
    """A folder's questions, and the reasons for what was done in it, follow it."""
    for question in session.scalars(select(Question).where(Question.place == old)).all():
        question.place = new if is_here(session, question.home) else old
    session.execute(update(reasons.Reason).where(reasons.Reason.place == old).values(place=new))


def find(session: Session, name: str) -> Question:
    number = name.strip().lower().removeprefix("q")
    question = session.get(Question, int(number)) if number.isdecimal() and len(number) < 10 else None
    if question is None:
        raise BadInput(f"There is no question '{name}'. `bob answer` lists those that wait.")
    return question


def settle(
    session: Session, question: Question, reply: str, *, why: str = IN_THE_TERMINAL, room: str | None = None
) -> None:
    if len(reply) > MAX_ANSWER_CHARACTERS:
        raise BadInput(f"An answer has at most {MAX_ANSWER_CHARACTERS:,} characters. Shorten it.")
    if question.closed:
        raise BadInput(f"Question {question.name} is closed. {question.outcome}")
    answer = question.option_for(reply) or (reply.replace("\0", "").strip() if question.open_ended else None)
    if not answer:
        names = [option.name for option in question.options]
        fault = f"That is not one of the answers: {', '.join(names)}." if names else "The answer is empty."
        raise NeedsAnswer(fault, question=question.name, options=names)
    question.answer, question.outcome = answer, None
    reasons.record(session, reasons.Kind.ANSWERED, f"{question.name}: {answer}", why, place=question.place, room=room)


def fail(session: Session, question: Question, cause: str) -> None:
    """Its answer could not be acted on, so it waits again."""
    row = session.get_one(Question, question.id)
    if row.closed is None:
        row.outcome = storable(cause)


def close(session: Session, question: Question, outcome: str) -> None:
    """Once its answer has been acted on, or to withdraw it."""
    row = session.get_one(Question, question.id)
    if row.closed is None:
        row.outcome, row.closed = outcome, time.time()
        if row.answer is None:
            reasons.record(session, reasons.Kind.ACTED, f"{row.name}: withdrawn", outcome, place=row.place)
