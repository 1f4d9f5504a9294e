"""Running a command in the foreground of the user's terminal, as a shell would. POSIX only."""

import os
import signal
import subprocess
import termios
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from bobcrew.runtime.processes import groups
from bobcrew.runtime.processes.environment import guarded_environment
from bobcrew.runtime.processes.running import CHECK_SECONDS, Watch
from bobcrew.runtime.processes.terminal import Terminal

_GATE = ("/bin/sh", "-c", 'read -r BOB_GATE && exec "$@" <&2 2>&1', "sh")
"""Holds the command until it has the terminal. The keyboard is passed as stderr, since sh cannot name higher files."""
_SHELL_LETS_CTRL_C_PASS = "trap '[ $? -ne 130 ] || exit 130' INT\n"
"""Otherwise the shell would die of a Ctrl-C that its program survives."""
_PLAIN_SCREEN = b"\x1b[?1047l\x1b[?1000;1002;1003;1004;1006;2004l\x1b[<u\x1b[?25h\x1b[0m\n"
"""Leaves the second screen, ends mouse, paste and key reports, and shows the cursor."""


def through_shell(line: str, *arguments: str) -> list[str]:
    """The command that runs a shell line, with `arguments` added to its end."""
    return ["/bin/sh", "-c", _SHELL_LETS_CTRL_C_PASS + line + ' "$@"' * bool(arguments), "sh", *arguments]


def run(
    terminal: Terminal, command: Sequence[str], *, folder: Path, environment: Mapping[str, str], watch: Watch
) -> int:
    """Returns its exit code, which is 128 and the signal's number if one ended it. Nothing of it is left running."""
    # Not a session of its own, as other commands get: that would take it away from the terminal.
    process = subprocess.Popen(
        [*_GATE, *command],
        cwd=folder,
        env=guarded_environment() | {"PWD": str(folder), **environment},
        stdin=subprocess.PIPE,
        stdout=terminal.screen,
        stderr=terminal.keyboard,
        process_group=0,
    )
    assert process.stdin is not None
    who, code = groups.marked(process.pid, folder, daemons=True), None
    with terminal.restored():
        modes = termios.tcgetattr(terminal.keyboard)
        try:
            with process.stdin as gate:
                watch.started(who)
                _hand_over(terminal, process.pid)
                gate.write(b"\n")
            while (code := _exit_code(process)) is None:
                watch.check()
                if _is_stopped(process.pid):
                    _stop_too(terminal, process.pid, modes)
        finally:
            groups.ask_to_end(who, signal.SIGHUP)
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            groups.end(who)
            process.wait()
            _take_back(terminal)
            if code is None or code > 128:
                terminal.send(_PLAIN_SCREEN)
            watch.ended(who)
    return code


def _exit_code(process: subprocess.Popen[bytes]) -> int | None:
    with suppress(subprocess.TimeoutExpired):
        code = process.wait(CHECK_SECONDS)
        return code if code >= 0 else 128 - code
    return None


def _is_stopped(pid: int) -> bool:
    with suppress(psutil.Error):
        return psutil.Process(pid).status() == psutil.STATUS_STOPPED
    return False


def _hand_over(terminal: Terminal, group: int) -> None:
    # It fails where the terminal is not Bob's controlling one, and then there is no foreground to give.
    with suppress(OSError):
        os.tcsetpgrp(terminal.keyboard, group)


def _take_back(terminal: Terminal) -> None:
    """Bob is in the background, where the system would stop it for this."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGTTOU})
    try:
        _hand_over(terminal, os.getpgrp())
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _stop_too(terminal: Terminal, group: int, modes: list[int | list[bytes | int]]) -> None:
    """After Ctrl-Z the user's shell gets the terminal, and `fg` goes on."""
    with suppress(termios.error, OSError):
        if os.tcgetpgrp(terminal.keyboard) != os.getpgrp():
            _take_back(terminal)
            with terminal.restored():
                termios.tcsetattr(terminal.keyboard, termios.TCSADRAIN, modes)
                os.killpg(os.getpgrp(), signal.SIGTSTP)
                # The signal may go to another thread, and stop this one a moment later.
                time.sleep(CHECK_SECONDS)
    _hand_over(terminal, group)
    with suppress(ProcessLookupError):
        os.killpg(group, signal.SIGCONT)
