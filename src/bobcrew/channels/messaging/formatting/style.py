"""A service's own markup, and how much of it one message holds."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Style:
    """Each function but `text`, `code` and `block` is given markup, which is escaped already.

    `bold`, `italic`, `struck`, `code` and `link` are given one line, with no space at either end. A block or a quote
    has its lines to itself, and a quote holds no block and no other quote.
    """

    limit: int
    text: Callable[[str], str]
    """Escapes, so that the words stay words, and ping nobody."""
    bold: Callable[[str], str]
    italic: Callable[[str], str]
    struck: Callable[[str], str]
    code: Callable[[str], str]
    block: Callable[[str, str], str]
    """Given the code, with no last newline, and its language: one harmless word, or empty."""
    link: Callable[[str, str], str]
    """Given the label, and the address as it was written: http, https or mailto, with no space, but not escaped."""
    quote: Callable[[str], str]
    length: Callable[[str], int] = len
    """What the service counts against `limit`."""
    limit_with_buttons: int | None = None
    """If a message with buttons holds less."""


@dataclass(frozen=True)
class Piece:
    text: str
    plain: str
    """The same without markup, and not escaped. It is within the limit too."""
