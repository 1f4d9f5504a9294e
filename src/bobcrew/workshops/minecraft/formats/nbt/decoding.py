"""Bytes to nbtlib's tags. nbtlib's own parser trusts every length, reads zeros past the end, and garbles emoji."""

import re
import struct
from dataclasses import dataclass
from typing import Any

import nbtlib
import numpy as np
from numpy.typing import NDArray

from bobcrew.workshops.minecraft.formats.limits import MAX_DEPTH, MAX_TAGS, Damaged, TooLarge
from bobcrew.workshops.minecraft.formats.nbt import strings

END, STRING, LIST, COMPOUND = 0, 8, 9, 10
ARRAY_WEIGHT, BYTES_A_TAG = 3, 32
"""For the memory that they take, an array counts as several tags, and a text as one more for each so many bytes."""

POSITION, STATE = b"\x09\x00\x03pos\x03\x00\x00\x00\x03", b"\x03\x00\x05state"
"""How the two fields of a block in a structure file begin."""
POSITION_FIRST = np.dtype([("p", "V11"), ("pos", ">i4", 3), ("s", "V8"), ("state", ">i4"), ("end", "u1")])
_STATE_FIRST = np.dtype([("s", "V8"), ("state", ">i4"), ("p", "V11"), ("pos", ">i4", 3), ("end", "u1")])
_FIELDS = re.escape(POSITION) + b".{12}", re.escape(STATE) + b".{4}"
_PLAIN_RUNS = (
    (re.compile(b"(?:%b%b\0)++" % _FIELDS, re.DOTALL), POSITION_FIRST),
    (re.compile(b"(?:%b%b\0)++" % _FIELDS[::-1], re.DOTALL), _STATE_FIRST),
)
_RUN_WEIGHT = 8

_TYPES = nbtlib.Base.all_tags
_NUMBERS = {
    kind: (struct.Struct(f">{code}").unpack_from, struct.calcsize(f">{code}"), base.__new__, _TYPES[kind])
    for kind, (code, base) in enumerate(zip("bhiqfd", [int] * 4 + [float] * 2, strict=True), start=1)
}
_LENGTH = struct.Struct(">i").unpack_from


@dataclass(frozen=True)
class Placements:
    """A structure file's `blocks`. As tags, the millions that hold only `pos` and `state` would not fit in memory."""

    runs: list[NDArray[np.void]]
    others: list[Any]


def decode(data: bytes) -> Any:
    """The root compound. Arrays are views of `data`."""
    try:
        return _Decoder(data).root()
    except (IndexError, struct.error):
        raise Damaged("it is cut short") from None


class _Decoder:
    def __init__(self, data: bytes) -> None:
        self.data, self.at, self.tags_left = data, 1, MAX_TAGS
        self.texts: dict[bytes, str] = {}

    def root(self) -> Any:
        self.text()
        return self.compound(1)

    def spend(self, tags: int) -> None:
        self.tags_left -= tags
        if self.tags_left < 0:
            raise TooLarge(f"it holds more than {MAX_TAGS:,} tags")

    def text(self) -> str:
        data, start = self.data, self.at + 2
        self.at = end = start + (data[start - 2] << 8 | data[start - 1])
        raw = data[start:end]
        known = self.texts.get(raw)
        if known is None:
            self.spend(1 + len(raw) // BYTES_A_TAG)
            known = self.texts[raw] = strings.decoded(raw)
        return known

    def length(self, bytes_each: int) -> int:
        length: int = _LENGTH(self.data, self.at)[0]
        self.at += 4
        if not 0 <= length * bytes_each <= len(self.data) - self.at:
            raise Damaged("it is cut short, or gives a wrong length")
        return length

    def value(self, kind: int, depth: int) -> Any:
        if number := _NUMBERS.get(kind):
            unpack, size, new, tag = number
            self.at += size
            return new(tag, unpack(self.data, self.at - size)[0])
        if kind == STRING:
            text = self.text()
            if len(text) >= BYTES_A_TAG:
                self.spend(len(text) // BYTES_A_TAG)
            return nbtlib.String(text)
        if kind in (LIST, COMPOUND):
            if depth >= MAX_DEPTH:
                raise TooLarge(f"its tags nest more than {MAX_DEPTH} deep")
            return self.items(depth + 1) if kind == LIST else self.compound(depth + 1)
        if kind == END or kind not in _TYPES:
            raise Damaged("it holds a tag of no known type")
        item = _TYPES[kind].item_type["big"]
        length = self.length(item.itemsize)
        self.spend(ARRAY_WEIGHT - 1)
        self.at += length * item.itemsize
        return np.ndarray.__new__(_TYPES[kind], length, item, self.data, self.at - length * item.itemsize)

    def items(self, depth: int) -> Any:
        kind = self.data[self.at]
        self.at += 1
        length = self.length(1)
        self.spend(length)
        # nbtlib's constructor would check the type of every item again.
        items = list.__new__(nbtlib.List[_TYPES.get(kind, nbtlib.End)])
        list.extend(items, [self.value(kind, depth) for _ in range(length)])
        return items

    def compound(self, depth: int) -> Any:
        data, texts, value, fields = self.data, self.texts, self.value, {}
        while kind := data[at := self.at]:
            # Most of the time goes here, so the usual case makes no calls: a known name, with tags to spare.
            self.at = end = at + 3 + (data[at + 1] << 8 | data[at + 2])
            self.tags_left -= 1
            name = texts.get(data[at + 3 : end])
            if name is None or self.tags_left < 0:
                self.at = at + 1
                self.spend(0)
                name = self.text()
            if depth == 1 and name == "blocks" and kind == LIST and data[self.at] == COMPOUND:
                fields[name] = self.placements()
            else:
                fields[name] = value(kind, depth)
        self.at += 1
        return nbtlib.Compound(fields)

    def placements(self) -> Placements:
        self.at += 1
        left, found = self.length(1), Placements([], [])
        while left:
            for pattern, row in _PLAIN_RUNS:
                if run := pattern.match(self.data, self.at, self.at + left * row.itemsize):
                    self.spend(_RUN_WEIGHT)
                    found.runs.append(np.frombuffer(self.data, row, (run.end() - self.at) // row.itemsize, self.at))
                    self.at, left = run.end(), left - len(found.runs[-1])
                    break
            else:
                self.spend(1)
                found.others.append(self.compound(3))
                left -= 1
        return found
