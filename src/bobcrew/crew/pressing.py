"""A pressed button. It counts only for the thing that it was shown with, and only while that still stands."""

from bobcrew.crew import briefs, hearing, moving, rooms
from bobcrew.crew import flow as flows
from bobcrew.crew.flow import Phase
from bobcrew.crew.replies import Meaning
from bobcrew.crew.sitting import Sitting
from bobcrew.runtime.outbox import Offer, OutboxRow

STALE = "That button belongs to something that has since been changed or settled, so it did nothing."


def take(sitting: Sitting) -> None:
    with sitting.home.store.read() as session:
        shown = session.get(OutboxRow, sitting.message.pressed)
        offer = shown.reply.offer if shown and rooms.origin_of(session, shown.room) == sitting.origin else None
    sitting.routed("a pressed button.")
    if not (shown and offer and sitting.message.text in offer.choices and _brief(sitting, shown.room, offer)):
        sitting.tell(STALE)


def _brief(sitting: Sitting, room: str, offer: Offer) -> bool:
    flow, choice = sitting.flow(room).awake(), sitting.message.text
    if flow.phase is not Phase.APPROVAL or not flow.plan or flow.plan.hash != offer.about:
        return False
    with sitting.writing() as session:
        sitting.go(session, room)
        rooms.opened(session, sitting.origin).focus = None if room == sitting.origin else room
    meaning = Meaning.APPROVE if choice == briefs.APPROVE else Meaning.REJECT
    if choice == briefs.CANCEL:
        move = flows.cancelled(flow)
    else:
        move = hearing.hear(flow, choice, seen_plan=offer.about, meaning=meaning)
    moving.press_on(sitting, sitting.store(move))
    return True
