"""Spend caps. Each running agent holds a share of what is left, so together they stay within the cap."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from sqlalchemy import func, select

from bobcrew.runtime import asking, spend
from bobcrew.runtime.jobs.context import Cancelled, Context
from bobcrew.runtime.spend import Amount
from bobcrew.workshops.software.config import Config
from bobcrew.workshops.software.sprint import history
from bobcrew.workshops.software.sprint.history import SprintRow

SPRINTS_PER_PROJECT = 10
"""A project's caps on unpriced tokens and time are this many sprints'."""
QUESTION = "budget"
"""Starts the key of a decision on raising a cap."""
SMALLEST_SHARE = Amount(usd=0.0001, tokens=1, seconds=0.1)


class Parked(Exception):
    """A task stops before an agent run, as the sprint is paused or has reached a cap."""


@dataclass(frozen=True, kw_only=True)
class Cap:
    scope: str
    """`sprint` or `project`."""
    raises: int
    step: Amount
    """What the configuration allows, and what each raise adds."""
    spent: Amount

    @property
    def left(self) -> Amount:
        return Amount(*(step * (1 + self.raises) - spent for step, spent in zip(self.step, self.spent, strict=True)))

    @property
    def question(self) -> str | None:
        """What to ask once it is reached."""
        for place, words in enumerate((_dollars, _tokens, _time)):
            if self.left[place] < SMALLEST_SHARE[place]:
                spent, step = self.spent[place], self.step[place]
                why = (" for tokens that have no price", " for agent time that has no price")[place - 1] * bool(place)
                return (
                    f"This {self.scope} has reached its budget{why}: {words(spent)} of "
                    f"{words(step * (1 + self.raises))}{', at an unknown cost' * bool(place)}. "
                    f"Shall I raise it by {words(step)}, or stop?"
                )
        return None


def share(left: Amount, held: list[Amount], places: int) -> Amount | None:
    """One of `places` equal parts of what no running agent holds. None if there is nothing to give."""
    free = [total - sum(other[kind] for other in held) for kind, total in enumerate(left)]
    if any(amount < least for amount, least in zip(free, SMALLEST_SHARE, strict=True)):
        return None
    return Amount(*(max(amount / max(places, 1), least) for amount, least in zip(free, SMALLEST_SHARE, strict=True)))


class Budget:
    def __init__(self, context: Context, config: Config) -> None:
        self._context, self._config = context, config
        self._lock = threading.Lock()
        self._held: list[Amount] = []

    def caps(self) -> list[Cap]:
        config, job = self._config, self._context.job.id
        with self._context.home.store.read() as session:
            row = session.get_one(SprintRow, job)
            jobs = history.jobs_of(row.repository, row.project)
            raises = session.scalar(select(func.sum(SprintRow.project_raises)).where(SprintRow.job.in_(jobs))) or 0
            sprint = Amount(row.budget or config.budget, config.token_budget, config.time_budget)
            project = Amount(config.project_budget, *(cap * SPRINTS_PER_PROJECT for cap in sprint[1:]))
            return [
                Cap(scope="sprint", raises=row.raises, step=sprint, spent=spend.amount(session, [job])),
                Cap(scope="project", raises=raises, step=project, spent=spend.amount(session, jobs)),
            ]

    def reached(self) -> Cap | None:
        return next((cap for cap in self.caps() if cap.question), None)

    def ask_to_raise(self, cap: Cap) -> None:
        key = f"{QUESTION} {cap.scope} {cap.raises} {cap.step.usd}"
        if self._context.decide(key, str(cap.question), asking.past_budget(f"the {cap.scope}'s budget")) == "stop":
            raise Cancelled(f"You stopped the sprint at the {cap.scope}'s budget.")
        with self._context.write() as session:
            row = session.get_one(SprintRow, self._context.job.id)
            row.raises += cap.scope == "sprint"
            row.project_raises += cap.scope == "project"

    @contextmanager
    def allowance(self, wanted: Callable[[], int]) -> Iterator[Amount]:
        """A place among the running agents, and what it may spend. `wanted` says how many could run at once."""
        while (given := self._take(wanted())) is None:
            self._context.check()
            time.sleep(0.1)
        try:
            yield given
        finally:
            with self._lock:
                self._held.remove(given)

    def _take(self, wanted: int) -> Amount | None:
        with self._lock:
            caps = self.caps()
            if self._context.paused or any(cap.question for cap in caps):
                raise Parked
            if len(self._held) >= self._config.parallel:
                return None
            left = Amount(*map(min, *(cap.left for cap in caps)))
            given = share(left, self._held, min(wanted, self._config.parallel) - len(self._held))
            self._held += [given] if given else []
            return given


def _dollars(amount: float) -> str:
    return f"${amount:.2f}" if amount >= 0.1 else f"${amount:.4f}"


def _tokens(amount: float) -> str:
    return f"{amount:,.0f} tokens"


def _time(seconds: float) -> str:
    return f"{seconds / 60:.0f} minutes" if seconds >= 120 else f"{seconds:.3g} s"
