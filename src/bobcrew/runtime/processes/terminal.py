"""The user's terminal, as a job's thread writes to it and reads lines from it. POSIX only."""

import os
import select
import sys
import termios
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from bobcrew.runtime.layout import printable

LOOK_SECONDS = 0.1
CTRL_C = "\x03"
_LOCAL_MODES, _KEYS = 3, 6
"""Places in the list that `tcgetattr` gives."""


@dataclass(frozen=True)
class Terminal:
    keyboard: int
    screen: int

    @property
    def is_there(self) -> bool:
        """False after a hang-up."""
        return os.isatty(self.keyboard)

    def say(self, text: str, end: str = "\n") -> None:
        self.send((printable(text) + end).encode(sys.getfilesystemencoding(), errors="replace"))

    def send(self, data: bytes) -> None:
        with suppress(OSError):
            while data:
                data = data[os.write(self.screen, data) :]

    def ask(self, prompt: str, check: Callable[[], None]) -> str | None:
        """The line that the user types. None for Ctrl-D or a hang-up. What `check` raises ends the wait."""
        self.say(prompt, end="")
        line = ""
        while not line.endswith(("\n", "\r", CTRL_C)):
            check()
            if (typed := self.typed(LOOK_SECONDS)) is None:
                self.say("")
                return None
            line += typed
        return line.strip()

    def typed(self, seconds: float = 0) -> str | None:
        """A line, if one is entered within `seconds`. None at the end of the input."""
        try:
            if not select.select([self.keyboard], [], [], seconds)[0]:
                return ""
            return os.read(self.keyboard, 65536).decode(sys.getfilesystemencoding(), errors="replace") or None
        except OSError:
            return None

    @contextmanager
    def restored(self) -> Iterator[None]:
        """Whatever happens to its modes in the block is undone."""
        modes, blocking = termios.tcgetattr(self.keyboard), os.get_blocking(self.keyboard)
        try:
            yield
        finally:
            with suppress(termios.error, OSError):
                os.set_blocking(self.keyboard, blocking)
                termios.tcsetattr(self.keyboard, termios.TCSADRAIN, modes)

    @contextmanager
    def reading_ctrl_c(self) -> Iterator[None]:
        """Meanwhile Ctrl-C interrupts no process, and ends a line with `CTRL_C`."""
        with self.restored():
            modes = termios.tcgetattr(self.keyboard)
            modes[_LOCAL_MODES] &= ~termios.ISIG
            modes[_KEYS][termios.VEOL] = CTRL_C.encode()
            termios.tcsetattr(self.keyboard, termios.TCSADRAIN, modes)
            yield
