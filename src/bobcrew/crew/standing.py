"""How the work stands, when that is asked in plain words. It is told from the records, with no model."""

import re

from sqlalchemy import func, select

from bobcrew.crew import briefs, finding, petitions, projects, remarks
from bobcrew.crew.flow import Flow, Phase
from bobcrew.crew.sitting import Sitting
from bobcrew.runtime import decisions
from bobcrew.runtime.jobs import records
from bobcrew.runtime.jobs.records import Status
from bobcrew.runtime.progress import Progress
from bobcrew.runtime.spend import SpendRow

_SMALL_TALK = re.compile(r"\bhow(?:'?s| is| are| goes) (?:it|things|everything|you|we)(?: going| doing)?\W*$", re.I)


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
