"""The flows of a room and of its project rooms: opening one, leaving one, and taking an earlier one up again."""

import hashlib
import re
import time
import unicodedata
from dataclasses import dataclass

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from bobcrew.crew import flow as flows
from bobcrew.crew import keeping, rooms
from bobcrew.crew.flow import Flow, Move, Phase
from bobcrew.crew.rooms import Room, Shelved
from bobcrew.crew.sitting import Sitting
from bobcrew.runtime import worklog
from bobcrew.runtime.inbox import Message
from bobcrew.runtime.outbox import LEADER

MAX_SEARCHED = 200
"""How many of the latest project rooms, and of the latest shelved flows, a message can find again."""
SLUG_WORDS = 4
_SMALL_WORDS = frozenset(
    re.findall(
        r"\w+",
        "a an the i id im we me us my our you your can could would will please want need like to for of with and in on "
        "is it build make create write design help put together some that this do from how hi hello bob",
    )
)


_LATEST = (
    select(Room)
    .where((Room.id == bindparam("room")) | (Room.origin == bindparam("room")))
    .order_by(Room.updated.desc())
    .limit(bindparam("most"))
)
_SHELF = (
    select(Shelved).where(Shelved.room.in_(bindparam("rooms"))).order_by(Shelved.id.desc()).limit(bindparam("most"))
)


@dataclass(frozen=True)
class Kept:
    room: str
    flow: Flow
    updated: float
    shelved: int | None = None
    """Its place on the shelf, if another flow has its room."""


def of(session: Session, room: str) -> list[Kept]:
    """Every request made in `room` or in a project room opened from it, the latest first."""
    rows = session.scalars(_LATEST, {"room": room, "most": MAX_SEARCHED}).all()
    kept = [Kept(row.id, rooms.current(session, row.id).flow, row.updated) for row in rows]
    kept += [
        Kept(row.room, Flow.model_validate(row.flow), row.updated, row.id)
        for row in session.scalars(_SHELF, {"rooms": [row.id for row in rows], "most": MAX_SEARCHED})
    ]
    return sorted((one for one in kept if one.flow.request.text), key=lambda one: -one.updated)


def known(sitting: Sitting) -> list[Kept]:
    """As `of`, with those of the message's own room first, or alone if its sender stays there.

    An owner's are hidden from a guest, who therefore cannot cancel, resume, reopen or undo them.
    """
    with sitting.home.store.read() as session:
        everything = of(session, sitting.room if sitting.is_confined else sitting.origin)
    everything = [one for one in everything if one.flow.request.guest or not sitting.is_a_guests]
    return sorted(everything, key=lambda one: sitting.origin != sitting.room != one.room)


def begin(sitting: Sitting, move: Move, *, ending: Flow | None = None) -> Flow:
    """Start a flow in the message's room. What was there, which is closed if it is `ending`, can be found again."""
    with sitting.writing(settles=True) as session:
        if ending:
            rooms.opened(session, sitting.room).flow = ending.but(phase=Phase.IDLE).model_dump(mode="json")
        _shelve(session, sitting.room)
        move = keeping.opened_with(sitting, session, move)
        sitting.account(session, Flow(), move)
        rooms.save(session, sitting.room, move)
    return move.flow


def open_room(sitting: Sitting, flow: Flow) -> Flow:
    """Invite the flow's team. If the sender follows, that is to a room of the project's own."""
    names = [sitting.roster.name_of(bot) for bot in flow.request.team]
    team = " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
    leader, moves = sitting.roster.name_of(LEADER), sitting.message.follows and sitting.room == sitting.origin
    room = _name(flow, f"{sitting.origin} {sitting.message.id} {sitting.message.received}") if moves else sitting.room
    told = f"{leader} opened the room {room}" if moves else f"{leader} took this up as a project"
    told += f", and invited {team}." if team else "."
    sitting.log(worklog.Kind.DECIDED, f"{told} It is {flow.workshop or flow.intent} work.")
    flow = flow.but(request=flow.request.model_copy(update={"room": room}))
    with sitting.writing(settles=True) as session:
        if moves:
            # The first room's transcript keeps the request, and says where it went.
            said = {
                name: getattr(sitting.message, name) for name in ("sender", "role", "text", "files", "yes", "received")
            }
            session.add(Message(room=sitting.origin, handled=time.time(), **said))
            rooms.save(session, sitting.origin, flows.notice(Flow(), told))
            row = rooms.opened(session, room)
            row.origin, row.title = sitting.origin, flow.name
            row.guests = list(flow.request.team)
            rooms.opened(session, sitting.origin).focus = room
            sitting.go(session, room)
        rooms.save(session, room, Move(flow) if moves else flows.notice(flow, told))
    return flow


def can_leave(sitting: Sitting, flow: Flow) -> bool:
    """A job keeps its room, so it can be left only by going to another."""
    return flow.phase is not Phase.EXECUTION or (sitting.message.follows and sitting.room != sitting.origin)


def leave(sitting: Sitting, flow: Flow) -> None:
    """Turn from the flow in the message's room to something else. Its answers and its brief are kept."""
    phase = flow.awake().phase
    if flow.lasts and phase not in (Phase.IDLE, Phase.REVIEW, Phase.EXECUTION):
        sitting.tell(f'I have set aside: {flow.name}\nSay "continue" to go back to it.', settles=False)
    with sitting.writing() as session:
        if sitting.message.follows and sitting.room != sitting.origin:
            rooms.opened(session, sitting.room).flow = flow.at_rest().model_dump(mode="json")
            rooms.opened(session, sitting.origin).focus = None
            sitting.go(session, sitting.origin)
        elif flow.is_open:
            _shelve(session, sitting.room)


def take_up(sitting: Sitting, kept: Kept) -> Flow:
    """Go to an earlier flow, and return it awake."""
    with sitting.writing() as session:
        if kept.room != sitting.origin:
            rooms.opened(session, sitting.origin).focus = kept.room
        elif sitting.message.follows:
            rooms.opened(session, sitting.origin).focus = None
        if kept.shelved:
            session.delete(session.get_one(Shelved, kept.shelved))
            _shelve(session, kept.room)
            rooms.save(session, kept.room, Move(kept.flow))
        sitting.go(session, kept.room)
        return rooms.catch_up(session, kept.room).awake()


def rehouse(session: Session, origin: str, kept: Kept, seed: str) -> str:
    """Take a flow off the shelf and give it a project room, so that the one in its old room is not disturbed."""
    session.delete(session.get_one(Shelved, kept.shelved))
    row = rooms.opened(session, _name(kept.flow, seed))
    row.origin, row.title = origin, kept.flow.name
    return row.id


def is_free(sitting: Sitting, kept: Kept) -> bool:
    """Whether it can be taken up: no job has its room."""
    return not kept.shelved or sitting.flow(kept.room).phase is not Phase.EXECUTION


def _shelve(session: Session, room: str) -> None:
    row, flow = rooms.opened(session, room), rooms.current(session, room).flow
    if flow.lasts and (flow.is_open or flow.plan or flow.options):
        session.add(Shelved(room=room, flow=flow.at_rest().model_dump(mode="json"), updated=row.updated))
    row.flow = {}


def _name(flow: Flow, seed: str) -> str:
    letters = unicodedata.normalize("NFKD", flow.name).encode("ascii", "ignore").decode().lower().replace("'", "")
    words = [word[:12] for word in re.findall(r"[a-z0-9]+", letters) if word not in _SMALL_WORDS]
    return "-".join(["project", *words[:SLUG_WORDS], hashlib.sha256(seed.encode()).hexdigest()[:6]])
