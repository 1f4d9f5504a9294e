"""A pressed button. It counts only for the thing that it was shown with, and only while that still stands."""

from bobcrew.bots import actions
from bobcrew.crew import access, briefs, hearing, moving, offers, opening, pointing, rooms, settling
from bobcrew.crew import flow as flows
from bobcrew.crew.flow import Kind, Phase
from bobcrew.crew.replies import Meaning
from bobcrew.crew.sitting import Sitting
from bobcrew.runtime import decisions
from bobcrew.runtime.outbox import Offer, OutboxRow
from bobcrew.workshops import waiting

STALE = "That button belongs to something that has since been changed or settled, so it did nothing."
_MEANINGS = {briefs.APPROVE: Meaning.APPROVE, briefs.CHANGE: Meaning.REJECT, briefs.CANCEL: Meaning.CANCEL}


def take(sitting: Sitting) -> None:
    with sitting.home.store.read() as session:
        shown = session.get(OutboxRow, sitting.message.pressed)
        offer = shown.reply.offer if shown and rooms.origin_of(session, shown.room) == sitting.origin else None
    sitting.routed("a pressed button.")
    if not (shown and offer and sitting.message.text in offer.choices and _counts(sitting, shown.room, offer)):
        sitting.tell(STALE)


def _counts(sitting: Sitting, room: str, offer: Offer) -> bool:
    if offer.kind in (briefs.OFFER, offers.QUESTION):
        return _for_the_flow(sitting, room, offer)
    if sitting.is_a_guests:
        access.refuse(sitting, "answer that")
        return True
    return _for_a_wait(sitting, offer) if offer.kind == decisions.OFFER else _for_actions(sitting, offer)


def _for_the_flow(sitting: Sitting, room: str, offer: Offer) -> bool:
    flow, choice = sitting.flow(room).awake(), sitting.message.text
    if offers.of(flow) != offer:
        return False
    with sitting.home.store.read() as session:
        in_hand = rooms.current(session, rooms.in_hand(session, sitting.origin)).flow
    # A press takes the whole chat to its project, and so away from one that an owner is answering.
    answering = in_hand.phase not in (Phase.IDLE, Phase.REVIEW)
    if access.is_closed_to(sitting, flow) or (answering and access.is_closed_to(sitting, in_hand)):
        access.refuse(sitting, access.OWNERS_WORK, "One is in hand here.")
        return True
    with sitting.writing() as session:
        sitting.go(session, room)
        if sitting.message.follows:
            rooms.opened(session, sitting.origin).focus = None if room == sitting.origin else room
    if flow.kind is Kind.UNSURE:
        return opening.settle(sitting, flow, choice)
    if offer.kind == briefs.OFFER:
        move = hearing.hear(flow, choice, seen_plan=offer.about, meaning=_MEANINGS[choice])
    elif choice == offers.YOU_CHOOSE or flow.queue[0].key == flows.WHICH_WORKSHOP:
        move = hearing.hear(flow, choice, seen_plan=None, meaning=Meaning.CHANGE)
    else:
        move = flows.ask_next(flow.answered(flow.queue[0], choice))
    moving.press_on(sitting, sitting.store(move))
    return True


def _for_a_wait(sitting: Sitting, offer: Offer) -> bool:
    wait = next((one for one in waiting.everything(sitting.home) if one.offer == offer), None)
    if wait and (option := pointing.option_named(wait, sitting.message.text)):
        settling.give(sitting, sitting.flow(), wait, option)
        return True
    return False


def _for_actions(sitting: Sitting, offer: Offer) -> bool:
    with sitting.home.store.read() as session:
        meant = actions.offered(session, offer, before=sitting.message.received)
    sitting.intent = "task"
    for action in meant:
        told = actions.settle(sitting.home, action, approved=sitting.message.text == actions.RUN).text
        sitting.tell(told, settles=action == meant[-1])
    return bool(meant)
