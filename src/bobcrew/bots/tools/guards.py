"""What the tools that outlast a turn, memory and reminders, check before they act."""

from collections.abc import Iterator
from contextlib import contextmanager

from bobcrew.bots.reminding.agenda import SCHEDULE
from bobcrew.bots.scene import Rights
from bobcrew.bots.tools.kit import Kit
from bobcrew.runtime.errors import BadInput, Refused
from bobcrew.runtime.inbox import Message
from bobcrew.runtime.models.tools import ToolRefused


def require_the_person(kit: Kit, deed: str, instead: str) -> float | None:
    """Refuse unless the wish can only be the person's own. Returns when they spoke, if the turn answers a message."""
    if kit.scene.rights is Rights.VISITOR:
        raise ToolRefused(f"This turn is for a guest, so it cannot {deed} here. They can ask in a direct chat.")
    if kit.tainted:
        raise ToolRefused(f"This turn has read text from outside, so it cannot {deed}. The person can {instead}.")
    with kit.scene.home.store.read() as session:
        message = session.get(Message, kit.scene.message) if kit.scene.message else None
    if message and message.role == SCHEDULE:
        raise ToolRefused(f"This turn was started by a schedule, so it cannot {deed}. Just do what it asks.")
    return message.received if message else None


@contextmanager
def refusing() -> Iterator[None]:
    """Tell the model what a person would have been told."""
    try:
        yield
    except (BadInput, Refused) as error:
        raise ToolRefused(str(error)) from error
