"""Raising the day's cap or a job's, when that is asked for in plain words. It needs no model."""

import re

from sqlalchemy import func, select

from bobcrew.crew import access, remarks, resuming
from bobcrew.crew.flow import Flow, Phase
from bobcrew.crew.sitting import Sitting
from bobcrew.runtime import daily, decisions, reasons
from bobcrew.runtime.jobs import records
from bobcrew.runtime.jobs.records import Status
from bobcrew.runtime.spend import SpendRow

_NAMES_A_CAP = re.compile(r"\b(?:cap|limit|budget|allowance)\b", re.IGNORECASE)
_A_BUDGET = re.compile(r"\b(?:budget|allowance)\b", re.IGNORECASE)
_BUDGET, _RAISE = "budget", "raise"


def raise_cap(sitting: Sitting, flow: Flow, text: str) -> bool:
    """An amount counts as a cap where one has stopped something, or where the user calls it so and no flow asks."""
    if (wish := remarks.raises_cap(text)) is None:
        return False
    asked = bool(flow.queue) or flow.awake().phase is Phase.APPROVAL or flow.phase is Phase.REVIEW
    flow, named = flow.awake(), bool(_NAMES_A_CAP.search(text))
    reached = _daily_cap_is_reached(sitting)
    of_the_job = flow.phase is Phase.EXECUTION and not wish.daily and not sitting.is_a_guests
    if of_the_job and _raise_for_job(sitting, flow, wish, named and not reached):
        return True
    of_the_plan = asked and not re.search(r"\bcap\b", text, re.IGNORECASE)
    # "Make the budget $50 a day" may be about a holiday.
    of_the_day = wish.daily and named and (reached or not _A_BUDGET.search(text))
    if not (of_the_day or (not of_the_plan and (named or reached))):
        return False
    if sitting.is_a_guests:
        access.refuse(sitting, "raise a cap")
        return True
    sitting.routed("a raise of the daily cap.")
    told = daily.raise_cap(sitting.home, to=wish.to, by=wish.by)
    sitting.decided(reasons.Kind.ANSWERED, told, reasons.in_room(sitting.room))
    sitting.tell(flow.with_reminder(told))
    if flow.is_bobs_move or (reached and flow.phase is Phase.EXECUTION):
        resuming.go_on(sitting, flow)
    return True


def _raise_for_job(sitting: Sitting, flow: Flow, wish: remarks.Raise, unasked: bool) -> bool:
    """`unasked` is whether to raise the budget of a job that has not stopped for it."""
    set_budget = getattr(sitting.workshops.get(flow.workshop or ""), "set_budget", None)
    with sitting.writing() as session:
        job = records.find(session, str(flow.job))
        decision = decisions.open_for(session, job.id)
        stopped = decision if decision and decision.key.startswith(_BUDGET) and _RAISE in decision.options else None
        spent = session.scalar(select(func.sum(SpendRow.cost_usd)).filter_by(job=job.id)) or 0.0
        amount = wish.to or (wish.by and stopped and spent + wish.by)
        if amount and set_budget and (stopped or unasked):
            if amount <= spent:
                told = f"The work has cost ${spent:.2f} already. Name a larger amount."
            else:
                set_budget(session, job.id, amount)
                session.flush()
                # Another cap, such as the whole project's, may be the one that stopped it.
                still = decisions.open_for(session, job.id)
                told = f"The cap for this work is now ${amount:.2f}. {still.prompt if still else ''}".strip()
        elif stopped and not amount:
            stopped.settle(_RAISE, reasons.in_room(sitting.room))
            told = "The cap for this work is raised."
        elif stopped:
            told = f"This cap cannot be set to an amount. {stopped.prompt}"
        else:
            return False
        session.flush()
        if stopped and records.status(session, job) is Status.INTERRUPTED:
            sitting.carry(session, job.id)
    sitting.routed("a raise of the job's cap.")
    sitting.intent = flow.intent
    sitting.tell(told)
    return True


def _daily_cap_is_reached(sitting: Sitting) -> bool:
    try:
        daily.check(sitting.home)
    except daily.CapReached:
        return True
    return False
