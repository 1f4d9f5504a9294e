"""Makes text fit to write. A file's name, a terminal or JSON can hold half of a surrogate pair, which UTF-8 cannot."""

import re

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def encodable(text: str) -> str:
    """With a question mark for each such half."""
    return text.encode(errors="replace").decode()


def storable(text: str) -> str:
    """Without NUL too, which a database cannot hold."""
    return encodable(text).replace("\0", "")


def without_controls(text: str) -> str:
    """Without such halves, and without any control character but tab and line feed."""
    return _CONTROLS.sub("", text)


def printable_line(text: str) -> str:
    """With one space for any white space, and nothing else that cannot be seen."""
    return "".join(filter(str.isprintable, " ".join(text.split())))
