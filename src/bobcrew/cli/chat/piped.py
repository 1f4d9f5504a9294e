"""Messages that are piped in, one a line."""

import codecs
import sys
from collections.abc import Iterator

from bobcrew.runtime import files
from bobcrew.runtime.inbox import MAX_MESSAGE_CHARACTERS

# Past this, a line is too long to be a message however it is encoded, and is refused as one.
_MAX_LINE_BYTES = 4 * MAX_MESSAGE_CHARACTERS + 16


def messages() -> Iterator[str]:
    """Each as soon as it has come, so that a program can wait for the answer before it writes the next."""
    return (line for text in _texts() for line in text.split("\n") if line.strip())


def _texts() -> Iterator[str]:
    try:
        if sys.stdin is None or sys.stdin.isatty():
            return
        while data := sys.stdin.buffer.readline(_MAX_LINE_BYTES):
            if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                # There a line does not end at a byte.
                data += sys.stdin.buffer.read()
            yield files.decode(data)
    except OSError:
        # As under nohup, whose input cannot be read.
        return
