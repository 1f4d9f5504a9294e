"""A reply's offer as buttons. A button names its reply, so it is tied to what was shown with it."""

import re

from sqlalchemy.orm import Session

from bobcrew.channels.messaging.service import Button
from bobcrew.crew import pressing, rooms
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.outbox import OutboxRow

_VALUE = re.compile(r"([0-9]{1,9}):([0-9]{1,2})")


def of(row: OutboxRow) -> list[Button]:
    choices = offer.choices if (offer := row.reply.offer) else ()
    return [Button(label=choice, value=f"{row.id}:{place}") for place, choice in enumerate(choices)]


def read(session: Session, room: str, value: str) -> tuple[int, str]:
    """The reply and the choice. A client can send any value, so it must be of a button that this room was shown."""
    row = session.get(OutboxRow, int(match[1])) if (match := _VALUE.fullmatch(value)) else None
    if row and rooms.origin_of(session, row.room) == rooms.origin_of(session, room):
        for button in of(row):
            if button.value == value:
                return row.id, button.label
    raise BadInput(pressing.STALE)
