"""Stops the reminders and schedules of those who are shut out, which would go on spending for nobody."""

import time
from collections.abc import Sequence

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from bobcrew.bots.reminding.agenda import SCHEDULE, Reminder
from bobcrew.crew import people
from bobcrew.crew.chats import Chat
from bobcrew.runtime import reasons
from bobcrew.runtime.inbox import Message


def stop_reminders(session: Session, channel: str, sender: str | None = None) -> Sequence[Reminder]:
    """All in the person's own chats, and those that they set in groups. With no `sender`, all of the channel's.

    Each is logged in full, so that it can be set again.
    """
    in_chats = (
        select(Reminder, Chat.person, Message.sender)
        .join(Chat, Chat.room == Reminder.room)
        .outerjoin(Message, (Message.id == Reminder.message) & (Message.channel == channel))
        .where(Chat.channel == channel)
        .order_by(Reminder.id)
    )
    stopped = [
        reminder
        for reminder, person, signature in session.execute(in_chats)
        if sender in (None, person) or (sender and signature and people.is_signed_by(signature, sender))
    ]
    why = f"{sender} was shut out of {channel}." if sender else f"The channel {channel} was removed."
    for one in stopped:
        reasons.record(session, reasons.Kind.ACTED, f"Cancelled in {one.room}: {one}", why, room=one.room)
        unanswered = update(Message).filter_by(room=one.room, role=SCHEDULE, text=one.text, handled=None)
        session.execute(unanswered.values(handled=time.time()))
        session.delete(one)
    return stopped
