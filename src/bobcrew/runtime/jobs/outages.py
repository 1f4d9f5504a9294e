"""A full disk is no fault of a job's, and passes. The job waits for room, and does not fail."""

import errno
import os
import shutil
from pathlib import Path

from bobcrew.runtime.jobs.context import Context
from bobcrew.runtime.store.database import StoreFailed

LEAST_FREE_BYTES = 1_000_000
_FULL = (errno.ENOSPC, errno.EDQUOT)
_WORDS = (*map(os.strerror, _FULL), "Out of diskspace")


class NoRoom(StoreFailed):
    """Like any failure to store, it passes through a workshop, and leaves the job as it stood."""


def require_room(context: Context, error: BaseException | None = None) -> None:
    """Call it before a failure is held against the work. An agent or a check that cannot write seldom says why."""
    if is_full_disk(error) or lack_of_room(context.home.path):
        raise NoRoom(f"A disk is full, so job {context.job.id} cannot go on. Make room; nothing is lost.") from error


def is_full_disk(error: BaseException | None) -> bool:
    """A program such as git says so only in words."""
    while error is not None:
        if getattr(error, "errno", None) in _FULL or any(words in str(error) for words in _WORDS):
            return True
        error = error.__cause__
    return False


def lack_of_room(home: Path) -> str:
    return "The disk of its home is full." if shutil.disk_usage(home).free < LEAST_FREE_BYTES else ""
