"""Faults that Bob has no words for: the user gets one line, and the traceback goes to a log."""

import time
import traceback
from pathlib import Path


def report(error: Exception, home: Path) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}{f': {error.filename}' if error.filename else ''}. Put that right, then try again."
    summary = f"Bob hit a fault of its own ({type(error).__name__}: {str(error).partition(chr(10))[0][:200]})."
    log = home / "logs" / "crash.log"
    try:
        log.parent.mkdir(parents=True, exist_ok=True)
        with log.open("a", encoding="utf-8", errors="replace") as file:
            file.write(f"{time.ctime()}\n{''.join(traceback.format_exception(error))}\n")
    except OSError:
        return f"{summary} Please report it."
    return f"{summary} Please report it, with the details in {log}."
