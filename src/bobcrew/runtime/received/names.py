"""A sender's name for a file, made fit for a path, a prompt and a chat message. Pure."""

import re
import unicodedata
from collections.abc import Collection
from itertools import count

MAX_STEM_BYTES = 100
_ENDING = re.compile(r"(?<=.)\.[A-Za-z0-9]{1,10}$")
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|$)", re.IGNORECASE)


def safe(name: str) -> str:
    last = unicodedata.normalize("NFC", re.split(r"[/\\]", name)[-1])
    kept = "".join(one if unicodedata.category(one)[0] in "LMN" or one in ".-_()" else " " for one in last)
    stem, ending = split(re.sub(r"\.{2,}", ".", " ".join(kept.split())).rstrip(". "))
    stem = stem.lstrip(".- ").encode()[:MAX_STEM_BYTES].decode(errors="ignore").rstrip(". ") or "file"
    return f"{'_' * bool(_DEVICE.match(stem))}{stem}{ending}"


def split(name: str) -> tuple[str, str]:
    """Its stem, and its ending with the dot."""
    ending = _ENDING.search(name)
    return (name[: ending.start()], ending[0]) if ending else (name, "")


def ending_in(name: str, endings: tuple[str, ...]) -> str:
    """With the first of `endings`, unless it has one of them."""
    return name if name.lower().endswith(endings) else split(name)[0] + endings[0]


def unused(name: str, taken: Collection[str]) -> str:
    stem, ending = split(name)
    others = {one.casefold() for one in taken}
    choices = (f"{stem}{f'-{number}' * (number > 1)}{ending}" for number in count(1))
    return next(one for one in choices if one.casefold() not in others)
