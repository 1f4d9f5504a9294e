"""The one ledger of what models and agents cost."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, SQLColumnExpression, func, insert, select, true
from sqlalchemy.orm import Mapped, Session, mapped_column

from bobcrew.runtime.store.database import Store
from bobcrew.runtime.store.tables import Now, Serial, Table


@dataclass(frozen=True, kw_only=True)
class Usage:
    source: str
    """The model or agent that was called."""
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float | None = None
    """None where no price is known, which is not the same as free."""
    seconds: float = 0.0
    """How long an agent ran."""


@dataclass(frozen=True, kw_only=True)
class Total:
    source: str
    calls: int
    unpriced_calls: int
    input_tokens: int
    output_tokens: int
    cost_usd: float
    """The sum over the calls that have a price."""


class SpendRow(Table):
    __tablename__ = "spend"

    id: Mapped[Serial]
    at: Mapped[Now] = mapped_column(index=True)
    purpose: Mapped[str]
    job: Mapped[str | None] = mapped_column(index=True)
    room: Mapped[str | None] = mapped_column(index=True)
    bot: Mapped[str | None]
    source: Mapped[str]
    input_tokens: Mapped[int]
    output_tokens: Mapped[int]
    cost_usd: Mapped[float | None]
    seconds: Mapped[float] = mapped_column(server_default="0")


_ENTER = insert(SpendRow)
_spender: ContextVar[tuple[str | None, str | None]] = ContextVar("spender", default=(None, None))


@contextmanager
def charged_to(room: str, bot: str) -> Iterator[None]:
    """Enter what the block spends under a room and a bot, however deep in a workshop the call is made."""
    token = _spender.set((room, bot))
    try:
        yield
    finally:
        _spender.reset(token)


def record(store: Store, usage: Usage, *, purpose: str, job: str | None = None) -> None:
    room, bot = _spender.get()
    with store.write() as session:
        session.connection().execute(
            _ENTER, {"purpose": purpose, "job": job, "room": room, "bot": bot, **asdict(usage)}
        )


def totals(store: Store, *, job: str | None = None, by_bot: bool = False) -> list[Total]:
    """Spend by model or agent, or with a bot's id as each `source`: all of it, or one job's."""
    with store.read() as session:
        return _totals(session, SpendRow.job == job if job else true(), by_bot=by_bot)


def of_jobs(session: Session, jobs: Select[str]) -> list[Total]:
    return _totals(session, SpendRow.job.in_(jobs), by_bot=False)


def _totals(session: Session, which: ColumnElement[bool], *, by_bot: bool) -> list[Total]:
    return totals_by(session, SpendRow.bot if by_bot else SpendRow.source, which)


def totals_by(session: Session, source: SQLColumnExpression[str | None], which: ColumnElement[bool]) -> list[Total]:
    query: Select[*tuple[Any, ...]] = select(
        source.label("source"),
        func.count().label("calls"),
        (func.count() - func.count(SpendRow.cost_usd)).label("unpriced_calls"),
        func.sum(SpendRow.input_tokens).label("input_tokens"),
        func.sum(SpendRow.output_tokens).label("output_tokens"),
        func.coalesce(func.sum(SpendRow.cost_usd), 0.0).label("cost_usd"),
    )
    rows = session.execute(query.where(which, source.is_not(None)).group_by(source).order_by(source)).mappings()
    return [Total(**row) for row in rows]


class Amount(NamedTuple):
    """Spend as caps see it: money where there is a price, and tokens and time where there is none."""

    usd: float
    tokens: float
    seconds: float


def amount(session: Session, jobs: Select[str] | Sequence[str]) -> Amount:
    unpriced = SpendRow.cost_usd.is_(None)
    sums = select(
        func.sum(SpendRow.cost_usd),
        func.sum(SpendRow.input_tokens + SpendRow.output_tokens).filter(unpriced),
        func.sum(SpendRow.seconds).filter(unpriced),
    )
    return Amount(*(float(total or 0) for total in session.execute(sums.where(SpendRow.job.in_(jobs))).one()))


def dollars(spent: list[Total]) -> float:
    return round(sum((total.cost_usd for total in spent), 0.0), 6)


def describe(spent: list[Total]) -> str:
    unpriced = sum(total.unpriced_calls for total in spent)
    calls = f"{unpriced} call{'s' * (unpriced != 1)} with no known price"
    if unpriced and unpriced == sum(total.calls for total in spent):
        return f"unknown ({calls})"
    return f"${dollars(spent):.4f}" + (f", plus {calls}" if unpriced else "")
