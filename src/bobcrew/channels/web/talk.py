"""What has been said in a room, as the page shows it."""

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from bobcrew.bots import actions, exchanges
from bobcrew.bots.roster import Roster
from bobcrew.channels.web import listing, prose
from bobcrew.channels.web.intake import CHANNEL
from bobcrew.channels.web.prose import Node
from bobcrew.crew import briefs, offers, rooms
from bobcrew.crew.flow import APPROVAL_PROMPT, Flow
from bobcrew.runtime import decisions, leases, secrets
from bobcrew.runtime.artifacts import Artifact
from bobcrew.runtime.home import Home
from bobcrew.runtime.inbox import OWNER, Message
from bobcrew.runtime.outbox import SYSTEM, Offer, OutboxRow
from bobcrew.workshops import registry
from bobcrew.workshops.protocol import Brief, Plan

_THE_USER = (CHANNEL, "terminal")


@dataclass(frozen=True, kw_only=True)
class Card:
    brief: Brief
    plan: str | None
    """Its hash, if the workshop can show it in 3D."""


@dataclass(frozen=True, kw_only=True)
class Line:
    id: str
    at: float
    role: str
    """`user`, `bot` or `system`."""
    speaker: str
    body: Sequence[Node]
    files: Sequence[Artifact] = ()
    reply: int | None = None
    unseen: bool = False
    choices: Sequence[str] = ()
    """Its buttons, while what they are about still stands."""
    card: Card | None = None
    replaced: bool = False
    """Whether it is a brief of which there is a later one."""


@dataclass(frozen=True, kw_only=True)
class Talk:
    lines: Sequence[Line]
    earlier: bool
    """Whether older lines are left out."""
    phase: str = ""
    members: Sequence[str] = ()
    busy: bool = False
    """Whether a message of this room has yet to be answered."""
    answered: Sequence[str] = ()
    """The bots that have finished their answer to it."""
    latest: tuple[int, str] | None = None
    """The last message from a page among the origin's rooms, and the room that it has come to."""


def of(home: Home, session: Session, crew: Roster, room: str, count: int, waiting: Collection[Offer]) -> Talk:
    origin, flow = rooms.origin_of(session, room), rooms.current(session, room).flow
    said = session.scalars(select(Message).filter_by(room=room).order_by(Message.id.desc()).limit(count + 1)).all()
    rows = session.scalars(select(OutboxRow).filter_by(room=room).order_by(OutboxRow.id.desc()).limit(count + 1)).all()
    open_here, told, later = not listing.is_a_chat(session, origin), [], set[Offer]()
    for row in rows:
        line = _told(crew, row, unseen=open_here and row.delivered is None)
        if offer := row.reply.offer:
            stands = open_here and offer not in later and _stands(session, offer, flow, waiting)
            line = replace(line, choices=offer.choices * stands)
            line = _as_a_brief(home, line, row, flow.plan) if offer.kind == briefs.OFFER else line
            later.add(offer)
        told.append(line)
    lines = sorted([*map(_said, reversed(said)), *reversed(told)], key=attrgetter("at"))
    held = leases.is_held(session, rooms.key(origin))
    open_ones = [one.id for one in said if one.channel and one.outcome is None and (held or not one.handled)]
    from_pages = select(Message.id, Message.room).where(Message.room.in_(rooms.family(session, origin)))
    latest = session.execute(from_pages.filter_by(channel=CHANNEL).order_by(Message.id.desc()).limit(1)).first()
    return Talk(
        lines=lines[-count:],
        earlier=len(lines) > count,
        phase=flow.phase,
        members=[crew.name_of(bot) for bot in rooms.members(session, room)],
        busy=bool(open_ones),
        answered=[crew.name_of(row.bot) for row in rows if row.answers in open_ones],
        latest=latest and (latest.id, latest.room),
    )


def between_bots(session: Session, crew: Roster, origin: str, name: str, count: int) -> Talk:
    """What two bots said to each other for one room."""
    lines = [
        Line(id=f"d{line.at}{line.speaker}", at=line.at, role="bot", speaker=crew.name_of(line.speaker), body=body)
        for line in exchanges.lines(session, name, origin, last=count + 1)
        if (body := body_of(line.text))
    ]
    return Talk(lines=lines[-count:], earlier=len(lines) > count)


def mark_shown(home: Home, room: str, replies: Sequence[int]) -> None:
    """Unless a chat service, or a command at the terminal, is to deliver them."""
    these = (OutboxRow.room == room, OutboxRow.id.in_(replies), OutboxRow.delivered.is_(None))
    with home.store.write() as session:
        origin = rooms.origin_of(session, room)
        if not (listing.is_a_chat(session, origin) or leases.is_held(session, rooms.awaited(origin))):
            session.execute(update(OutboxRow).where(*these).values(delivered=time.time()))


def body_of(text: str) -> list[Node]:
    return prose.tree(secrets.redact_talk(text))


def has_a_preview(home: Home, plan: Plan) -> bool:
    return bool(plan.brief.picture) and hasattr(registry.installed(home).get(plan.workshop), "preview")


def _said(message: Message) -> Line:
    speaker = "You" if message.sender in _THE_USER else message.sender
    speaker += f", {message.role}" * (message.role != OWNER and message.role != message.sender)
    body = [message.text] * bool(message.text)
    return Line(
        id=f"m{message.id}", at=message.received, role="user", speaker=speaker, body=body, files=message.attached
    )


def _told(crew: Roster, row: OutboxRow, *, unseen: bool) -> Line:
    return Line(
        id=f"r{row.id}",
        at=row.created,
        role="system" if row.bot == SYSTEM else "bot",
        speaker=crew.name_of(row.bot),
        body=body_of(row.text),
        files=row.reply.files,
        reply=row.id,
        unseen=unseen,
    )


def _stands(session: Session, offer: Offer, flow: Flow, waiting: Collection[Offer]) -> bool:
    if offer.kind == actions.OFFER:
        return bool(actions.offered(session, offer, before=time.time()))
    return offer in waiting if offer.kind == decisions.OFFER else offer == offers.of(flow)


def _as_a_brief(home: Home, line: Line, row: OutboxRow, plan: Plan | None) -> Line:
    """A reminder of a brief has its buttons too, and stays as it is."""
    if plan is None or row.reply.offer != briefs.offer(plan):
        return replace(line, replaced=briefs.holds_one(row.text))
    opening, found, closing = row.text.partition(briefs.as_text(brief := briefs.shown(plan)))
    card = Card(brief=brief, plan=plan.hash if has_a_preview(home, plan) else None)
    return (
        replace(line, body=body_of(opening + closing.removesuffix(APPROVAL_PROMPT)), files=(), card=card)
        if found
        else line
    )
