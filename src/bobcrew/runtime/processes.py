"""Starting, recognising and ending processes. What differs between operating systems stays in this file."""

import os
import shutil
import signal
import socket
import stat
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import IO, Any

import psutil

from bobcrew.runtime.secrets import redact

MAX_OUTPUT_BYTES = 8_000_000
"""Of each stream, Bob reads back this much from the end."""
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")


@dataclass(frozen=True, kw_only=True)
class Watch:
    """How the owner of a long command keeps hold of it."""

    started: Callable[[str], None] = lambda identity: None
    """Told the process's identity, so that a later run can end it if this one is killed."""
    check: Callable[[], None] = lambda: None
    """Called while the command runs. Raising ends the command."""


@dataclass(frozen=True, kw_only=True)
class Finished:
    code: int | None
    """None if the command ran out of time."""
    out: str
    err: str

    def tail(self, characters: int) -> str:
        """The end of what it printed, fit to be shown."""
        return redact("\n".join(part.strip() for part in (self.out, self.err) if part.strip()))[-characters:]


def child_environment(**extra: str) -> dict[str, str]:
    """The user's environment without Bob's settings and secrets, and without a pointer to the user's git index."""
    kept = {k: v for k, v in os.environ.items() if not k.startswith("BOB_") and k not in _REPOSITORY_VARIABLES}
    return kept | extra


def run(
    command: str | Sequence[str],
    *,
    folder: Path,
    timeout: float,
    stdin: str = "",
    environment: Mapping[str, str] | None = None,
    watch: Watch | None = None,
) -> Finished:
    """Run a program, or a string through the shell, and leave none of its process group running.

    The streams are files, not pipes: a child that outlives the command would hold a pipe open for ever.
    """
    watch = watch or Watch()
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        given.write(stdin.encode(errors="replace"))
        given.seek(0)
        child = subprocess.Popen(
            command,
            shell=isinstance(command, str),
            cwd=folder,
            env=child_environment(PWD=str(folder), **environment or {}),
            stdin=given,
            stdout=out,
            stderr=err,
            **own_group(),
        )
        try:
            watch.started(identity(child.pid))
            deadline = time.monotonic() + timeout
            while child.poll() is None and time.monotonic() < deadline:
                watch.check()
                with suppress(subprocess.TimeoutExpired):
                    child.wait(0.2)
            code = child.returncode
        finally:
            _end_group(child.pid)
            child.wait()
        return Finished(code=code, out=_read_end(out), err=_read_end(err))


def start_detached(command: Sequence[str], log: Path) -> None:
    """Start a program that outlives this one."""
    log.parent.mkdir(parents=True, exist_ok=True)
    with log.open("ab") as output:
        subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, **own_group())


def identity(pid: int | None = None) -> str:
    """Names a process on any machine. Its start time tells it from a later one with the same id."""
    process = psutil.Process(pid)
    return f"{process.pid}:{process.create_time():.0f}:{_machine()}"


def may_live(who: str) -> bool:
    """False only for a process of this machine that has ended."""
    return who.split(":", 2)[2] != _machine() or _find(who) is not None


def end(who: str) -> None:
    """End the group that `run` started as `who`, if it is still running here."""
    if process := _find(who):
        _end_group(process.pid)


def remove_tree(folder: Path) -> None:
    """Delete a folder of Bob's own, read-only entries included: git's objects are, and Windows minds."""
    shutil.rmtree(folder, ignore_errors=True)
    for parent, folders, names in os.walk(folder):
        for path in (Path(parent, name) for name in (*folders, *names)):
            if not path.is_symlink():
                with suppress(OSError):
                    path.chmod(stat.S_IRWXU)
    shutil.rmtree(folder, ignore_errors=True)


@cache
def _machine() -> str:
    # Containers can share a host name without sharing process ids.
    try:
        return f"{socket.gethostname()}/{Path('/proc/self/ns/pid').stat().st_ino}"
    except OSError:
        return socket.gethostname()


def _find(who: str) -> psutil.Process | None:
    pid, started, machine = who.split(":", 2)
    with suppress(psutil.Error):
        process = psutil.Process(int(pid))
        same = machine == _machine() and abs(process.create_time() - float(started)) < 2
        if same and process.status() != psutil.STATUS_ZOMBIE:
            return process
    return None


def own_group() -> dict[str, Any]:
    """Arguments for `subprocess` that keep the terminal's Ctrl-C from reaching a child."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


def _end_group(pid: int) -> None:
    # Descendants are listed first, as some start groups of their own and lose their parent with the kill.
    family: list[psutil.Process] = []
    with suppress(psutil.Error):
        leader = psutil.Process(pid)
        family = [leader, *leader.children(recursive=True)]
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)
    for process in family:
        with suppress(psutil.Error):
            process.kill()


def _read_end(stream: IO[bytes]) -> str:
    stream.seek(max(0, stream.seek(0, os.SEEK_END) - MAX_OUTPUT_BYTES))
    return stream.read().decode(errors="replace").replace("\0", "")
