"""The conversation at the prompt, from the greeting until the person leaves."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from bobcrew.bots import roster
from bobcrew.channels.exchanges import Line
from bobcrew.cli.chat import keyboard, slash
from bobcrew.cli.chat.commands import QUIT
from bobcrew.cli.chat.prompt import Prompt
from bobcrew.cli.chat.screen import Screen
from bobcrew.cli.chat.seat import Seat
from bobcrew.crew.flow import Phase
from bobcrew.runtime import crashes, stopping
from bobcrew.runtime.errors import BobError
from bobcrew.runtime.home import Home


class Sitting:
    def __init__(self, home: Home, room: str | None, *, yes: bool) -> None:
        self._screen, self._yes = Screen(roster.load(home)), yes
        self._seat = Seat(home, room, self._screen.note)
        self._prompt = Prompt(self._seat)
        self._tending: threading.Thread | None = None
        self._troubles: set[str] = set()

    def run(self, message: str | None) -> None:
        with self._logged():
            if message is None:
                self._screen.notice(f"{self._where_we_were()}\n/help lists the commands, and Ctrl-D leaves.")
            self._deliver()
            while True:
                text, message = message, None
                try:
                    if not self._take(text or self._read()):
                        return
                except EOFError:
                    return
                except KeyboardInterrupt:
                    if stopping.heard:
                        raise
                    self._screen.notice("Ctrl-D or /quit leaves. The conversation is kept.")

    def _read(self) -> str:
        text = self._prompt.read(self._seat.room, self._idle)
        print(flush=True)
        return text

    def _take(self, text: str) -> bool:
        """Returns whether the person stays."""
        try:
            order = slash.read("/quit" if text.strip().lower() == "exit" else text)
            if isinstance(order, slash.Order):
                if order.command is QUIT:
                    return False
                self._screen.notice(order.run(self._seat))
                self._deliver()
            elif order.strip():
                self._turn(order)
        except Exception as error:
            self._screen.error(self._cause(error))
        return True

    def _turn(self, text: str) -> None:
        seat, screen = self._seat, self._screen
        try:
            with keyboard.held(), screen.working(), seat.expecting():
                try:
                    # A scheduled request that is being answered holds the room.
                    if self._tending:
                        self._tending.join()
                    seat.reread_settings()
                    screen.crew = seat.crew()
                    seat.terminal.send(text, yes=self._yes, pause=self._deliver, watch=screen.watch)
                finally:
                    self._deliver()
        except KeyboardInterrupt:
            if stopping.heard:
                raise
            screen.show_unfinished()
            unfinished = (flow := seat.flow()).is_bobs_move or flow.phase is Phase.EXECUTION
            screen.notice('Stopped. Say "continue" to go on, or "cancel".' if unfinished else "Stopped.")

    def _deliver(self) -> None:
        self._seat.terminal.deliver(self._show)

    def _show(self, lines: list[Line]) -> None:
        self._screen.crew = self._seat.crew()
        self._screen.show(lines)

    def _idle(self) -> None:
        """Tending may ask a model, so it has a thread of its own and typing goes on."""
        if not (self._tending and self._tending.is_alive()):
            self._tending = threading.Thread(target=self._tend, daemon=True)
            self._tending.start()
        with self._told_once():
            if not self._seat.is_expected_elsewhere():
                self._seat.terminal.deliver(self._show_above_the_prompt)

    def _tend(self) -> None:
        with self._told_once():
            self._seat.terminal.tend()

    def _show_above_the_prompt(self, lines: list[Line]) -> None:
        if lines:
            with self._prompt.lifted(self._seat.room):
                self._show(lines)

    @contextmanager
    def _told_once(self) -> Iterator[None]:
        """What fails now will fail again in a second."""
        try:
            yield
        except Exception as error:
            if (kind := type(error).__name__) not in self._troubles:
                self._troubles.add(kind)
                self._screen.note(f"bob: {self._cause(error)}")

    def _cause(self, error: Exception) -> str:
        return str(error) if isinstance(error, BobError) else crashes.report(error, self._seat.home.path)

    def _where_we_were(self) -> str:
        flow = self._seat.flow().awake()
        if flow.phase is Phase.IDLE:
            return "Chat, ask for advice, or say what you want built."
        return f'"{flow.name}" is in {flow.phase}. {flow.awaited}'

    @contextmanager
    def _logged(self) -> Iterator[None]:
        """Written straight to the terminal, the log would land inside a draft or the prompt."""
        note, logger = self._screen.note, logging.getLogger("bobcrew")

        class Notes(logging.Handler):
            def emit(self, record: logging.LogRecord) -> None:
                note(record.getMessage())

        before, logger.handlers = logger.handlers, [Notes()]
        try:
            yield
        finally:
            logger.handlers = before
