"""Numbers and lengths, however they are written, as digits and blocks."""

import re
from decimal import Decimal

from bobcrew.runtime import numerals
from bobcrew.workshops.minecraft.design.words import any_of

_WORDS = (
    {"zero": 0}
    | numerals.VALUES
    | {"fourty": 40, "single": 1, "twin": 2, "a pair of": 2, "a couple of": 2, "a couple": 2, "a few": 3}
    | {"half a dozen": 6}
)
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_BLOCKS_IN = {"m": 1, "meter": 1, "metre": 1, "km": 1000, "kilometer": 1000, "kilometre": 1000, "mile": 1609}
_BLOCKS_IN |= {"chunk": 16}

_DIGITS = r"\d{1,30}(?:\.\d{1,9})?"
NUMBER = f"(-?{_DIGITS})"
"""Also those that no size can be, so that a caller can say so."""
_WORD, _SCALE = any_of(_WORDS), any_of(_SCALES)
_SPELLED = re.compile(
    rf"(?<!\S)(?:(?:{_DIGITS}|a) (?={_SCALE}\b))?(?:{_WORD}|{_SCALE})"
    rf"(?: (?:{_WORD}|{_SCALE})|(?:(?<=hundred)|(?<=thousand)) and {_WORD}){{0,8}}\b"
)
_LENGTH = re.compile(rf"(?<![\w.])(?:({_DIGITS}) ?|an? (?=[kcm][a-z])){any_of(_BLOCKS_IN)}s?\b")


def in_digits(text: str) -> str:
    text = _SPELLED.sub(_as_digits, text)
    text = re.sub(rf"(?<![\w.])({_DIGITS})k\b", lambda match: _plain(Decimal(match[1]) * 1000), text)
    text = re.sub(r"(?<![\w.])(\d+) and a half\b", r"\1.5", text)
    text = re.sub(r"\bhalf an? (?=block|k|mile|chunk)", "0.5 ", text)
    text = re.sub(r"\b(?:minus|negative) (?=\d)", "-", text)
    return _LENGTH.sub(lambda match: f"{_plain(Decimal(match[1] or 1) * _BLOCKS_IN[match[2]])} blocks", text)


def value(digits: str) -> float:
    """An `int` if it is whole."""
    number = Decimal(digits)
    return int(number) if number == int(number) else float(number)


def _plain(number: Decimal) -> str:
    return str(value(str(number)))


def _as_digits(spelled: re.Match[str]) -> str:
    """ "One hundred and twenty" is one number, and "three two" is two."""
    numbers: list[Decimal] = []
    for word in re.findall(rf"{_DIGITS}|\b(?:{_WORD[1:-1]}|{_SCALE[1:-1]})\b", spelled[0]):
        if word in _SCALES:
            last = numbers.pop() if numbers else Decimal(1)
            lesser = last % 1000 if word == "hundred" and last < 10**6 else last
            numbers.append(min(last - lesser + lesser * _SCALES[word], Decimal(10**24)))
            continue
        number = Decimal(_WORDS.get(word, word))
        if numbers and numbers[-1] >= 20 and numbers[-1] % 10 ** len(str(number)) == 0:
            numbers[-1] += number
        else:
            numbers.append(number)
    return " ".join(map(_plain, numbers))
