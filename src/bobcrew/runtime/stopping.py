"""SIGTERM and SIGHUP stop Bob as Ctrl-C does."""

import signal

heard: set[int] = set()
"""Those that have come. What outlives an interrupt looks here: a conversation, which Ctrl-C does not end, and a worker
whose interrupt struck in a finalizer as it started, where Python drops it."""


def interrupt(number: int, _frame: object) -> None:
    heard.add(number)
    raise KeyboardInterrupt


def signals() -> list[int]:
    """Those that this system has, unless Bob was started to ignore them, as by `nohup`."""
    numbers = (getattr(signal, name, None) for name in ("SIGTERM", "SIGHUP"))
    return [number for number in numbers if number and signal.getsignal(number) is not signal.SIG_IGN]
