"""Who may talk to Bob on a chat service. Nobody may, until the settings name them or their code is approved."""

import secrets
import time
from collections.abc import Sequence

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Mapped, Session

from bobcrew.crew import chats
from bobcrew.runtime import outbox
from bobcrew.runtime.channel_settings.account import Account
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.inbox import GUEST, OWNER
from bobcrew.runtime.outbox import SYSTEM, OutboxRow, Reply
from bobcrew.runtime.settings import Settings
from bobcrew.runtime.store.tables import Key, Now, Table

CODE_MINUTES = 30
MAX_OPEN_CODES = 10
"""For each channel. Further strangers get nothing, so that a flood cannot make Bob write to thousands."""
MAX_NAME_CHARACTERS = 60
SHUT_OUT = "The person is no longer let in."
_TO_A_STRANGER = "I talk only to people whom my owner has let in. Your pairing code is"
_CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"
_CODE_LENGTH = 8


class Person(Table):
    __tablename__ = "people"

    channel: Mapped[Key]
    id: Mapped[Key]
    name: Mapped[str]
    """What they call themselves, which proves nothing."""
    role: Mapped[str | None]
    """None until their code is approved."""
    code: Mapped[str | None]
    since: Mapped[Now]


def account(settings: Settings, channel: str) -> Account:
    found: Account = getattr(settings, channel)
    return found


def listed(settings: Settings, channel: str) -> dict[str, str]:
    """The role of each person whom the settings name. One who is on both lists is a guest."""
    named = account(settings, channel)
    return {named.sender(one): role for role, ids in ((OWNER, named.allow), (GUEST, named.guests)) for one in ids}


def role_of(session: Session, settings: Settings, channel: str, sender: str) -> str | None:
    if role := listed(settings, channel).get(sender):
        return role
    person = session.get(Person, (channel, sender))
    return person.role if person else None


def admitted(session: Session, settings: Settings, channel: str) -> dict[str, str]:
    """The role of everyone who is let in."""
    return {one.id: str(one.role) for one in paired(session) if one.channel == channel} | listed(settings, channel)


def guests_may_read(session: Session, settings: Settings, room: str) -> bool:
    """Whether the room is a group, or the chat of someone who is no owner."""
    chat = session.get(chats.Chat, room)
    return chat is not None and not (chat.person and role_of(session, settings, chat.channel, chat.person) == OWNER)


def owners_rooms(session: Session, settings: Settings) -> list[str]:
    """The direct chat of each owner who has written, on the services that are set up."""
    found = []
    for channel in session.scalars(select(chats.Chat.channel).distinct()).all():
        if account(settings, channel).is_set_up:
            owners = [person for person, role in admitted(session, settings, channel).items() if role == OWNER]
            found += chats.latest_rooms(session, channel, owners)
    return found


def paired(session: Session) -> Sequence[Person]:
    return session.scalars(select(Person).where(Person.role.is_not(None)).order_by(Person.since)).all()


def knocking(session: Session) -> Sequence[Person]:
    """The strangers whose codes are still good."""
    fresh = select(Person).where(Person.role.is_(None), Person.since > time.time() - 60 * CODE_MINUTES)
    return session.scalars(fresh.order_by(Person.since)).all()


def knock(session: Session, channel: str, sender: str, name: str) -> str | None:
    """A new code for a stranger. None if they have one, or too many others do."""
    session.execute(delete(Person).where(Person.role.is_(None), Person.since <= time.time() - 60 * CODE_MINUTES))
    others = [person.id for person in knocking(session) if person.channel == channel]
    if sender in others or len(others) >= MAX_OPEN_CODES:
        return None
    code = "".join(secrets.choice(_CODE_LETTERS) for _ in range(_CODE_LENGTH))
    session.add(Person(channel=channel, id=sender, name=plain_name(name), code=code))
    return code


def code_in_words(code: str) -> Reply:
    told = (
        f"{_TO_A_STRANGER} {code}. Within {CODE_MINUTES} minutes, the owner can let you in with "
        f"`bob channel approve {code} --as guest` (or `--as owner`)."
    )
    return Reply(bot=SYSTEM, text=told)


def gives_a_code(row: OutboxRow) -> bool:
    """No other reply goes to a stranger."""
    return row.bot == SYSTEM and row.text.startswith(_TO_A_STRANGER)


def admit(session: Session, code: str, role: str) -> Person:
    wanted = "".join(filter(str.isalnum, code)).upper()
    person = next((one for one in knocking(session) if one.code == wanted), None)
    if person is None:
        raise BadInput(
            f"No such pairing code is open. A code lasts {CODE_MINUTES} minutes, and the next message gets a new one. "
            "`bob channel list` shows those that are open."
        )
    person.role, person.code, person.since = role, None, time.time()
    if chat := chats.with_person(session, person.channel, person.id):
        told = f"You have been let in as {'an owner' if role == OWNER else 'a guest'}. Say what you want built."
        outbox.post(session, chat.room, Reply(bot=SYSTEM, text=told))
    return person


def shut_out(session: Session, channel: str, sender: str) -> bool:
    """Whether they had been paired, or had a code. Nothing more is sent to them, unless they are let in again."""
    session.execute(update(chats.Chat).filter_by(channel=channel, person=sender).values(held=SHUT_OUT))
    if person := session.get(Person, (channel, sender)):
        session.delete(person)
    return person is not None


def plain_name(name: str) -> str:
    return " ".join("".join(letter if letter.isprintable() else " " for letter in name).split())[:MAX_NAME_CHARACTERS]


def signature(name: str, sender: str) -> str:
    """A message's `sender`. The id comes last, so that no name can pass for it."""
    return f"{plain} ({sender})" if (plain := plain_name(name)) else sender


def is_signed_by(signed: str, sender: str) -> bool:
    return signed == sender or signed.endswith(f" ({sender})")
