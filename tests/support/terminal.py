"""A person at a real terminal, which is the controlling one of the `bob` that they start."""

import json
import os
import pty
import re
import select
import termios
from contextlib import suppress

from support.bob import eventually
from support.forks import Forked

_CODES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")


class Sitting:
    def __init__(self, bob, *arguments):
        self.keys, self.device = pty.openpty()
        termios.tcsetwinsize(self.device, (40, 120))
        self.modes = termios.tcgetattr(self.device)
        self.process = Forked(arguments, bob.folder, os.ttyname(self.device))
        bob.started.append(self.process)
        self.printed, self._read = "", 0

    def expect(self, pattern):
        """Wait for it among what is new on the screen, where a control sequence reads as a space."""

        def shown():
            ended = self.process.poll() is not None
            found = re.compile(pattern).search(_CODES.sub(" ", self._look()), self._read)
            assert found or not ended, self.printed
            return found

        try:
            found = eventually(shown, 60)
        except AssertionError as error:
            raise AssertionError(f"{pattern} never showed in:\n{self.printed}") from error
        self._read = found.end()
        return found

    def press(self, keys):
        os.write(self.keys, keys.encode())

    def reply(self, pattern, line):
        self.expect(pattern)
        self.press(f"{line}\r")

    def hang_up(self):
        os.close(self.keys)

    def ends(self, code):
        """Returns what `--json` printed."""
        eventually(lambda: self._look() is None or self.process.poll() is not None)
        assert self.process.poll() == code, self._look()
        assert "Traceback" not in self._look()
        assert termios.tcgetattr(self.keys) == self.modes
        return json.loads(self.process.stdout.read() or "null")

    def _look(self):
        with suppress(OSError):
            while select.select([self.keys], [], [], 0)[0] and (data := os.read(self.keys, 65536)):
                self.printed += data.decode(errors="replace")
        return self.printed
