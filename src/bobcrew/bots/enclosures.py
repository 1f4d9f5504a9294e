"""Received files as a model is shown them."""

import csv
import io
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress

from bobcrew.bots.tools import outside
from bobcrew.runtime import prompts
from bobcrew.runtime.received.kinds import Kind, Received, text_of
from bobcrew.runtime.store.database import Store

MAX_SHOWN_CHARACTERS = 24_000
"""Shared among the files."""
_GROUPED = re.compile(r"\b\d{1,3}(?:[ '\u2019]\d{3}){1,4}\b(?:[.,]\d+)?")
_UNSEEN = {
    Kind.PICTURE: "A picture. You cannot see it, so never describe it or guess what it shows. If asked, say so.",
    Kind.SCHEMATIC: "A Minecraft build. You cannot see its blocks.",
}


def shown(store: Store, files: Sequence[Received]) -> str:
    """A section of a prompt. Empty if there are no files."""
    share, parts = _share(files), []
    for file in files:
        about = _UNSEEN.get(file.kind) or outside.fence(text_of(store, file)[:share].strip())
        if file.characters > share:
            about += f"\nIt is only the first {share:,} of {file.characters:,} characters. Say so where that matters."
        parts.append(f"## {file.name}\n{about}")
    return prompts.render("bobcrew.bots", "files", files="\n\n".join(parts)) if files else ""


def after(store: Store, files: Sequence[Received], prompt: str) -> str:
    """`prompt`, with the files ahead of it."""
    return f"{shown(store, files)}\n\n# The message for you\n\n{prompt}" if files else prompt


def cuts(files: Sequence[Received]) -> dict[Received, str]:
    """For each file that is too long to be shown whole, words that say so."""
    share = _share(files)
    return {
        file: f"the bots read only the first {share:,} of its {file.characters:,} characters"
        for file in files
        if file.characters > share
    }


def evidence(store: Store, files: Sequence[Received]) -> str:
    """All their text, for code that looks for a fact in it."""
    texts = (unicodedata.normalize("NFKC", text_of(store, file)) for file in files if file.text)
    text = "\n".join(map(_with_cells_apart, texts))
    return "\n".join([text, *(re.sub("[ '\u2019]", "", amount) for amount in _GROUPED.findall(text))])


def _with_cells_apart(text: str) -> str:
    """In the row `2,4.50`, the price would otherwise be read as part of a longer number."""
    lines = text.splitlines()
    if sum(";" in line or "\t" in line or "|" in line for line in lines) * 2 >= len(lines):
        return text
    with suppress(csv.Error):
        return "\n".join([text, *(" | ".join(row) for row in csv.reader(io.StringIO(text)) if len(row) > 1)])
    return text


def _share(files: Sequence[Received]) -> int:
    """What a short file does not need goes to the longer ones."""
    left, lengths = MAX_SHOWN_CHARACTERS, sorted(file.characters for file in files)
    for place, length in enumerate(lengths):
        if length > (share := left // (len(lengths) - place)):
            return share
        left -= length
    return MAX_SHOWN_CHARACTERS
