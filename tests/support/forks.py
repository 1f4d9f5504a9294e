"""Starts `bob` as a process of its own, forked from one that has already spent the seconds that imports take."""

import fcntl
import gc
import math
import multiprocessing
import os
import signal
import subprocess
import sys
import termios
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from support.unsynced import skip_the_disk

_REAPING = threading.Lock()
"""An exit code can be read only once, and a second thread would overwrite it."""
_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    [
        *("bobcrew.cli.main", "bobcrew.cli.conversation", "bobcrew.cli.resume", "bobcrew.cli.minecraft.build"),
        *("bobcrew.runtime.jobs.engine", "bobcrew.workshops.software.workshop"),
        *("bobcrew.cli.sprint", "bobcrew.workshops.software.sprint.schedule", "bobcrew.runtime.store.upgrade"),
        *("bobcrew.runtime.models.client", "pydantic_ai.models.openai", "openai.resources.chat"),
        *("bobcrew.cli.serve", "bobcrew.cli.jobs", "bobcrew.channels.web.api", "bobcrew.channels.switchboard"),
        *("bobcrew.workshops.minecraft.workshop", "bobcrew.workshops.writing.workshop"),
    ]
)


def _become_bob(arguments, folder, variables, terminal, first, out, err):
    from bobcrew.cli.main import main

    if first:
        first()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables)
    for source, target in ((os.open(os.devnull, os.O_RDONLY), 0), (out.fileno(), 1), (err.fileno(), 2)):
        os.dup2(source, target)
    out.close()
    err.close()
    if terminal:
        os.setsid()
        device = os.open(terminal, os.O_RDWR)
        fcntl.ioctl(device, termios.TIOCSCTTY)
        for target in (0, 2) if "--json" in arguments else (0, 1, 2):
            os.dup2(device, target)
        os.close(device)
        sys.stdin = os.fdopen(0, encoding="utf-8")
    sys.stdout, sys.stderr = os.fdopen(1, "w", encoding="utf-8"), os.fdopen(2, "w", 1, encoding="utf-8")
    sys.argv = ["bob", *arguments]
    skip_the_disk()
    gc.freeze()
    main()


class Forked:
    """As much of `subprocess.Popen` as the tests use, with both outputs piped as text.

    Given the name of a `terminal`, it leads a session there, and only the output of `--json` is piped.
    It calls `first` before it becomes `bob`.
    """

    def __init__(self, arguments, folder, terminal=None, first=None):
        self.args = [str(argument) for argument in arguments]
        readers, writers = zip(*(_FORKS.Pipe(duplex=False) for _ in range(2)), strict=True)
        given = (self.args, folder, dict(os.environ), terminal, first, *writers)
        self._process = _FORKS.Process(target=_become_bob, args=given)
        with _REAPING:
            self._process.start()
        self.pid = self._process.pid
        self.stdout, self.stderr = (os.fdopen(os.dup(end.fileno()), encoding="utf-8") for end in readers)
        for end in (*readers, *writers):
            end.close()

    def poll(self):
        with _REAPING:
            return self._process.exitcode

    returncode = property(poll)

    def wait(self, timeout=None):
        deadline = time.monotonic() + (math.inf if timeout is None else timeout)
        while self.poll() is None and time.monotonic() < deadline:
            time.sleep(0.01)
        if self.poll() is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.poll()

    def communicate(self, timeout=None):
        pool = ThreadPoolExecutor(2)
        printed = [pool.submit(stream.read) for stream in (self.stdout, self.stderr)]
        pool.shutdown(wait=False)
        self.wait(timeout)
        return tuple(text.result() for text in printed)

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)
