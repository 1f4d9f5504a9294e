"""This process's own memory."""

import ctypes
import sys


def give_back() -> None:
    """Return what has been freed to the system. Only glibc needs telling: it keeps what lies below anything in use."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
