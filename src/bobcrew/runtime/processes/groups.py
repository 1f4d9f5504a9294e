"""Recognising a process, or all that a command started, and ending it.

An identity reads `PID:START:MACHINE`. On Linux START is `SECONDS@BOOT`, counted from that boot, as a start by
the clock moves whenever the clock is set. For a command, START is followed by `/MARK`, and by `/daemons` if what leaves
the command's session ends with it too. The mark proves whose a session is once its leader has gone, when the id alone
could be a later process's.
"""

import hashlib
import os
import secrets
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

import psutil

from bobcrew.runtime.errors import Refused

CLOCK_SLACK_SECONDS = 2.0
DYING_SECONDS = 30.0
"""How long a killed process may take to go, as on a disk that hangs."""
PARTING_SECONDS = 3.0
"""How long a command that is asked to end has to tidy up."""
_RLIMIT_LOCKS = 10
"""Carries the mark on Linux: every descendant inherits it, and no kernel since 2.4 enforces it."""


@dataclass(frozen=True, kw_only=True)
class _Group:
    pid: int
    started: float
    boot: str
    machine: str
    mark: int | None
    daemons: bool

    @classmethod
    def named(cls, who: str) -> Self:
        pid, details, machine = who.split(":", 2)
        started, *rest = details.split("/")
        seconds, _, boot = started.partition("@")
        mark = int(rest[0]) if rest else None
        return cls(
            pid=int(pid), started=float(seconds), boot=boot, machine=machine, mark=mark, daemons="daemons" in rest
        )

    def leader(self) -> psutil.Process | None:
        with suppress(psutil.Error):
            process = psutil.Process(self.pid)
            started = _since_boot(process) if self.boot else process.create_time()
            here = self.machine == _machine() and self.boot in ("", _boot())
            if here and abs(started - self.started) < CLOCK_SLACK_SECONDS:
                return process
        return None

    def members(self, *, just_seen: bool = False) -> list[psutil.Process]:
        """Its living processes. If the leader was `just_seen`, its id cannot have been reused."""
        if self.machine != _machine():
            return []
        leader, everyone = self.leader(), psutil.pids()
        session = [pid for pid in everyone if _session(pid) == self.pid]
        if not (leader or just_seen or any(self._marks(pid) for pid in session)):
            session = []
        strays = [pid for pid in everyone if self._marks(pid)] if self.daemons and sys.platform == "linux" else []
        found: set[psutil.Process] = set()
        for pid in (*([self.pid] if leader else []), *session, *strays):
            with suppress(psutil.Error):
                if (process := psutil.Process(pid)) not in found:
                    found |= {process, *process.children(recursive=True)}
        return [process for process in found if _lives(process)]

    def _marks(self, pid: int) -> bool:
        with suppress(psutil.Error, OSError):
            if sys.platform == "linux":
                import resource

                return resource.prlimit(pid, _RLIMIT_LOCKS)[0] == self.mark
            place = Path(psutil.Process(pid).cwd())
            return any(_folder_mark(folder) == self.mark for folder in (place, *place.parents))
        return False


def identity(pid: int | None = None) -> str:
    """Names a process on any machine. Its start time tells it from a later one with the same id."""
    process = psutil.Process(pid or os.getpid())
    return f"{process.pid}:{_start(process)}:{_machine()}"


def marked(pid: int, folder: Path, *, daemons: bool) -> str:
    """The identity of a command that has started nothing yet. Outside Linux its folder is its mark."""
    mark = _folder_mark(folder.resolve())
    if sys.platform == "linux":
        import resource

        mark = 2**61 + secrets.randbits(60)
        with suppress(OSError, ValueError):
            resource.prlimit(pid, _RLIMIT_LOCKS, (mark, resource.prlimit(pid, _RLIMIT_LOCKS)[1]))
    return f"{pid}:{_start(psutil.Process(pid))}/{mark}{'/daemons' * daemons}:{_machine()}"


def may_live(who: str) -> bool:
    """False only for a process of this machine that has ended."""
    group = _Group.named(who)
    return group.machine != _machine() or ((leader := group.leader()) is not None and _lives(leader))


def is_here(who: str) -> bool:
    """Whether it is a live process of this machine."""
    return _Group.named(who).machine == _machine() and may_live(who)


def members(who: str) -> list[psutil.Process]:
    return _Group.named(who).members()


def is_running(who: str) -> bool:
    """Whether anything of the command that `run` started as `who` is still running here."""
    return bool(members(who))


def ask_to_end(who: str, how: signal.Signals = signal.SIGTERM) -> None:
    """Signal all that a command started, and give it time to go. `end` sees to whatever stays."""
    asked, deadline = members(who), time.monotonic() + PARTING_SECONDS
    for process in asked:
        with suppress(psutil.Error):
            process.send_signal(how)
    while any(map(_lives, asked)) and time.monotonic() < deadline:
        time.sleep(0.02)


def end(who: str, *, just_seen: bool = False) -> None:
    """End all that `run` started as `who`, if it is still running here, and return once it is gone."""
    group, deadline = _Group.named(who), time.monotonic() + DYING_SECONDS
    doomed = group.members(just_seen=just_seen)
    while doomed:
        if time.monotonic() > deadline:
            raise Refused(f"Process {doomed[0].pid} is left from an earlier command and will not end. End it yourself.")
        # One signal to the whole group leaves none of it a moment in which to start another process.
        if sys.platform != "win32" and any(_session(process.pid) == group.pid for process in doomed):
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(group.pid, signal.SIGKILL)
        for process in doomed:
            with suppress(psutil.Error):
                process.kill()
        time.sleep(0.005)
        doomed = [*{*filter(_lives, doomed), *group.members(just_seen=True)}]


def own_group() -> dict[str, Any]:
    """Arguments for `subprocess` that keep the terminal's Ctrl-C from reaching a child."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


@cache
def _machine() -> str:
    # Containers can share a host name without sharing process ids.
    try:
        return f"{socket.gethostname()}/{Path('/proc/self/ns/pid').stat().st_ino}"
    except OSError:
        return socket.gethostname()


@cache
def _boot() -> str:
    try:
        return Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    except OSError:
        return ""


def _start(process: psutil.Process) -> str:
    return f"{_since_boot(process):.0f}@{_boot()}" if _boot() else f"{process.create_time():.0f}"


def _since_boot(process: psutil.Process) -> float:
    return process.create_time() - psutil.boot_time()


def _session(pid: int) -> int | None:
    with suppress(OSError):
        if sys.platform != "win32":
            return os.getsid(pid)
    return None


def _lives(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _folder_mark(folder: Path) -> int:
    return int.from_bytes(hashlib.sha256(os.fsencode(folder)).digest()[:7])
