"""An owner's typed yes to a guest's brief, in a room where the guest could have swapped it a moment before."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from bobcrew.crew import briefs, rooms
from bobcrew.crew.flow import APPROVAL_PROMPT, Flow
from bobcrew.crew.sitting import Sitting
from bobcrew.runtime import outbox
from bobcrew.runtime.home import Home
from bobcrew.runtime.inbox import OWNER, Message
from bobcrew.runtime.jobs.records import Job
from bobcrew.runtime.outbox import OutboxRow
from bobcrew.runtime.store.tables import text_at
from bobcrew.workshops import registry
from bobcrew.workshops.protocol import Plan

CHANGED = "A guest has changed the brief, so nothing has started yet. This is the one that your yes would start."


def asks_again(sitting: Sitting, flow: Flow) -> bool:
    """Whether the brief has been shown once more, as the yes may have been for an earlier one."""
    plan = flow.plan
    if not (plan and flow.request.guest) or sitting.is_a_guests or not registry.needs_owner(sitting.home, plan):
        return False
    with sitting.home.store.read() as session:
        if not _was_swapped(session, sitting.home, rooms.family(session, sitting.origin), plan.hash):
            return False
    reply = briefs.as_reply(briefs.shown(plan), opening=CHANGED, closing=APPROVAL_PROMPT, offer=briefs.offer(plan))
    with sitting.writing(settles=True) as session:
        outbox.post(session, sitting.room, reply, answers=sitting.message.id)
    return True


def _was_swapped(session: Session, home: Home, family: list[str], plan: str) -> bool:
    """Whether a guest put it in the place of another, since an owner last started work here or was warned."""
    jobs = session.scalars(select(Job).where(Job.room.in_(family)).order_by(Job.created.desc())).all()
    begun = next((job.created for job in jobs if registry.needs_owner(home, Plan.model_validate(job.plan))), 0.0)
    shown = select(OutboxRow).where(OutboxRow.room.in_(family), OutboxRow.created > begun)
    shown = shown.where(text_at(OutboxRow.offer, "kind") == briefs.OFFER).order_by(OutboxRow.id.desc())
    first = None
    for row in session.scalars(shown).all():
        if row.offer and row.offer["about"] != plan:
            return first is None or _role_behind(session, family, first) != OWNER
        if row.answers:
            return False
        first = row
    return False


def _role_behind(session: Session, family: list[str], reply: OutboxRow) -> str | None:
    cause = select(Message.role).where(Message.room.in_(family), Message.handled >= reply.created)
    return session.scalar(cause.order_by(Message.id).limit(1))
