"""Faults that Bob has no words for: the user gets one line, and the traceback goes to a log."""

import time
import traceback
from pathlib import Path

from bobcrew.runtime.errors import BobError
from bobcrew.runtime.secrets import redact


def in_words(error: Exception, home: Path) -> str:
    """Any error, fit to be shown or logged."""
    return redact(str(error) if isinstance(error, BobError) else report(error, home))


def report(error: Exception, home: Path) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}{f': {error.filename}' if error.filename else ''}. Put that right, then try again."
    cause = redact(str(error)).partition("\n")[0][:200]
    summary = f"Bob hit a fault of its own ({type(error).__name__}: {cause})."
    log = home / "logs" / "crash.log"
    try:
        log.parent.mkdir(parents=True, exist_ok=True)
        with log.open("a", encoding="utf-8", errors="replace") as file:
            file.write(f"{time.ctime()}\n{redact(''.join(traceback.format_exception(error)))}\n")
    except OSError:
        return f"{summary} Please report it."
    return f"{summary} Please report it, with the details in {log}."
