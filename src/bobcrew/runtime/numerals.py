"""The English words for numbers, as people write them and as Bob does."""

from collections.abc import Sequence

_ONES = "one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"

ONES, TEENS, TENS = (tuple(words.split()) for words in (_ONES, _TEENS, _TENS))
TO_TWELVE = (*ONES, *TEENS)[:12]
VALUES = {word: n for n, word in enumerate((*ONES, *TEENS), 1)} | {word: 10 * n for n, word in enumerate(TENS, 2)}


def counted(count: int, noun: str, ending: str = "s") -> str:
    return f"{count:,} {noun}{'' if count == 1 else ending}"


def some(names: Sequence[str], most: int) -> str:
    """The first of `names`, and how many more there are."""
    return ", ".join(names[:most]) + f" and {len(names) - most:,} more" * (len(names) > most)
