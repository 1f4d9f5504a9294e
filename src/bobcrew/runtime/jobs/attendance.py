"""Lends the user's terminal to a job, for as long as a command of theirs waits on it. No worker or room has one."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from bobcrew.runtime import progress
from bobcrew.runtime.progress import Progress

if TYPE_CHECKING:
    from bobcrew.runtime.jobs.context import Context
    from bobcrew.runtime.processes.terminal import Terminal

Show = Callable[[Progress], None]


@dataclass
class _Loan:
    terminal: "Terminal"
    shown: int = 0
    """The id of the last progress that the command has printed."""


_loans: dict[str, _Loan] = {}


def terminal() -> "Terminal | None":
    """This process's. Its standard output may be a pipe, as with `--json`."""
    if sys.platform == "win32" or not (sys.stdin and sys.stdin.isatty()):
        return None
    from bobcrew.runtime.processes.terminal import Terminal

    screens = [stream.fileno() for stream in (sys.stdout, sys.stderr) if stream and stream.isatty()]
    return Terminal(sys.stdin.fileno(), screens[0]) if screens else None


@contextmanager
def attended(job: str, show: Show) -> Iterator[Show]:
    """The job's progress has to go through what this gives."""
    if (found := terminal()) is None:
        yield show
        return
    loan = _loans[job] = _Loan(found)

    def showing(event: Progress) -> None:
        show(event)
        loan.shown = event.id or loan.shown

    try:
        yield showing
    finally:
        del _loans[job]


def is_attended(job: str) -> bool:
    return job in _loans and _loans[job].terminal.is_there


def borrow(context: "Context", announcement: str) -> "Terminal":
    """The terminal of an attended job, once the command has printed `announcement` and all progress before it."""
    loan = _loans[context.job.id]
    context.progress(announcement)
    while progress.since(context.home.store, context.job.id, loan.shown):
        context.check()
        time.sleep(0.02)
    return loan.terminal
