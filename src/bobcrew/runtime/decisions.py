"""The one way for a job to ask the user. A question waits in the store for as long as it takes."""

import time
from collections.abc import Collection, Iterable
from typing import Any

from sqlalchemy import ForeignKey, false, select
from sqlalchemy.orm import Mapped, Session, mapped_column, object_session

from bobcrew.runtime import asking, reasons
from bobcrew.runtime.asking import Option
from bobcrew.runtime.errors import NeedsAnswer
from bobcrew.runtime.outbox import Offer
from bobcrew.runtime.questions import IN_THE_TERMINAL
from bobcrew.runtime.store.tables import Key, Now, Table

OFFER = "wait"


class Decision(Table):
    __tablename__ = "decisions"

    job: Mapped[str] = mapped_column(ForeignKey("jobs.id"), primary_key=True)
    key: Mapped[Key]
    """Names the question within its job, so that a repeated step finds the answer and does not ask again."""
    question: Mapped[str]
    options: Mapped[list[str]]
    trade_offs: Mapped[dict[str, Any] | None]
    """By option."""
    answer: Mapped[str | None]
    asked: Mapped[Now]
    answered: Mapped[float | None]
    aside: Mapped[bool] = mapped_column(default=False, server_default=false())
    """Whether the job leaves its resource's line until the answer, and then joins it at the back."""

    @property
    def choices(self) -> list[Option]:
        return [Option(name=name, trade_off=(self.trade_offs or {}).get(name, "")) for name in self.options]

    @property
    def shown(self) -> str:
        return "\n".join([self.question, *asking.listed([option for option in self.choices if option.trade_off])])

    @property
    def prompt(self) -> str:
        # A yes or no question says itself what a yes would do, and the game's chat has no room to repeat that.
        text = self.question if self.options == ["yes", "no"] else self.shown
        return f"{text}\nAnswer " + " or ".join(f'"{option}"' for option in self.options) + "."

    @property
    def offer(self) -> Offer:
        return offer(self.job, self.key, self.asked, self.options)

    def option_for(self, reply: str) -> str | None:
        return asking.named(self.options, reply)

    def settle(self, reply: str, why: str = IN_THE_TERMINAL, *, room: str | None = None) -> None:
        """In the transaction that loaded it."""
        option, session = self.option_for(reply), object_session(self)
        if option is None:
            fault = f"That is not one of the answers: {', '.join(self.options)}."
            raise NeedsAnswer(fault, options=self.options).as_logged()
        assert session is not None
        self.answer, self.answered = option, time.time()
        what = f'"{option}", to: {self.question.partition(chr(10))[0]}'
        reasons.record(session, reasons.Kind.ANSWERED, what, why, job=self.job, room=room)


def offer(name: str, key: str, asked: float, options: Iterable[str]) -> Offer:
    """For anything that waits. A job may ask again under the same key, so the time is part of it."""
    choices = tuple(option[:1].upper() + option[1:] for option in options)
    return Offer(kind=OFFER, about=f"{name} {key} {asked:.3f}", choices=choices)


def open_for(session: Session, job: str) -> Decision | None:
    unanswered = select(Decision).where(Decision.job == job, Decision.answer.is_(None))
    return session.scalars(unanswered.order_by(Decision.asked)).first()


def jobs_asking(session: Session, jobs: Collection[str]) -> set[str]:
    return set(session.scalars(select(Decision.job).where(Decision.job.in_(jobs), Decision.answer.is_(None))))


def was_last(session: Session, job: str, reply: str) -> bool:
    """Whether `reply` repeats the job's latest answer, as it does if a kill kept the job from going on."""
    last = session.scalars(select(Decision).where(Decision.job == job).order_by(Decision.asked.desc())).first()
    return last is not None and last.answer is not None and last.option_for(reply) == last.answer
