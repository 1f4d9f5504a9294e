"""What a received file is, and the words in which one is declined."""

from collections.abc import Iterable
from enum import StrEnum

from bobcrew.runtime import artifacts
from bobcrew.runtime.artifacts import Artifact
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.store.database import Store

READS = (
    "I read text (also Markdown, CSV and JSON), Word (.docx), Excel (.xlsx) and PDF files, and take pictures (PNG, "
    "JPEG, GIF, WebP, SVG) and Minecraft schematics and blueprints."
)


class Kind(StrEnum):
    TEXT = "text"
    """Or a document that holds text."""
    PICTURE = "picture"
    SCHEMATIC = "schematic"
    """Or a blueprint."""


class Received(Artifact, frozen=True):
    kind: Kind
    text: Artifact | None = None
    """What it says, in UTF-8. It is read once, so that every later step is given the same."""
    characters: int = 0
    message: int = 0
    """The message that brought it. A file that is sent again is news again."""


def text_of(store: Store, file: Received) -> str:
    return artifacts.read(store, file.text).decode() if file.text else ""


def listed(files: Iterable[Received]) -> str:
    *first, last = [file.name for file in files]
    return f"{', '.join(first)} and {last}" if first else last


class Unreadable(BadInput):
    """The message can follow the file's name."""


def foreign(what: str) -> Unreadable:
    return Unreadable(f"is {what}, which I cannot read. {READS}")


def damaged(what: str) -> Unreadable:
    return Unreadable(f"is a damaged {what}. Save it again, and send that.")
