"""Cuts a reply into messages, by its length as the service will count it."""

import re
from bisect import bisect_left

import regex

from bobcrew.channels.messaging.formatting.reading import read
from bobcrew.channels.messaging.formatting.runs import PLAIN, QUOTE, Marked
from bobcrew.channels.messaging.formatting.style import Piece, Style

LEAST_FILL = 0.25
"""A better kind of boundary is passed over if it would leave a message emptier than this."""
LINK_SHARE = 0.5
"""An address that takes more of a message is given as text, which can be cut."""

_BOUNDARIES = [
    re.compile(r"\n\n+"),
    re.compile(r"\n+"),
    re.compile(r"(?:(?<=[.!?…])|(?<=[.!?…][\"')\u201d\u2019]))[ \t]|(?<=[\u3002\uff01\uff1f])"),
    re.compile(r"[ \t]+"),
]
_GRAPHEME = regex.compile(r"\X")
_WORDS = re.compile(r"\S")


def pieces(markdown: str, style: Style, *, buttons: bool = False, links: bool = True) -> list[Piece]:
    """With `buttons`, the last piece leaves room for them. Without `links`, each address follows its label."""
    last_limit = min((style.limit_with_buttons if buttons else None) or style.limit, style.limit)

    def can_link(address: str) -> bool:
        return links and max(style.length(style.link("a", address)), style.length(address)) <= last_limit * LINK_SHARE

    return _Cutter(read(markdown, can_link), style, last_limit).pieces()


class _Cutter:
    def __init__(self, marked: Marked, style: Style, last_limit: int) -> None:
        self._marked, self._text, self._style, self._last_limit = marked, marked.text.rstrip(), style, last_limit

    def pieces(self) -> list[Piece]:
        made, end = [], 0
        while words := _WORDS.search(self._text, end):
            start = self._start(end, words.start())
            end = self._end(start)
            if self._text[start:end].strip():
                made.append(self._piece(start, end))
        return made

    def _start(self, end: int, words: int) -> int:
        """Code keeps its indentation, unless that would fill a message."""
        if not self._marked.at(words)[0].is_block:
            return words
        start = max(end, self._text.rfind("\n", end, words) + 1)
        return start if words - start < self._last_limit * LEAST_FILL else words

    def _end(self, start: int) -> int:
        if self._fits(start, len(self._text), self._last_limit):
            return len(self._text)
        ends = range(start + 1, min(start + self._style.limit + 1, len(self._text)))
        most = start + bisect_left(ends, True, key=lambda end: not self._fits(start, end, self._style.limit))
        # A shorter stretch is not always shorter once written: half of an address is a label, which needs the whole.
        while most > start and not self._fits(start, most := self._cut(start, most), self._style.limit):
            most -= 1
        return max(most, start + 1)

    def _cut(self, start: int, most: int) -> int:
        """The best place after `start`, and no later than `most`."""
        run, first, last = self._marked.at(most)
        if run.is_block:
            line_end = self._text.rfind("\n", max(start, first) + 1, most + 1)
            if first > start and (line_end < 0 or self._fits(first, last, self._style.limit)):
                return first
            if line_end >= 0:
                return line_end
        window = self._text[start : most + 2]
        whole = {found.start() for found in _GRAPHEME.finditer(window)} & set(range(1, most - start + 1))
        kinds = [[found.start() for found in kind.finditer(window) if found.start() in whole] for kind in _BOUNDARIES]
        for least, in_markup in ((len(window) * LEAST_FILL, False), (0, False), (0, True)):
            for places in kinds:
                for place in reversed(places):
                    if place >= least and (in_markup or self._is_bare(start + place)):
                        return start + place
        return start + max(whole, default=most - start)

    def _is_bare(self, place: int) -> bool:
        return self._marked.at(place)[0].marks in ((), (QUOTE,))

    def _fits(self, start: int, end: int, limit: int) -> bool:
        if end - start > limit:
            return False
        piece = self._piece(start, end)
        return max(self._style.length(piece.text), self._style.length(piece.plain)) <= limit

    def _piece(self, start: int, end: int) -> Piece:
        end = start + max(1, len(self._text[start:end].rstrip()))
        return Piece(self._marked.written(start, end, self._style), self._marked.written(start, end, PLAIN))
