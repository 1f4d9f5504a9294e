"""Reminders and schedules."""

import logging
import re
from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from bobcrew.bots import phrasing
from bobcrew.bots.remembering import wording
from bobcrew.bots.reminding import agenda
from bobcrew.bots.reminding.agenda import REMINDER, Reminder
from bobcrew.bots.reminding.timing import spelled
from bobcrew.runtime import desktop, outbox
from bobcrew.runtime.errors import BadInput, Refused
from bobcrew.runtime.home import Home
from bobcrew.runtime.inbox import OWNER, Message
from bobcrew.runtime.outbox import SYSTEM, OutboxRow, Reply

SCHEDULE = agenda.SCHEDULE
"""The sender and role of the message that a schedule leaves in the inbox."""
LATE_SECONDS = 120
NONE_SET = 'This room has no reminders. To set one, say "remind me tomorrow at 9am to ring the dentist".'


def fire_due(home: Home, only: int | None = None) -> list[str]:
    """Post each reminder that is due to the outbox, and each scheduled request to the inbox, once.

    Returns the rooms that now have a message to handle. It calls no model.
    """
    now, rooms, notices = agenda.now(), [], []
    with home.store.read() as session:
        due = session.scalars(select(Reminder.id).where(Reminder.due <= now).order_by(Reminder.due)).all()
    for number in due if only is None else [only]:
        with home.store.write() as session:
            row = session.get(Reminder, number)
            if row is None or row.due > now:
                # Another process was first.
                continue
            notice = _fire(session, row, now)
            if row.kind == SCHEDULE:
                rooms.append(row.room)
            elif home.settings.notify and _is_the_owners(session, row.room):
                notices.append(notice)
    if notices:
        desktop.notify("Bob", "\n".join(notices))
    return list(dict.fromkeys(rooms))


def obey(home: Home, room: str, text: str, *, asked: float | None = None, message: int | None = None) -> str | None:
    """If `text` plainly sets, lists or cancels a reminder, do it with no model, and say what was done.

    `room` is an origin, and `text` is a person's: a schedule must not set others. `asked` is when it arrived.
    """
    if not re.search(r"remind|schedule|every|each", text, re.IGNORECASE):
        return None
    from bobcrew.bots.reminding import orders, times

    if (order := orders.read(text)) is None:
        return _no_time(home, text)
    try:
        match order.verb:
            case "list":
                return lines(agenda.listed(home, room)) or NONE_SET
            case "cancel number":
                return cancelled(agenda.cancel(home, room, int(order.text)))
            case "cancel all":
                named = [one for one in agenda.listed(home, room) if one.kind in order.text]
                return cancelled([gone for one in named for gone in agenda.cancel(home, room, one.id)])
            case "cancel":
                return _cancel(home, room, order.text)
        if times.read(order.when, asked or agenda.now(), home.settings.timezone) is None:
            return _no_time(home, text)
        kind = SCHEDULE if order.verb == "schedule" else REMINDER
        added = agenda.add(home, room, kind, order.text, order.when, asked=asked, message=message)
        return agenda.confirmation(home, added)
    except (BadInput, Refused) as error:
        return str(error)


def about(known: Sequence[Reminder], topic: str) -> list[Reminder]:
    """Those that have every word of `topic`."""
    wanted = set(wording.words(topic)) - {"my"}
    return [one for one in known if wanted <= set(wording.words(one.text))]


def lines(known: Sequence[Reminder]) -> str:
    return "\n".join(f"- {one}" for one in known)


def cancelled(gone: Sequence[Reminder]) -> str:
    return f"Cancelled:\n{lines(gone)}" if gone else "There was nothing to cancel."


def _no_time(home: Home, text: str) -> str | None:
    """A model would ask when. With none, a reminder must not seem to have been set."""
    if home.settings.has_model or not re.match(r"remind me to |set a reminder\b", phrasing.order(text), re.IGNORECASE):
        return None
    return f"No reminder was set, as it is not clear when. Say it again with a time such as {agenda.FORMS}."


def _cancel(home: Home, room: str, topic: str) -> str:
    known = agenda.listed(home, room)
    meant = about(known, topic)
    if len(meant) == 1:
        return cancelled(agenda.cancel(home, room, meant[0].id))
    if not known:
        return "This room has no reminders, so there was nothing to cancel."
    return (
        f"Nothing was cancelled, as it is not clear which you mean:\n{lines(meant or known)}\n\n"
        f'Give its number: "cancel reminder {(meant or known)[0].id}".'
    )


def _fire(session: Session, row: Reminder, now: float) -> str:
    notice = f"{'Scheduled request' if row.kind == SCHEDULE else 'Reminder'}: {row.text}"
    try:
        late = f" (This is late: it was due on {spelled(row.due, row.zone)}.)" if now - row.due > LATE_SECONDS else ""
        following = row.timing.after(now)
    except BadInput as error:
        # A zone that this machine does not know must not hold up the reminders behind it.
        logging.getLogger(__name__).warning("%s", error)
        late, following = f" (It will not come again, as the time zone '{row.zone}' is unknown here.)", None
    # What nobody has read or answered yet does not pile up.
    unread = select(OutboxRow.id).filter_by(room=row.room, delivered=None, bot=SYSTEM, text=notice + late)
    if not (row.repeats and session.scalar(unread.limit(1))):
        outbox.post(session, row.room, Reply(bot=SYSTEM, text=notice + late))
    unanswered = select(Message.id).filter_by(room=row.room, handled=None, role=SCHEDULE, text=row.text)
    if row.kind == SCHEDULE and not session.scalar(unanswered.limit(1)):
        session.add(Message(room=row.room, sender=SCHEDULE, role=SCHEDULE, text=row.text, yes=False))
    if following is None:
        session.delete(row)
    else:
        row.due = following
    return notice + late


def _is_the_owners(session: Session, room: str) -> bool:
    """Someone else's reminder must not appear on this desktop."""
    roles = select(Message.role).where(Message.room == room, Message.role != SCHEDULE).order_by(Message.id.desc())
    return session.scalar(roles.limit(1)) in (None, OWNER)
