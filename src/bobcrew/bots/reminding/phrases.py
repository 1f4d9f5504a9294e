"""Takes the words of a time apart, with no clock. Pure."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from bobcrew.runtime.numerals import TO_TWELVE

LONGEST_PHRASE = 120
DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_REWORDED = (
    *((rf"\b{word}\b", str(number)) for number, word in enumerate(TO_TWELVE, 1)),
    *(("fifteen", "15"), (r"forty[ -]5", "45"), ("twenty", "20"), ("thirty", "30"), ("forty", "40")),
    (r"(?<=\d) ?([ap])\.?m\b\.?", r"\1m"),
    (r"(?<=\d) ?(?:m|mins?)\b", " minutes"),
    (r"(?<=\d) ?(?:h|hrs?)\b", " hours"),
    (r"(?<=\d) ?(?:s|secs?)\b", " seconds"),
    (r"\ban hour and a half\b", "90 minutes"),
    (r"\bhalf an hour\b", "30 minutes"),
    (r"\b(?:a )?quarter of an hour\b", "15 minutes"),
    (r"\ba fortnight\b", "2 weeks"),
    (r"\ba couple of\b", "2"),
    (r"\b(\d+)\.5 hours?\b", r"\1 hours 30 minutes"),
    (r"\bnext (week|month|year)\b", r"in 1 \1"),
    (r"\ban?\b", "1"),
    (r"(?:\bin )?\b(\d+ [a-z]+) from now\b", r"in \1"),
    (r"\beach\b", "every"),
    (r"\bevery weekend\b", "every saturday sunday"),
    (r"\bevery other\b", "every 2"),
    (r"\b(?:daily|everyday)\b", "every day"),
    (r"\b(hour|week|month|year)ly\b", r"every \1"),
    (r"\bevery (morning|afternoon|evening|night)\b", r"every day \1"),
    (r"\bweekday(s?)\b", r"monday\1 tuesday wednesday thursday friday"),
    (r"\btonight\b", "today night"),
    (r"\bthis (morning|afternoon|evening)\b", r"today \1"),
    (r"\b(?:noon|midday)\b", "12pm"),
    (r",|\band\b|&", " "),
)
_DAY = r"(?:mon|tue|tues|wed|thu|thur|thurs|fri|sat|sun|(?:mon|tues|wednes|thurs|fri|satur|sun)days?)"
_WEEKDAYS = rf"({_DAY}(?: {_DAY})*)"
_MONTH = f"({'|'.join([*MONTHS, *(month[:3] for month in MONTHS), 'sept'])})"
_NTH = r"(\d\d?)(?:st|nd|rd|th)"
_STAMP = r"(?:(?:AT|ON) )?(\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)"
_COUNT = r"([1-9]\d{0,3})"


@dataclass(frozen=True, kw_only=True)
class Phrase:
    stamp: datetime | None = None
    """An ISO 8601 time, which stands alone."""
    every: tuple[int, str] | None = None
    """A count and a unit."""
    seconds: int | None = None
    """From now."""
    wait: tuple[int, str] | None = None
    """A count of days, weeks, months or years from now."""
    days_ahead: int | None = None
    weekdays: tuple[int, ...] = ()
    not_today: bool = False
    year: int | None = None
    month: int | None = None
    day: int | None = None
    hour: int | None = None
    minute: int = 0
    exact: bool = False
    """Whether `hour` is one of 24, and not one of 12."""
    part: str | None = None
    """Of the day."""

    @property
    def has_clock(self) -> bool:
        return self.hour is not None or bool(self.part or self.stamp)


def read(text: str) -> Phrase | None:
    """None if a word is not understood, or if a part is given twice."""
    if len(text) > LONGEST_PHRASE:
        return None
    rest = " ".join(text.lower().split())
    for pattern, plain in _REWORDED:
        rest = re.sub(pattern, plain, rest)
    rest = " ".join(rest.split())
    fields: dict[str, Any] = {}
    try:
        if stamp := re.fullmatch(_STAMP, text.strip().upper()):
            return Phrase(stamp=datetime.fromisoformat(stamp[1]))
        while rest:
            for pattern, meaning in _PIECES:
                if found := re.match(f"(?:{pattern})(?: |$)", rest):
                    piece, rest = meaning(*found.groups()), rest[found.end() :]
                    break
            else:
                return None
            if piece.keys() & fields.keys():
                return None
            fields |= piece
    except ValueError:
        return None
    if fields.pop("habit", False):
        fields.setdefault("every", (1, "week"))
    return Phrase(**fields) if fields else None


def _weekdays(names: str) -> dict[str, Any]:
    days = {[day[:3] for day in DAYS].index(name[:3]) for name in names.split()}
    return {"weekdays": tuple(sorted(days)), "habit": "days" in names}


def _date(day: str, month: str | None = None, year: str | None = None) -> dict[str, Any]:
    number = month and (int(month) if month.isdecimal() else [name[:3] for name in MONTHS].index(month[:3]) + 1)
    # A leap year, so that only a day which never comes is refused.
    date(int(year or 2000), 1 if number is None else int(number), int(day))
    return {"day": int(day), "month": number, "year": int(year) if year else None}


def _clock(digits: str, minute: str | None = None, half: str | None = None) -> dict[str, Any]:
    hour = int(digits)
    if int(minute or 0) > 59 or not (1 <= hour <= 12 if half else hour <= 23):
        raise ValueError(digits)
    exact = bool(half) or digits.startswith("0") or hour > 12
    return {"hour": hour % 12 + 12 * (half == "pm") if half else hour, "minute": int(minute or 0), "exact": exact}


def _span(*amounts: str | None) -> dict[str, Any]:
    return {"seconds": sum(int(amount or 0) * unit for amount, unit in zip(amounts, (3600, 60, 1), strict=True))}


_PIECES: tuple[tuple[str, Callable[..., dict[str, Any]]], ...] = (
    (
        rf"every(?: {_COUNT})? (second|minute|hour|day|week|month|year)s?",
        lambda n, unit: {"every": (int(n or 1), unit)},
    ),
    (rf"every( 2)? {_WEEKDAYS}", lambda other, names: {"every": (2 if other else 1, "week"), **_weekdays(names)}),
    (rf"in(?= \d+ [hms])(?: {_COUNT} hours?)?(?: {_COUNT} minutes?)?(?: {_COUNT} seconds?)?(?<!in)(?:'? time)?", _span),
    (rf"in {_COUNT} (day|week|month|year)s?(?:'? time)?", lambda count, unit: {"wait": (int(count), unit)}),
    (r"today", lambda: {"days_ahead": 0}),
    (r"tomorrow|tommorow|tomorow|tmrw", lambda: {"days_ahead": 1}),
    (r"(?:the )?day after tomorrow", lambda: {"days_ahead": 2}),
    (rf"(?:on )?next ({_DAY})", lambda name: {**_weekdays(name), "not_today": True}),
    (rf"(?:on |this )?{_WEEKDAYS}", _weekdays),
    # What is written for a machine has a clock of 24 hours.
    (
        r"(?:on )?(\d{4})-(\d\d)-(\d\d) at (\d\d):(\d\d)",
        lambda year, month, day, hour, minute: _date(day, month, year) | _clock(hour, minute) | {"exact": True},
    ),
    (r"(?:on )?(\d{4})-(\d\d)-(\d\d)", lambda year, month, day: _date(day, month, year)),
    (rf"(?:on )?(?:the )?{_NTH}?(?: of)? {_MONTH}(?: (\d{{4}}))?", _date),
    (rf"(?:on )?{_MONTH} (?:the )?{_NTH}?(?: (\d{{4}}))?", lambda month, day, year: _date(day, month, year)),
    (rf"(?:on )?the {_NTH}(?: of(?= every month))?", _date),
    (r"(?:at )?midnight", lambda: {"hour": 24, "exact": True}),
    (r"(?:at )?(\d\d?)(?:[:.](\d\d))?([ap]m)", _clock),
    (r"(?:at )?(\d\d?):(\d\d)", _clock),
    (r"at (\d\d?)(?:\.(\d\d)| o'?clock)?", _clock),
    (r"at half past (\d\d?)([ap]m)?", lambda hour, half: _clock(hour, "30", half)),
    (r"(?:in the |at )?(morning|afternoon|evening|night)", lambda part: {"part": part}),
)
