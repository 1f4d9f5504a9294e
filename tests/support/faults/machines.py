"""One process of the team, on a machine that shares no files with the others."""

import os
import signal
import threading
from functools import partial
from unittest import mock

from support.faults import disks
from support.forks import Forked


def _set_apart(name, keeper):
    from bobcrew.runtime.processes import groups

    disks.enter(keeper)
    # On one machine the others would see a death at once, and could end the agents that it left.
    groups._machine = lambda: name


class Member:
    def __init__(self, name, command, home, disk, variables):
        self.name, self.command, self.home, self.disk = name, command, home, disk
        self.variables, self.log, self.process = {"BOB_HOME": str(home), **variables}, [], None

    def start(self):
        self._ready = threading.Event()
        with mock.patch.dict(os.environ, self.variables):
            first = partial(_set_apart, self.name, self.disk.keeper)
            self.process = Forked(self.command, self.home.parent, first=first)
        for stream in (self.process.stdout, self.process.stderr):
            threading.Thread(target=self._listen, args=(stream, self._ready), daemon=True).start()

    @property
    def is_ready(self):
        return self._ready.is_set()

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def freeze(self):
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self.process.send_signal(signal.SIGCONT)

    def _listen(self, stream, ready):
        with stream:
            for line in stream:
                self.log.append(line.rstrip())
                if "worker is ready" in line:
                    ready.set()
