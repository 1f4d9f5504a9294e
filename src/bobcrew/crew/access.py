"""What a guest's words may not do. Starting work is held back in `Sitting.store`, and tools by `Scene.rights`."""

import logging

from bobcrew.bots.remembering import wording
from bobcrew.bots.scene import Rights
from bobcrew.crew.flow import Flow
from bobcrew.crew.sitting import Sitting
from bobcrew.runtime import reasons
from bobcrew.runtime.daily import CapReached
from bobcrew.runtime.errors import BadInput, BobError
from bobcrew.workshops import registry

OWNERS_WORK = "answer, change or cancel an owner's request"
CAP_REACHED = "Today's spending cap is reached. It starts again at midnight, unless an owner raises it."
FAULT = 'I could not do that just now, and an owner can see why. Nothing is lost: say "try again" later.'

log = logging.getLogger(__name__)


def refuse(sitting: Sitting, deed: str, instead: str = "") -> None:
    sitting.routed(f"a guest's wish to {deed}.")
    sitting.decided(reasons.Kind.VETOED, f"Did not let {sitting.message.sender} {deed}.", "They are a guest.")
    sitting.tell(f"Only an owner can {deed}, so nothing was done. {instead}".strip())


def is_closed_to(sitting: Sitting, flow: Flow) -> bool:
    """Whether the flow is an owner's, and the message a guest's."""
    return sitting.is_a_guests and flow.is_open and not flow.request.guest


def may_direct(sitting: Sitting, flow: Flow) -> bool:
    """Whether the sender may answer, steer and resume the flow's job. That takes what starting it took."""
    return not (sitting.is_a_guests and flow.plan and registry.needs_owner(sitting.home, flow.plan))


def refuses_order(sitting: Sitting, text: str) -> bool:
    """Whether it is a plain order about schedules, reminders or memory that its sender may not give."""
    if not sitting.is_a_guests:
        return False
    from bobcrew.bots.reminding import orders

    timed, of_memory = orders.read(text), wording.read(text)
    changes = (timed and timed.verb != "list") or (of_memory and of_memory.verb not in ("list", "recall"))
    if timed and timed.verb == "schedule":
        refuse(sitting, "set a schedule", "It would spend each time that it runs.")
    elif changes and sitting.guests_rights is Rights.VISITOR:
        refuse(sitting, "change a group's memory or reminders", "Write to me directly for your own.")
    else:
        return False
    return True


def in_words(sitting: Sitting, error: BobError) -> str:
    """A fault as the sender may read it. Others than these can name servers, keys and files."""
    if not sitting.is_a_guests or (isinstance(error, BadInput) and "BOB_" not in str(error)):
        return str(error)
    if isinstance(error, CapReached):
        return CAP_REACHED
    log.warning("A guest's message in %s met a fault. %s", sitting.room, error)
    return FAULT
