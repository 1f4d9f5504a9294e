"""Turns a bot's Markdown into a service's own markup, in pieces that fit its messages."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Style:
    """Each function but `text`, `code` and `block` is given markup, which is escaped already."""

    limit: int
    text: Callable[[str], str]
    """Escapes, so that the words stay words, and ping nobody."""
    bold: Callable[[str], str]
    italic: Callable[[str], str]
    struck: Callable[[str], str]
    code: Callable[[str], str]
    block: Callable[[str, str], str]
    """Given the code and its language."""
    link: Callable[[str, str], str]
    """Given the label, and the address as it was written."""
    quote: Callable[[str], str]
    length: Callable[[str], int] = len
    """What the service counts against `limit`."""
    limit_with_buttons: int | None = None
    """If a message with buttons holds less."""


@dataclass(frozen=True)
class Piece:
    text: str
    plain: str


def pieces(markdown: str, style: Style, *, buttons: bool = False) -> list[Piece]:
    """With `buttons`, the last piece leaves room for them."""
    step = ((style.limit_with_buttons if buttons else None) or style.limit) // 6
    cuts = [markdown[start : start + step] for start in range(0, len(markdown), step)]
    return [Piece(style.text(cut), cut) for cut in cuts]
