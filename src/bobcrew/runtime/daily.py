"""The daily cap on spend. It covers the whole home, except sprints, which have caps of their own."""

import math
from dataclasses import dataclass
from datetime import datetime, time
from zoneinfo import ZoneInfo

from sqlalchemy import bindparam, case, func, select
from sqlalchemy.orm import Mapped, Session

from bobcrew.runtime.errors import BadInput, Refused
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs.records import Job
from bobcrew.runtime.settings import Settings
from bobcrew.runtime.spend import SpendRow
from bobcrew.runtime.store.database import Store
from bobcrew.runtime.store.tables import Key, Table

UNCOUNTED_CALL_TOKENS = 2000
"""What a call counts for if the server reported no tokens. Otherwise such a server would have no cap."""
MAX_DOLLARS = 100_000
_SPRINTS = "software"
_DOCTOR = "doctor"


class CapReached(Refused):
    """Today's spend is at its cap. The message says so, and how to raise it."""


class Raised(Table):
    __tablename__ = "daily_caps"

    day: Mapped[Key]
    usd: Mapped[float]
    tokens: Mapped[float]


_TOKENS = SpendRow.input_tokens + SpendRow.output_tokens
_SPENT = (
    select(
        func.sum(SpendRow.cost_usd),
        func.sum(case((_TOKENS > 0, _TOKENS), else_=UNCOUNTED_CALL_TOKENS)).filter(SpendRow.cost_usd.is_(None)),
    )
    .outerjoin(Job, Job.id == SpendRow.job)
    .where(SpendRow.at >= bindparam("since"), SpendRow.purpose != _DOCTOR, Job.workshop.is_distinct_from(_SPRINTS))
)


@dataclass(frozen=True, kw_only=True)
class Today:
    day: str
    cost_usd: float
    cap_usd: float
    unpriced_tokens: int
    cap_tokens: int

    def describe(self) -> str:
        tokens = f", and {self.unpriced_tokens:,} of {self.cap_tokens:,} tokens that have no price"
        return f"${self.cost_usd:.2f} of {_dollars(self.cap_usd)}{tokens if self.unpriced_tokens else ''}"


def now(settings: Settings) -> datetime:
    """In the `timezone` setting, or else naive, in this machine's."""
    try:
        return datetime.now(ZoneInfo(settings.timezone) if settings.timezone else None)
    except (KeyError, ValueError, OSError):
        return datetime.now()


def covers(store: Store, *, purpose: str, job: str | None) -> bool:
    if job is None:
        return purpose != _DOCTOR
    with store.read() as session:
        return session.scalar(select(Job.workshop).where(Job.id == job)) != _SPRINTS


def today(home: Home) -> Today:
    with home.store.read() as session:
        return _today(session, home.settings)


def check(home: Home) -> None:
    """Raise CapReached if nothing more may be spent today."""
    day = today(home)
    if day.cost_usd >= day.cap_usd:
        more = _dollars(math.floor(day.cost_usd) + math.ceil(home.settings.daily_budget))
        raise CapReached(
            f"Today's spending cap is reached: ${day.cost_usd:.2f} of {_dollars(day.cap_usd)}. It starts again at "
            f'midnight. To go on today, say "raise the cap to {more}". To change it for good, set BOB_DAILY_BUDGET.'
        )
    if day.unpriced_tokens >= day.cap_tokens:
        raise CapReached(
            f"Today's cap is reached: {day.unpriced_tokens:,} of {day.cap_tokens:,} tokens that have no price. It "
            'starts again at midnight. To go on today, say "raise the cap". To change it for good, set '
            "BOB_DAILY_TOKENS."
        )


def raise_cap(home: Home, *, to: float | None = None, by: float | None = None) -> str:
    """Raise today's cap to or by so many dollars, or else grant it once more. Returns what it now is, in words.

    The cap on tokens that have no price grows in proportion.
    """
    settings = home.settings
    with home.store.write() as session:
        day = _today(session, settings)
        if to is None:
            to = max(day.cap_usd, day.cost_usd) + settings.daily_budget if by is None else day.cap_usd + by
        if not to <= MAX_DOLLARS:
            raise BadInput(f"A day's cap can be at most {_dollars(MAX_DOLLARS)}. Name a smaller amount.")
        if to <= max(day.cap_usd, day.cost_usd):
            raise BadInput(f"That would allow nothing more: today's spend is {day.describe()}. Name a larger amount.")
        more = settings.daily_tokens * (to - day.cap_usd) / settings.daily_budget
        tokens = round(max(day.cap_tokens, day.unpriced_tokens) + more)
        session.merge(Raised(day=day.day, usd=to, tokens=tokens))
    unpriced = f", and {tokens:,} tokens that have no price" if day.unpriced_tokens else ""
    return f"Today's cap is now {_dollars(to)}{unpriced}. Tomorrow it is {_dollars(settings.daily_budget)} again."


def _today(session: Session, settings: Settings) -> Today:
    moment = now(settings)
    midnight = datetime.combine(moment.date(), time.min, moment.tzinfo).timestamp()
    usd, tokens = session.execute(_SPENT, {"since": midnight}).one()
    raised = session.get(Raised, day := moment.date().isoformat())
    return Today(
        day=day,
        cost_usd=round(usd or 0.0, 6),
        cap_usd=max(settings.daily_budget, raised.usd if raised else 0),
        unpriced_tokens=int(tokens or 0),
        cap_tokens=max(settings.daily_tokens, int(raised.tokens) if raised else 0),
    )


def _dollars(amount: float) -> str:
    return f"${amount:,.2f}".removesuffix(".00") if amount >= 0.01 else f"${amount:f}".rstrip("0")
