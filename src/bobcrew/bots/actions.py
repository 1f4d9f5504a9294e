"""Tool calls that act outside. Each waits, stored, until the person has seen it and said yes."""

import json
import time
from collections.abc import Sequence
from contextlib import closing
from enum import StrEnum
from typing import Any

from sqlalchemy import bindparam, func, or_, select
from sqlalchemy.orm import Mapped, Session, mapped_column

from bobcrew.bots import action_wording as wording
from bobcrew.bots.tools.kit import Kit
from bobcrew.runtime import asking, leases, outbox, reasons, worklog
from bobcrew.runtime.errors import Busy
from bobcrew.runtime.home import Home
from bobcrew.runtime.mcp.offers import ServerFault
from bobcrew.runtime.models.tools import ToolRefused
from bobcrew.runtime.outbox import SYSTEM, Offer, OutboxRow, Reply
from bobcrew.runtime.store.tables import Now, Serial, Table

EXPIRY_SECONDS = 24 * 3600.0
MAX_REMINDERS = 2
"""An action that the person passes over once more is dropped, before a yes to something else can run it."""
DISCUSSED_SECONDS = 600.0
MAX_AT_ONCE = 5
MAX_CHARACTERS = 20_000
OFFER = "action"
RUN, DROP = "Yes", "No"
_UNKNOWN = "Whether {} was carried out is unknown, and it will not be tried again. Check before you ask for it anew."


