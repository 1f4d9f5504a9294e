"""Tells the words that a person typed from those that their mail program quoted. Pure.

It goes by shape, such as a date with a colon after it, and so needs few words of any language.
"""

import re
from collections.abc import Sequence

MAX_ATTRIBUTION_CHARACTERS = 300
_ATTRIBUTION_LINES = 3
_QUOTED = re.compile(r"\s{0,4}>")
_RULE = re.compile(r"[-_=\u2014\u2500]{8,}")
_BANNER = re.compile(
    r"[-_]{2,}.{0,20}\b(?:original|forwarded|reply message|urspr[üu]nglich|weitergeleitet|d.origine|transféré|"
    r"oorspronkelijk|ursprungligt|oprindelig|исходное|пересылаемое|原始|元の).{0,30}[-_]{2,}|begin forwarded message:",
    re.IGNORECASE,
)
_FIELD = re.compile(r"\*?([^\W\d][^:\uff1a*,<>/]{0,24}?) ?\*?[:\uff1a]")
_FROM = re.compile(r"from|von|de|da|van|från|fra|od|lähettäjä|kimden|от|差出人|发件人|寄件者", re.IGNORECASE)
_TIME = re.compile(r"\b\d{1,2}[:.h]\d\d\b|\d:\d\d")
_DAY = re.compile(r"(?<!\d)20\d\d(?!\d)|\b\d{1,2}[/.-]\d{1,2}[/.-]\d\d\b")
_WROTE = re.compile(
    r"\b(?:wrote|writes|schrieb|schreef|skrev|écrit|escribió|escreveu|scritto|napisał|pisze|napsal|kirjoitti|yazd\u0131|"
    r"пишет|писал|написал)|写道|寫道|작성",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"\w@\w")


def parted(text: str, own: str) -> tuple[list[str], list[str]]:
    """The typed lines, be they above, below or between quoted ones, and the quoted lines. `own` is Bob's address."""
    lines = [line.rstrip() if line != "-- " else line for line in text.splitlines()]
    typed, quoted = list[str](), list[str]()
    for place, line in enumerate(lines):
        if _QUOTED.match(line):
            if not (place and _QUOTED.match(lines[place - 1])):
                quoted += _take_attribution(typed, own, sure=False)
            quoted.append(line)
            typed += [""] * (typed[-1:] != [""])
        elif not line:
            typed += [""] * (typed[-1:] != [""])
        elif _BANNER.match(line.strip()) or _is_a_header(lines[place : place + 8], own):
            if not _is_marked(lines[place + 1 : place + 8]):
                return _without_rule(typed), [*quoted, *lines[place:]]
            quoted.append(line)
        else:
            typed.append(line)
            # Yahoo and some phones mark nothing but the line that names the writer.
            if not _is_marked(lines[place + 1 : place + 4]) and (named := _take_attribution(typed, own, sure=True)):
                return _without_rule(typed), [*quoted, *named, *lines[place + 1 :]]
    return typed, quoted


def _is_marked(following: Sequence[str]) -> bool:
    """Whether quoted lines come next, with at most one line before them that ends in a colon."""
    words = [line for line in following if line]
    return any(_QUOTED.match(line) for line in words[: 2 if words and _opens(words[0]) else 1])


def _opens(line: str) -> bool:
    return line.rstrip(" -").endswith((":", "\uff1a")) or (line.endswith("--") and bool(_WROTE.search(line[-40:])))


def _take_attribution(typed: list[str], own: str, *, sure: bool) -> list[str]:
    """Take a line such as "On Monday, Bob wrote:" off the end. With `sure`, no quoted line is there to confirm it."""
    end = len(typed)
    while end and not typed[end - 1] and len(typed) - end < _ATTRIBUTION_LINES:
        end -= 1
    if not (end and _opens(typed[end - 1])):
        return []
    for start in range(end - 1, max(end - 1 - _ATTRIBUTION_LINES, -1), -1):
        words = " ".join(typed[start:end])
        if not typed[start] or len(words) > MAX_ATTRIBUTION_CHARACTERS:
            break
        wrote, addressed = bool(_WROTE.search(words)), bool(_ADDRESS.search(words))
        dated = bool(_DAY.search(typed[start]) and _TIME.search(words))
        if dated and (not sure or own in words.lower() or (wrote and addressed)):
            return _cut(typed, start)
    last = typed[end - 1]
    wrote, ours = bool(_WROTE.search(last)), own in last.lower()
    named = (wrote and ours) if sure else (wrote or ours or bool(_DAY.search(last) and _ADDRESS.search(last)))
    return _cut(typed, end - 1) if named and len(last) <= MAX_ATTRIBUTION_CHARACTERS else []


def _cut(lines: list[str], start: int) -> list[str]:
    taken, lines[start:] = lines[start:], []
    return taken


def _is_a_header(lines: Sequence[str], own: str) -> bool:
    """Outlook's way: From, Sent, To and Subject, and then the old mail unmarked."""
    if not (opening := _FIELD.match(lines[0].lstrip())):
        return False
    fields = [line for line in lines if _FIELD.match(line.lstrip())]
    stamped = [line for line in fields if _DAY.search(line) and _TIME.search(line)]
    if len(fields) < 3 or not stamped:
        return False
    if lines[0] == stamped[0]:
        return own in lines[1].lower()
    return own in lines[0].lower() or bool(_FROM.fullmatch(opening[1]))


def _without_rule(typed: list[str]) -> list[str]:
    while typed and (not typed[-1] or _RULE.fullmatch(typed[-1].strip())):
        typed.pop()
    return typed
