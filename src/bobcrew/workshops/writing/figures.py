"""Prices and dates that nobody gave. One may be a fair guess, so it stays, with a flag beside it. Pure."""

import re
from datetime import date

FLAG = "[CHECK]"
MAX_FLAGS = 20
"""In one document. One with more is a budget or a timetable, and flags would drown it."""

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|"
    r"Nov(?:ember)?|Dec(?:ember)?)"
)
_DAY = r"(?:[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?"
_AMOUNT = r"\d+(?:[,.]\d+)*"
_FIGURE = (
    rf"(?P<price>[$€£¥₹] ?{_AMOUNT}(?:k\b| (?:million|billion)\b)?|"
    rf"(?<![\w.,]){_AMOUNT} ?(?:€|(?:dollars|euros|USD|EUR|GBP)\b))|"
    rf"(?P<date>\b(?:{_DAY}(?: of)? {_MONTH}|{_MONTH}\.? {_DAY})\b(?:,? \d{{4}}\b)?|\b\d{{4}}-\d\d-\d\d\b)"
)
_IN_TEXT = re.compile(rf"(?s:```.*?```)|`[^`\n]*`|\[MISSING:[^\]\n]*\]|https?://\S+|{_FIGURE}")
_FLAGGED = re.compile(rf"(?:{_FIGURE})(?= {re.escape(FLAG)})")
_ESTIMATE = re.compile(r"(?:\b(?:about|around|roughly|approximately|approx\.|estimated|say)|~) ?$", re.IGNORECASE)


def flagged(text: str, known: str) -> str:
    found = unconfirmed(text, known)
    for each in reversed(found) if len(found) <= MAX_FLAGS else ():
        text = f"{text[: each.end()]} {FLAG}{text[each.end() :]}"
    return text


def flags(text: str) -> list[str]:
    return list(dict.fromkeys(found[0] for found in _FLAGGED.finditer(text)))


def is_given(words: str, known: str) -> bool:
    """Whether `words` are one price or date that `known` holds, perhaps in another spelling."""
    return bool(re.fullmatch(_FIGURE, words)) and not unconfirmed(words, known)


def unconfirmed(text: str, known: str) -> list[re.Match[str]]:
    """Less what is called an estimate, the dates of history, and today's."""
    amounts, today = {_amount(each) for each in re.findall(_AMOUNT, known)}, date.today()
    days = {_day(each["date"]) for each in re.finditer(_FIGURE, known, re.IGNORECASE) if each["date"]}
    for first, second in re.findall(r"\b(\d\d?)[./](\d\d?)\b", known):
        days |= {(int(first), int(second)), (int(second), int(first))}

    def is_new(found: re.Match[str]) -> bool:
        if found["price"]:
            estimate = _ESTIMATE.search(text[max(0, found.start() - 20) : found.start()])
            return not estimate and _amount(re.findall(_AMOUNT, found[0])[0]) not in amounts
        is_past = any(int(year) < today.year - 1 for year in re.findall(r"\d{4}", found[0]))
        return not is_past and _day(found[0]) not in {*days, (today.month, today.day)}

    figures = (found for found in _IN_TEXT.finditer(text) if found["price"] or found["date"])
    return [found for found in figures if not text.startswith(f" {FLAG}", found.end()) and is_new(found)]


def _amount(digits: str) -> str:
    return re.sub(r"[.,]00?$|(?<=[.,]\d)0$|[.,](?=\d{3})", "", digits).replace(",", ".")


def _day(text: str) -> tuple[int, int]:
    if numeric := re.fullmatch(r"\d{4}-(\d\d)-(\d\d)", text):
        return int(numeric[1]), int(numeric[2])
    month = next((place for place, name in enumerate(_MONTHS, start=1) if name in text.casefold()), 0)
    return month, int(re.findall(r"\d+", text)[0])
