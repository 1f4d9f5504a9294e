"""Tags as `data get` prints them. nbtlib's parser lacks the escapes and mixed lists that came with 1.21.5."""

import re
from typing import Any

import nbtlib

from bobcrew.workshops.minecraft.voxels import Tags

MAX_DEPTH = 64
"""The game prints nothing deeper."""

_SPACE = re.compile(r"\s*")
_WORD = re.compile(r"[A-Za-z0-9._+-]+")
_QUOTED = re.compile(r""""((?:[^"\\]|\\.)*+)"|'((?:[^'\\]|\\.)*+)'""", re.DOTALL)
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|.)", re.DOTALL)
_ESCAPED = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "s": " ", "t": "\t", "\\": "\\", '"': '"', "'": "'"}
_WHOLE = re.compile(r"(-?\d{1,19})([bsl]?)", re.IGNORECASE)
_FRACTION = re.compile(r"(-?(?:\d+\.?\d*(?:e[-+]?\d+)?|NaN|Infinity))([fd])", re.IGNORECASE)
_NUMBERS = {"b": nbtlib.Byte, "s": nbtlib.Short, "": nbtlib.Int, "l": nbtlib.Long}
_ARRAYS = {
    "B;": (nbtlib.ByteArray, nbtlib.Byte),
    "I;": (nbtlib.IntArray, nbtlib.Int),
    "L;": (nbtlib.LongArray, nbtlib.Long),
}


def parsed(text: str) -> Any | None:
    """None if it is not one whole tag, as when the game has shortened a long list with `<...>`."""
    reader = _Reader(text)
    try:
        tag = reader.tag(0)
    except (ValueError, OverflowError):
        return None
    return None if text[reader.at :].strip() else tag


def block_data(reply: str) -> Tags | None:
    """From the reply to `data get block`, as `World.contents` gives it."""
    if reply.startswith("The target block is not a block entity"):
        return {}
    tags = parsed(reply.partition(" has the following block data: ")[2])
    return placeless(tags) if isinstance(tags, dict) else None


def placeless(tags: Tags) -> Tags:
    rest: Tags = nbtlib.Compound({key: tags[key] for key in tags if key not in ("x", "y", "z")})
    return rest


class _Reader:
    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0

    def tag(self, depth: int) -> Any:
        if depth > MAX_DEPTH:
            raise ValueError("too deep")
        if self.takes("{"):
            return self.compound(depth + 1)
        if self.takes("["):
            for prefix, (array, number) in _ARRAYS.items():
                if self.takes(prefix):
                    numbers = self.items(depth + 1)
                    if not all(isinstance(item, number) for item in numbers):
                        raise ValueError("not an array")
                    return array([int(item) for item in numbers])
            return _listed(self.items(depth + 1))
        if quoted := self.match(_QUOTED):
            return nbtlib.String(_unquoted(quoted))
        word = self.word()
        if number := _WHOLE.fullmatch(word):
            return _NUMBERS[number[2].lower()](int(number[1]))
        if number := _FRACTION.fullmatch(word):
            return (nbtlib.Float if number[2] in "fF" else nbtlib.Double)(float(number[1]))
        raise ValueError("not a tag")

    def compound(self, depth: int) -> Any:
        tags = nbtlib.Compound()
        while not self.takes("}"):
            if tags:
                self.expect(",")
            key = _unquoted(quoted) if (quoted := self.match(_QUOTED)) else self.word()
            self.expect(":")
            tags[key] = self.tag(depth)
        return tags

    def items(self, depth: int) -> list[Any]:
        items: list[Any] = []
        while not self.takes("]"):
            if items:
                self.expect(",")
            items.append(self.tag(depth))
        return items

    def word(self) -> str:
        if not (found := self.match(_WORD)):
            raise ValueError("not a word")
        return found[0]

    def expect(self, mark: str) -> None:
        if not self.takes(mark):
            raise ValueError(f"no {mark}")

    def takes(self, mark: str) -> bool:
        self.skip()
        found = self.text.startswith(mark, self.at)
        self.at += len(mark) * found
        return found

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        self.skip()
        if found := pattern.match(self.text, self.at):
            self.at = found.end()
        return found

    def skip(self) -> None:
        if space := _SPACE.match(self.text, self.at):
            self.at = space.end()


def _listed(items: list[Any]) -> Any:
    """As a file holds it: where types are mixed, each that is not a compound is wrapped in one with no key."""
    kinds = {item.tag_id for item in items}
    if len(kinds) > 1:
        items = [item if isinstance(item, dict) else nbtlib.Compound({"": item}) for item in items]
    if items and isinstance(items[0], list):
        return nbtlib.List[nbtlib.List](items)
    return nbtlib.List(items)


def _unquoted(quoted: re.Match[str]) -> str:
    def plain(escape: re.Match[str]) -> str:
        return _ESCAPED.get(escape[1]) or chr(int(escape[1][1:], 16))

    return _ESCAPE.sub(plain, quoted[1] if quoted[1] is not None else quoted[2])
