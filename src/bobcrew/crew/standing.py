"""Progress, resuming and raising a cap, when they are asked for in plain words. No model is needed for any."""

import re

from sqlalchemy import func, select

from bobcrew.crew import access, briefs, execution, finding, moving, petitions, projects, remarks
from bobcrew.crew import flow as flows
from bobcrew.crew.flow import Flow, Move, Phase
from bobcrew.crew.sitting import Sitting
from bobcrew.runtime import daily, decisions, reasons
from bobcrew.runtime.jobs import records
from bobcrew.runtime.jobs.records import Status
from bobcrew.runtime.progress import Progress
from bobcrew.runtime.spend import SpendRow

_NAMES_A_CAP = re.compile(r"\b(?:cap|limit|budget|allowance)\b", re.IGNORECASE)
_A_BUDGET = re.compile(r"\b(?:budget|allowance)\b", re.IGNORECASE)
_SMALL_TALK = re.compile(r"\bhow(?:'?s| is| are| goes) (?:it|things|everything|you|we)(?: going| doing)?\W*$", re.I)
_BUDGET, _RAISE = "budget", "raise"


def progress(sitting: Sitting, flow: Flow, text: str) -> bool:
    """Say how the work stands. With none in hand, "how's it going?" is small talk."""
    if not remarks.asks_progress(text):
        return False
    known = [one.flow for one in projects.known(sitting) if one.flow.lasts]
    running = [one for one in known if one.phase is Phase.EXECUTION]
    apart = [] if flow.is_open else _started_by_a_command(sitting)
    if (place := finding.named(text, known)) is not None:
        meant, apart = [known[place]], []
    elif flow.is_open or running or apart:
        meant = [flow] if flow.is_open else running
    elif _SMALL_TALK.search(text):
        return False
    else:
        meant = known[:1]
    sitting.routed("a question about progress, answered from the records.")
    sitting.intent = meant[0].intent if meant else sitting.intent
    told = [_how_it_stands(sitting, one, here=one == flow) for one in meant]
    told += [of_job(sitting, job, by_command=True) for job in apart]
    sitting.tell("\n\n".join(told) or "Nothing is in progress. Say what you want made.")
    return True


def resume(sitting: Sitting, flow: Flow, text: str) -> bool:
    """Take up the work that was left. In a flow that is waiting, "go on" is an answer like any other."""
    if not remarks.asks_to_resume(text):
        return False
    waiting = [one for one in projects.known(sitting) if one.flow.is_open and projects.is_free(sitting, one)]
    place = finding.named(text, [one.flow for one in waiting])
    if place is None and flow.awake().awaited == flows.REVIEW_PROMPT:
        # What was set aside for this work was promised to "continue".
        place = next((n for n, one in enumerate(waiting) if one.flow.awake().phase is not Phase.REVIEW), None)
    if place is not None and waiting[place].flow != flow:
        if not projects.can_leave(sitting, flow):
            return False
        meant = waiting[place].flow.request
        projects.leave(sitting, flow)
        flow = projects.take_up(sitting, next(one for one in projects.known(sitting) if one.flow.request == meant))
    elif flow.phase is Phase.APPROVAL and re.fullmatch(r"(?:\w+\W+)?go on\W*", text, re.IGNORECASE):
        return False
    elif not flow.is_open:
        unfinished = [one for one in waiting if one.flow.awake().phase is not Phase.REVIEW]
        if not unfinished:
            return False
        flow = projects.take_up(sitting, unfinished[0])
    elif flow.awake().phase is Phase.REVIEW and flow.awake().awaited == flows.FAILED_PROMPT:
        return False
    sitting.routed(f"a wish to go on with: {flow.name}")
    _go_on(sitting, flow.awake())
    return True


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
        _go_on(sitting, flow)
    return True


def _go_on(sitting: Sitting, flow: Flow) -> None:
    sitting.intent = flow.intent
    if flow.phase is Phase.EXECUTION:
        execution.take(sitting, flow, "continue")
    elif flow.is_bobs_move:
        moving.press_on(sitting, sitting.store(Move(flow)))
    elif flow.queue:
        moving.press_on(sitting, sitting.store(flows.ask_next(flow, f"Back to {flow.name.rstrip('.')}.")))
    elif flow.phase is Phase.APPROVAL and flow.plan:
        sitting.store(flows.briefed(flow, flow.plan, opening="Here is the brief again."))
    else:
        sitting.store(flows.say(flow, f"Back to {flow.name.rstrip('.')}. {flow.awaited}"))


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


def _how_it_stands(sitting: Sitting, flow: Flow, *, here: bool) -> str:
    flow, name = flow.awake(), flow.name.rstrip(".")
    if flow.phase is Phase.EXECUTION and flow.job:
        return of_job(sitting, flow.job)
    if flow.phase is Phase.IDLE:
        return f"Nothing is in progress. The last work was {'finished' if flow.built else 'closed'}: {name}."
    with sitting.home.store.read() as session:
        if flow.phase is Phase.APPROVAL and flow.plan and petitions.is_open(session, sitting.origin, flow.plan):
            return f"{name}: nothing has started, as the brief waits for an owner's yes."
    state = {
        Phase.APPROVAL: f"nothing has started, as the brief waits for your yes. Estimate: {_estimate(flow)}",
        Phase.REVIEW: "it has ended, and waits for your review",
    }.get(flow.phase, f"nothing is built yet. Questions answered so far: {len(flow.request.answers)}")
    return f"{name}: {state}.\n" + (flow.awaited if here else 'Say "continue" to go back to it.')


def _estimate(flow: Flow) -> str:
    return briefs.shown(flow.plan).estimate.rstrip(".") if flow.plan else ""


def _started_by_a_command(sitting: Sitting) -> list[str]:
    """The unfinished jobs that belong to no room. Only an owner is told of them, and no guest reads along."""
    if not sitting.is_in_private:
        return []
    with sitting.home.store.read() as session:
        return [job.id for job in records.unfinished(session) if job.room is None]


def of_job(sitting: Sitting, job_id: str, *, by_command: bool = False) -> str:
    with sitting.home.store.read() as session:
        job = records.find(session, job_id)
        status, decision = records.status(session, job), decisions.open_for(session, job_id)
        last = session.scalar(select(Progress).filter_by(job=job_id).order_by(Progress.id.desc()).limit(1))
        spent = session.scalar(select(func.sum(SpendRow.cost_usd)).filter_by(job=job_id))
    state = "I am still working on" if status is Status.RUNNING else f"This work is {status}"
    if job.room is None and not sitting.is_in_private:
        return f"{state}: {job.title}"
    lines = [f"{state}: {job.title}", f"Latest: {last}" if last else "", f"Cost so far: ${spent:.2f}" if spent else ""]
    if by_command:
        lines.append(records.next_step(job, status))
    elif status is Status.WAITING and decision:
        lines.append(decision.prompt)
    elif status in (Status.PAUSED, Status.INTERRUPTED):
        lines.append("Say continue, or cancel.")
    return "\n".join(filter(None, lines))
