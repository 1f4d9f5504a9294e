"""Where the person at the terminal is."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace

from bobcrew.bots import roster
from bobcrew.bots.roster import Roster
from bobcrew.channels.terminal import Terminal
from bobcrew.crew import rooms
from bobcrew.crew.flow import Flow
from bobcrew.crew.rooms import GENERAL
from bobcrew.runtime import leases, settings
from bobcrew.runtime.errors import Busy
from bobcrew.runtime.home import Home


class Seat:
    def __init__(self, home: Home, room: str | None, note: Callable[[object], None]) -> None:
        """With no `room`, it follows the person into project rooms."""
        if room is not None:
            rooms.check_name(room)
        self.home, self._chosen, self._note = home, room, note
        self.terminal = Terminal(home, room, note)

    @property
    def room(self) -> str:
        return self.terminal.room

    @property
    def follows(self) -> bool:
        """Whether a later command that names no room is here too."""
        return self._chosen is None

    def crew(self) -> Roster:
        return roster.load(self.home)

    def flow(self) -> Flow:
        room = self.room
        with self.home.store.read() as session:
            return rooms.current(session, room).flow

    def move(self, room: str) -> None:
        """Going to `general`, or to one of its projects, is remembered."""
        with self.home.store.write() as session:
            remembered = rooms.origin_of(session, room) == GENERAL
            if remembered:
                rooms.go_to(session, room)
        self._chosen = None if remembered else room
        self.terminal = Terminal(self.home, self._chosen, self._note)
        if self.room != room:
            # One who follows is kept in `general` for as long as a request is open there.
            self._chosen, self.terminal = room, Terminal(self.home, room, self._note)

    @contextmanager
    def expecting(self) -> Iterator[None]:
        """Meanwhile a prompt that waits in another terminal leaves this room's replies alone."""
        with ExitStack() as stack:
            with suppress(Busy):
                stack.enter_context(leases.hold(self.home.store, self._replies()))
            yield

    def is_expected_elsewhere(self) -> bool:
        replies = self._replies()
        with self.home.store.read() as session:
            return leases.is_held(session, replies)

    def _replies(self) -> str:
        with self.home.store.read() as session:
            return rooms.awaited(rooms.origin_of(session, self._chosen or GENERAL))

    def reread_settings(self) -> None:
        """A theme or a model may have been chosen since, here or in another terminal."""
        if (now := settings.load(self.home.path)) != self.home.settings:
            self.home = replace(self.home, settings=now)
            self.terminal = Terminal(self.home, self._chosen, self._note)
