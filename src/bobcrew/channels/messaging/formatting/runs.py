"""A reply as flat text with marks, so that any stretch of it can be written out with its markup closed."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate, groupby
from typing import Literal, NamedTuple

from bobcrew.channels.messaging.formatting.style import Style


class Mark(NamedTuple):
    kind: Literal["quote", "bold", "italic", "struck", "link", "code", "block"]
    detail: str = ""
    """A link's address, or a block's language."""


class Run(NamedTuple):
    text: str
    marks: tuple[Mark, ...] = ()
    """The outermost first, and no kind twice."""

    @property
    def is_block(self) -> bool:
        return bool(self.marks) and self.marks[0].kind == "block"


QUOTE = Mark("quote")


def spelled_out(label: str, address: str) -> str:
    return label if label == address or f"mailto:{label}" == address else f"{label} ({address})"


PLAIN = Style(
    limit=0,
    text=str,
    bold=str,
    italic=str,
    struck=str,
    code=str,
    block=lambda code, _: code,
    link=spelled_out,
    quote=lambda lines: "> " + lines.replace("\n", "\n> "),
)


class Marked:
    def __init__(self, runs: Sequence[Run]) -> None:
        self._runs = [run for run in runs if run.text]
        self._starts = [0, *accumulate(len(run.text) for run in self._runs)]
        self.text = "".join(run.text for run in self._runs)

    def at(self, place: int) -> tuple[Run, int, int]:
        """The run that holds a character, with its start and its end."""
        index = self._index(place)
        return self._runs[index], self._starts[index], self._starts[index + 1]

    def written(self, start: int, end: int, style: Style) -> str:
        within = range(self._index(start), self._index(end - 1) + 1)
        spans = ((max(start, self._starts[i]), min(end, self._starts[i + 1]), self._runs[i].marks) for i in within)
        return _written([Run(self.text[first:last], marks) for first, last, marks in spans], style)

    def _index(self, place: int) -> int:
        return bisect_right(self._starts, place) - 1


def _written(runs: Sequence[Run], style: Style) -> str:
    parts = []
    for outer, group in groupby(runs, lambda run: run.marks[:1]):
        inner = [Run(run.text, run.marks[1:]) for run in group]
        parts.append(_marked(outer[0], inner, style) if outer else style.text("".join(run.text for run in inner)))
    return "".join(parts)


def _marked(mark: Mark, inner: Sequence[Run], style: Style) -> str:
    match mark.kind:
        case "block":
            return style.block("".join(run.text for run in inner), mark.detail)
        case "quote":
            return style.quote(_written(inner, style))
        case "code":
            return _tightly(style.code, "".join(run.text for run in inner))
        case "link":
            return _tightly(lambda label: style.link(label, mark.detail), _written(inner, style))
        case _:
            return _tightly(getattr(style, mark.kind), _written(inner, style))


def _tightly(wrap: Callable[[str], str], lines: str) -> str:
    """Most services ignore a mark that touches a space or spans lines."""
    return "\n".join(
        line.replace(core, wrap(core), 1) if (core := line.strip()) else line for line in lines.split("\n")
    )
