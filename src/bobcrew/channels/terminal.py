"""The terminal: a message in, replies out. It carries the jobs that its messages start."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

from bobcrew.bots import reminders
from bobcrew.channels import exchanges
from bobcrew.channels.exchanges import Exchange, Line
from bobcrew.crew import rooms, turns
from bobcrew.crew.chats import Chat
from bobcrew.crew.sitting import Listener
from bobcrew.runtime import inbox, outbox
from bobcrew.runtime.artifacts import Artifact
from bobcrew.runtime.errors import Busy
from bobcrew.runtime.home import Home
from bobcrew.runtime.inbox import OWNER, Message
from bobcrew.runtime.progress import Progress
from bobcrew.runtime.unicode import encodable
from bobcrew.workshops import registry


class Terminal:
    def __init__(self, home: Home, room: str | None, show_progress: Callable[[Progress], None]) -> None:
        """With no `room`, it starts in `general` and follows the person into project rooms."""
        self._home, self._show_progress = home, show_progress
        self._start, self._follows = rooms.GENERAL if room is None else room, room is None
        self._since, self._read = time.time(), 0

    @property
    def room(self) -> str:
        """Where the person now is."""
        with self._home.store.read() as session:
            return rooms.in_hand(session, self._start) if self._follows else self._start

    def tend(self) -> None:
        """Fire the reminders that are due, and answer scheduled requests. Cheap when there are none."""
        turns.attend(self._home)

    def send(
        self,
        text: str,
        *,
        yes: bool = False,
        files: Sequence[Artifact] = (),
        pause: Callable[[], None] = lambda: None,
        watch: Callable[[str, str], None] | None = None,
    ) -> Exchange:
        """Take one turn, waiting for any work that it starts.

        `pause` is called, on this thread, whenever there are replies to deliver before the turn ends.
        `watch` is given a bot's id and its unfinished answer, on any thread.
        """
        home, room, status = self._home, self._start, None
        reminders.fire_due(home)
        sent = self._store(text, yes=yes, files=files)
        try:
            with turns.turn(home, room) as turn:
                turn.handle_inbox(Listener(pause=pause, watch=watch))
                with home.store.read() as session:
                    heard_in = session.get_one(Message, sent).room
                flow = turn.catch_up(heard_in)
        except (Busy, KeyboardInterrupt):
            inbox.withdraw(home.store, sent)
            raise
        for job in dict.fromkeys(turn.jobs):
            pause()
            ended, status = registry.carry(home, job, self._show_progress)
            flow = exchanges.after_job(home, ended, room, heard_in)
        return Exchange(intent=turn.intent, flow=flow, declined=turn.declined, job=status)

    def deliver(self, show: Callable[[list[Line]], None]) -> None:
        """Hand `show` the replies that wait. They count as delivered only once it returns.

        In a chat service's room they wait for that service, and the terminal only reads along.
        """
        with self._home.store.read() as session:
            family = rooms.family(session, self._start)
            in_a_chat = session.get(Chat, rooms.origin_of(session, self._start)) is not None
            rows = (
                outbox.after(session, family, self._read, self._since)
                if in_a_chat
                else outbox.waiting(session, *family)
            )
        show([exchanges.line(self._home, row.reply) for row in rows])
        self._read = max([self._read, *(row.id for row in rows)])
        if not in_a_chat:
            outbox.mark_delivered(self._home.store, [row.id for row in rows])

    def _store(self, text: str, *, yes: bool, files: Sequence[Artifact]) -> int:
        message = Message(
            room=self._start,
            text=text,
            sender="terminal",
            role=OWNER,
            folder=encodable(str(Path.cwd())),
            yes=yes,
            follows=self._follows,
            files=[file.model_dump() for file in files],
            home=self._home.id,
        )
        with self._home.store.write() as session:
            rooms.admit(session, message)
        return message.id
