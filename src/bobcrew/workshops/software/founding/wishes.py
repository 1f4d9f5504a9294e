"""What the user has asked to have planned, and what became of it. Nothing here asks a model or the user."""

from collections.abc import Iterable
from pathlib import Path

from sqlalchemy import ForeignKey, select
from sqlalchemy.orm import Mapped, Session, mapped_column

from bobcrew.runtime import questions, reasons
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.questions import Question
from bobcrew.runtime.store.tables import Serial, Table
from bobcrew.runtime.unicode import encodable
from bobcrew.workshops.software import projects, repository
from bobcrew.workshops.software.repository import Repository

MAX_CHARACTERS = 20_000
OPEN, APPROVED, DROPPED = "open", "approved", "dropped"
WISH, PLAN, FINISHED = "wish", "plan", "finished"
"""The topics of the questions: what to build, whether a plan is right, and what follows a project's last milestone."""


class Wish(Table):
    __tablename__ = "wishes"

    id: Mapped[Serial]
    repository: Mapped[int] = mapped_column(ForeignKey("repositories.id"))
    words: Mapped[str]
    """Empty where the project's intent document says it all."""
    project: Mapped[str | None]
    """None until the plan has named a new one."""
    intent: Mapped[str] = mapped_column(default="")
    """The hash of the intent document that prompted it, so that a plan which was refused is not made again."""
    stage: Mapped[str] = mapped_column(default=OPEN)
    answers: Mapped[list[str]] = mapped_column(default=list)
    """Follow-up questions, each with its answer."""
    changes: Mapped[list[str]] = mapped_column(default=list)
    shown: Mapped[str] = mapped_column(default="")
    """The plan that the last of those changes is to."""
    tasks: Mapped[list[str]] = mapped_column(default=list)
    """The backlog ids that it became."""
    from_scratch: Mapped[bool] = mapped_column(default=False)
    """Whether it started a repository that had no code."""


def leave(session: Session, root: Path, words: str, project: str | None = None) -> Wish:
    """Keep `words` for the next `bob next` to plan. Leaving the same words again changes nothing."""
    words = " ".join(encodable(words).split("\0")).strip()
    if len(words) > MAX_CHARACTERS or not (words or project):
        raise BadInput(f"Say what to build in 1 to {MAX_CHARACTERS:,} characters, or write an intent document.")
    number = repository.register(session, Repository(root))
    for wish in of(session, number):
        if (wish.stage, wish.words) == (OPEN, words) and project in (None, wish.project):
            return wish
    session.add(wish := Wish(repository=number, words=words, project=project))
    session.flush()
    return wish


def waiting(session: Session, root: Path, project: str | None = None) -> list[Wish]:
    """Words that wait to be planned, and plans that wait for approval: oldest first, and of active projects only.

    A `project` has its own, and those that no plan has made a new project of yet.
    """
    number = repository.register(session, Repository(root))
    resting = {found.name for found in projects.listed(session, number, root) if found.status != projects.ACTIVE}
    found = [wish for wish in of(session, number) if wish.stage == OPEN and wish.project not in resting]
    return [wish for wish in found if project in (None, wish.project) or not (wish.project or plan_of(session, wish))]


def of(session: Session, number: int) -> list[Wish]:
    return list(session.scalars(select(Wish).where(Wish.repository == number).order_by(Wish.id)))


def plan_of(session: Session, wish: Wish) -> Question | None:
    """The question that shows its plan, while that waits, in whichever of the repository's worktrees it was put."""
    return next((asked for asked in questions.waiting(session, topic=PLAN) if asked.key == str(wish.id)), None)


def drop(session: Session, root: Path, wishes: Iterable[Wish], why: str) -> None:
    for wish in wishes:
        wish.stage = DROPPED
        if question := plan_of(session, wish):
            questions.close(session, question, why)
        reasons.record(session, reasons.Kind.ACTED, f"Set aside: {wish.words or wish.project}", why, place=root)


def is_founded(session: Session, number: int) -> bool:
    """Whether `bob next` started this repository from nothing."""
    return any(wish.from_scratch for wish in of(session, number))


def adopt(session: Session, number: int, project: str) -> None:
    """Let tasks that the user wrote themselves start a repository, as a plan would."""
    if not is_founded(session, number):
        session.add(Wish(repository=number, words="", project=project, stage=APPROVED, from_scratch=True))