class State(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    ENDED = "ended"


class Action(Table):
    __tablename__ = "actions"

    id: Mapped[Serial]
    room: Mapped[str] = mapped_column(index=True)
    bot: Mapped[str]
    server: Mapped[str]
    setup: Mapped[str]
    """Of the server, so that the name cannot have come to mean another."""
    tool: Mapped[str]
    arguments: Mapped[dict[str, Any]]
    text: Mapped[str]
    """The call, as the person is shown it."""
    state: Mapped[str] = mapped_column(default=State.WAITING)
    created: Mapped[Now]
    question: Mapped[int | None]
    """The outbox row that last asked about it."""
    reminders: Mapped[int] = mapped_column(default=0)
    decided: Mapped[float | None]
    """When the person's answer was acted on."""
    outcome: Mapped[str] = mapped_column(default="")

    @property
    def label(self) -> str:
        return wording.label(self.server, self.tool)

    @property
    def is_stale(self) -> bool:
        return time.time() - self.created > EXPIRY_SECONDS


def hold(kit: Kit, server: str, tool: str, arguments: dict[str, Any]) -> None:
    """Store a call in place of making it. One that is asked for twice waits once."""
    home, room = kit.scene.home, kit.scene.room
    try:
        size = len(json.dumps(arguments, ensure_ascii=False, allow_nan=False).encode().decode())
    except ValueError as error:
        raise ToolRefused("The arguments hold a character or a number that cannot be sent.") from error
    if size > MAX_CHARACTERS:
        raise ToolRefused(f"The user can be shown {MAX_CHARACTERS:,} characters of a call. Shorten it.")
    text = wording.call(kit.bot.name, server, tool, arguments, tainted=kit.tainted)
    call = {"server": server, "setup": home.settings.mcp[server].setup, "tool": tool, "arguments": arguments}
    with home.store.write() as session:
        waiting = _in_state(session, [room], State.WAITING)
        same = next((one for one in waiting if all(getattr(one, part) == call[part] for part in call)), None)
        if sum(one.question is None and one is not same for one in waiting) >= MAX_AT_ONCE:
            raise ToolRefused(f"{MAX_AT_ONCE} calls wait for the user already. This one was not done.")
        if same:
            same.question, same.reminders, same.created = None, 0, time.time()
        else:
            session.add(Action(room=room, bot=kit.bot.id, text=text, **call))
            step = asking.Step(what="run it", destroys="things outside Bob, as the tool is not known to only read")
            what, why = f"Whether to run {wording.label(server, tool)}.", asking.weigh(step, home.settings.ask).reason
            reasons.record(session, reasons.Kind.ASKED, what, why, room=room)


def shown(session: Session, rooms: Sequence[str], *, before: float) -> list[int]:
    """The waiting actions of these rooms whose question had been delivered by the time `before`.

    One that was decided since then is listed too: a yes that is handled again after a kill must approve nothing else.
    """
    undecided = or_(Action.state == State.WAITING, Action.decided >= before)
    asked = select(Action.id).join(OutboxRow, OutboxRow.id == Action.question).where(OutboxRow.delivered <= before)
    return list(session.scalars(asked.where(Action.room.in_(rooms), undecided).order_by(Action.id)))


def offered(session: Session, offer: Offer, *, before: float) -> list[int]:
    """The actions that a button is for, if all of them still waited at the time `before`."""
    rows = [session.get_one(Action, int(number)) for number in offer.about.split()]
    stand = all(row.state == State.WAITING or (row.decided or 0) >= before for row in rows)
    return [row.id for row in rows] if stand else []


def is_under_discussion(session: Session, rooms: Sequence[str]) -> bool:
    """Whether a message such as "make it friendlier" may be about an action."""
    lately = or_(Action.state == State.WAITING, Action.decided >= time.time() - DISCUSSED_SECONDS)
    return session.scalar(select(Action.id).where(Action.room.in_(rooms), lately).limit(1)) is not None


def put_to_user(session: Session, room: str) -> None:
    """Post the question for the room's waiting actions, so that it is the last thing said and a yes can mean only it.

    New actions replace those that were asked about before, as they are mostly the same one with a change.
    """
    for action in _in_state(session, [room], State.RUNNING):
        if not leases.is_held(session, _resource(action.id)):
            _post(session, room, _end(session, action, f"Bob was stopped. {_UNKNOWN.format(action.label)}"))
    if not (waiting := _in_state(session, [room], State.WAITING)):
        return
    latest = session.scalar(select(func.max(OutboxRow.id)).where(OutboxRow.room == room))
    for action in waiting:
        if action.is_stale or (action.question != latest and action.reminders == MAX_REMINDERS):
            _post(session, room, _lapse(session, action))
    new = [action for action in waiting if action.state == State.WAITING and action.question is None]
    old = [action for action in waiting if action.state == State.WAITING and action.question is not None]
    if new:
        for action in old:
            _end(session, action, f"{action.label} was replaced, and was not run.")
        asked = wording.question([one.text for one in new], [one.label for one in old])
        question = _post(session, room, asked, new)
        for action in new:
            action.question = question
    elif any(action.question != latest for action in old):
        question = _post(session, room, wording.reminder([action.label for action in old]), old)
        for action in old:
            action.question, action.reminders = question, action.reminders + 1


def settle(home: Home, action: int, *, approved: bool) -> Reply:
    """Run it exactly as it was shown, at most once, or else drop it. Returns what to tell the person."""
    try:
        with leases.hold(home.store, _resource(action)):
            with home.store.write() as session:
                row = session.get_one(Action, action)
                told = _without_running(home, session, row, approved=approved)
                if row.state == State.ENDED:
                    row.decided = row.decided or time.time()
            return Reply(bot=SYSTEM, text=told or _run(home, row))
    except Busy:
        return Reply(bot=SYSTEM, text="Another Bob process is carrying that out already.")


def _without_running(home: Home, session: Session, action: Action, *, approved: bool) -> str | None:
    server = home.settings.mcp.get(action.server)
    if action.state == State.ENDED:
        return action.outcome
    if action.state == State.RUNNING:
        return _end(session, action, f"Bob was stopped. {_UNKNOWN.format(action.label)}")
    if not approved:
        dropped = f"{action.label} was dropped, and was not run."
        reasons.record(session, reasons.Kind.ANSWERED, dropped, reasons.in_room(action.room), room=action.room)
        return _end(session, action, dropped)
    if action.is_stale:
        return _lapse(session, action)
    if action.question is None:
        return f"{action.label} was not run, as you have yet to be shown it."
    if server is None or server.setup != action.setup:
        _veto(session, action, "Its server's settings have changed since you were shown it.")
        return _end(session, action, f"{action.label} was not run, as its server's settings have changed. Ask again.")
    return None


def _run(home: Home, action: Action) -> str:
    from bobcrew.runtime.mcp.connection import Connection

    with closing(Connection(home, action.server)) as connection:
        try:
            connection.offers(home.settings.mcp[action.server].timeout)
        except ServerFault as fault:
            return f"{action.label} was not run. {fault} See `bob doctor`.{wording.quoted(fault.said)}"
        # Stored before the call, so that a kill from here on can lead only to "unknown" and never to a second call.
        with home.store.write() as session:
            action = session.get_one(Action, action.id)
            if action.state != State.WAITING:
                return action.outcome
            action.state, action.decided = State.RUNNING, time.time()
            allowed = f"Allowed {action.label}."
            reasons.record(session, reasons.Kind.ANSWERED, allowed, reasons.in_room(action.room), room=action.room)
        try:
            answer = connection.call(action.tool, action.arguments)
            ended = f"{action.label} {'failed' if answer.failed else 'was run'}."
            told = (_UNKNOWN.format(action.label) if answer.unsure else ended) + wording.quoted(answer.text)
        except ServerFault as fault:
            told = f"{fault} {_UNKNOWN.format(action.label)}{wording.quoted(fault.said)}"
        with home.store.write() as session:
            return _end(session, session.get_one(Action, action.id), told)


_IN_STATE = (
    select(Action).where(Action.room.in_(bindparam("rooms")), Action.state == bindparam("state")).order_by(Action.id)
)


def _in_state(session: Session, rooms: Sequence[str], state: State) -> Sequence[Action]:
    return session.scalars(_IN_STATE, {"rooms": rooms, "state": state}).all()


def _veto(session: Session, action: Action, why: str) -> None:
    reasons.record(session, reasons.Kind.VETOED, f"Did not run {action.label}.", why, room=action.room)


def _lapse(session: Session, action: Action) -> str:
    _veto(session, action, "It went unanswered for too long, and a later yes might be meant for something else.")
    return _end(session, action, f"{action.label} has expired, and was not run. Ask again if you still want it.")


def _end(session: Session, action: Action, outcome: str) -> str:
    action.state, action.outcome = State.ENDED, outcome
    logged = " ".join(outcome.split())[: worklog.MAX_CHARACTERS]
    session.add(worklog.Entry(room=action.room, bot=action.bot, kind=worklog.Kind.TOOL, text=logged))
    return outcome


def _post(session: Session, room: str, text: str, about: Sequence[Action] = ()) -> int:
    offer = Offer(kind=OFFER, about=" ".join(str(one.id) for one in about), choices=(RUN, DROP)) if about else None
    row = outbox.post(session, room, Reply(bot=SYSTEM, text=text, offer=offer))
    session.flush()
    return row.id


def _resource(action: int) -> str:
    return f"action:{action}"
