"""One message in hand, and all that may be done about it while its room is held."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from sqlalchemy.orm import Session

from bobcrew.bots import reminders, roster
from bobcrew.bots.scene import Rights, Scene
from bobcrew.crew import accounting, belonging, offers, people, petitions, rooms
from bobcrew.crew.chats import Chat
from bobcrew.crew.flow import Flow, Move, Phase, notice
from bobcrew.crew.tray import Tray
from bobcrew.runtime import leases, outbox, reasons, teaching, worklog
from bobcrew.runtime.errors import Busy
from bobcrew.runtime.home import Home
from bobcrew.runtime.inbox import OWNER, Message
from bobcrew.runtime.jobs import records
from bobcrew.runtime.outbox import LEADER, SYSTEM, Reply
from bobcrew.workshops import registry
from bobcrew.workshops.protocol import Fit, Request, Workshop


@dataclass(frozen=True, kw_only=True)
class Listener:
    """How a channel hears of a turn before it ends."""

    pause: Callable[[], None] = lambda: None
    """Called, on the turn's thread, when there are replies to deliver."""
    watch: Callable[[str, str], None] | None = None
    """Given a bot's id and its unfinished answer, on any thread."""


@dataclass(kw_only=True)
class Sitting:
    home: Home
    origin: str
    lease: leases.Lease
    message: Message
    listener: Listener
    intent: str = "chat"
    declined: bool = False
    """Whether a workshop said that it cannot do what was asked."""
    jobs: list[str] = field(default_factory=list)
    """The jobs that the caller is to carry, once it has let the room go."""
    files_told: bool = False
    """Whether the sender has been told what becomes of the files that no flow has taken."""
    for_a_guest: bool = field(init=False)
    """Whether the words in hand are a guest's. They stay so when an owner answers a question about them."""
    is_confined: bool = field(init=False)
    """Whether it was said in a project room by name. Its sender would hear nothing from any other room."""

    def __post_init__(self) -> None:
        self.is_confined = not self.message.follows and self.room != self.origin
        self.for_a_guest = self.is_a_guests

    @property
    def room(self) -> str:
        return self.message.room

    @property
    def is_at_the_terminal(self) -> bool:
        """Whether it is from the owner, on this machine. A player in the game's chat is not, whatever their role."""
        return self.message.role == OWNER and self.message.folder is not None

    @property
    def is_a_guests(self) -> bool:
        """Only an owner can set a schedule, so its requests count as theirs."""
        return self.message.role not in (OWNER, reminders.SCHEDULE)

    @cached_property
    def is_in_private(self) -> bool:
        """Whether it is from an owner, and only owners read the room."""
        if self.message.role != OWNER or not (self.message.folder or self.message.channel):
            return False
        with self.home.store.read() as session:
            return not people.guests_may_read(session, self.home.settings, self.origin)

    @cached_property
    def guests_rights(self) -> Rights:
        with self.home.store.read() as session:
            chat = session.get(Chat, self.origin)
        return Rights.GUEST if chat and chat.person else Rights.VISITOR

    @cached_property
    def place(self) -> Path | None:
        """The repository that the sender is in."""
        return reasons.place_of(self.message.folder)

    @property
    def tray(self) -> Tray:
        return Tray(self.room if self.is_confined else self.origin, self.message)

    @cached_property
    def roster(self) -> roster.Roster:
        return roster.load(self.home)

    @cached_property
    def workshops(self) -> dict[str, Workshop]:
        return registry.installed(self.home)

    def request(self, text: str) -> Request:
        folder = Path(self.message.folder) if self.message.folder else None
        return Request(text=text, folder=folder, room=self.room, origin=self.origin, guest=self.for_a_guest)

    def fits(self, text: str) -> dict[str, Fit]:
        return {name: workshop.fit(self.request(text)) for name, workshop in self.workshops.items()}

    def scene(self) -> Scene:
        with self.home.store.read() as session:
            present = tuple(bot for bot in rooms.members(session, self.room) if bot in self.roster.bots)
            files = self.tray.in_view(session, rooms.current(session, self.room).flow)
        return Scene(
            home=self.home,
            roster=self.roster,
            room=self.room,
            origin=self.origin,
            present=present,
            message=self.message.id,
            files=files,
            rights=self.guests_rights if self.for_a_guest else Rights.OWNER,
        )

    def flow(self, room: str | None = None) -> Flow:
        with self.writing() as session:
            return rooms.catch_up(session, room or self.room)

    def routed(self, why: str) -> None:
        self.log(worklog.Kind.ROUTED, f'"{" ".join(self.message.text[:200].split())[:80]}": {why}')

    def log(self, kind: worklog.Kind, text: str, bot: str = LEADER) -> None:
        worklog.record(self.home.store, self.room, bot, kind, text)

    def tell(self, text: str, *, settles: bool = True) -> None:
        """Give a notice that no bot wrote. Unless it `settles` the message, more is to be done about that."""
        with self.writing(settles=settles) as session:
            flow = rooms.current(session, self.room).flow
            outbox.post(session, self.room, offers.attached(flow, Reply(bot=SYSTEM, text=text)))

    def settle(self) -> None:
        with self.writing(settles=True):
            pass

    def store(self, move: Move) -> Flow:
        """Store a move with its replies, and start the job that it approves. A guest's yes may only ask for it."""
        with self.writing(settles=True) as session:
            move = belonging.marked(session, self.home, self.room, move)
            plan = move.flow.plan
            if move.approved and plan and self.is_a_guests and registry.needs_owner(self.home, plan):
                move = notice(move.flow, petitions.put(session, self.home, self.message, self.origin, plan))
            if move.approved and move.flow.plan:
                approval = f"{self.room} {self.message.id} {self.message.received}"
                room, queue = None if move.flow.plan.for_guests else self.room, move.flow.request.guest
                try:
                    job = registry.submit(session, self.home, move.flow.plan, approval, room=room, queue=queue)
                except Busy as busy:
                    raise Busy(f"{busy} Your request is kept: say yes again after that.") from busy
                move = Move(move.flow.but(phase=Phase.EXECUTION, job=job), move.replies, approved=True)
                self.carry(session, job)
            self.account(session, rooms.current(session, self.room).flow, move)
            self.tray.release(session, move.flow)
            rooms.save(session, self.room, move)
        return move.flow

    def carry(self, session: Session, job: str) -> None:
        """Have a job carried: by the sender's command, or by a worker if the message came through `bob serve`."""
        self.jobs.append(job)
        if self.message.channel:
            row = records.find(session, job)
            row.detached, row.dispatched = True, None

    def account(self, session: Session, before: Flow, move: Move) -> None:
        """Log what a move asks and settles."""
        flow = move.flow
        for kind, what, why in accounting.entries(before, move, self.message, self.home.settings.ask):
            place = (flow.plan and registry.place_of(self.home, flow.plan)) or self.place
            reasons.record(
                session, kind, what, why, place=place, job=flow.job if move.approved else None, room=self.room
            )
        if step := accounting.step_of(move):
            teaching.explain(self.home, step)

    def decided(self, kind: reasons.Kind, what: str, why: str) -> None:
        reasons.log(self.home, kind, what, why, place=self.place, room=self.room)

    def go(self, session: Session, room: str) -> None:
        """Take the message to another of the origin's rooms."""
        session.get_one(Message, self.message.id).room = self.message.room = room

    @contextmanager
    def writing(self, *, settles: bool = False) -> Iterator[Session]:
        """With `settles`, the message counts as handled once this is stored."""
        with self.home.store.write() as session:
            self.lease.fence(session)
            if settles:
                session.get_one(Message, self.message.id).handled = time.time()
            yield session
