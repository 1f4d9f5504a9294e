"""A full disk is no fault of a job's, and passes. The job waits for room, and does not fail."""

import errno
import os
import shutil
from pathlib import Path

LEAST_FREE_BYTES = 1_000_000
_FULL = (errno.ENOSPC, errno.EDQUOT)


def is_full_disk(error: BaseException | None) -> bool:
    """A program such as git says so only in words."""
    while error is not None:
        if any(getattr(error, "errno", None) == code or os.strerror(code) in str(error) for code in _FULL):
            return True
        error = error.__cause__
    return False


def lack_of_room(home: Path) -> str:
    return "The disk of its home is full." if shutil.disk_usage(home).free < LEAST_FREE_BYTES else ""
