"""Phone numbers, prices and addresses that nobody gave, and the blanks that stand for them. Pure."""

import re

BLANK = "[to fill in]"

_BLANK = re.compile(r"\[[^\[\]]{0,40}[^\W\d][^\[\]]{0,80}\]")
_FACT = re.compile(
    r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+|"
    r"[$€£¥] ?\d+(?:[.,]\d+)*|\b\d+(?:[.,]\d+)? ?(?:€|(?:dollars|euros|pounds)\b)|"
    r"\b\d+ (?:(?-i:[A-Z])\w+ ){1,2}(?:street|st|road|rd|avenue|ave|lane|drive|boulevard)\b|"
    r"(?<![\w#])(?!(?:19|20)\d\d ?-|\d\d?\.\d\d ?-)[+(]?\d(?:[ ().-]{0,2}\d){6,14}\b",
    re.IGNORECASE,
)


def blanks(text: str) -> list[str]:
    return list(dict.fromkeys(" ".join(blank.split()) for blank in _BLANK.findall(text)))


def unfounded(text: str, known: str) -> list[str]:
    """The facts in `text` that are not in `known`, however either is spaced."""
    return [fact for fact in dict.fromkeys(_FACT.findall(_BLANK.sub("", text))) if not _is_in(fact, known)]


def marked(text: str, known: str) -> str:
    return _FACT.sub(lambda fact: fact[0] if _is_in(fact[0], known) else BLANK, text)


def _is_in(fact: str, known: str) -> bool:
    if "@" in fact:
        return fact.casefold() in known.casefold()
    if street := re.fullmatch(r"(\d+) (\w+) .+", fact) if fact[-1].isalpha() else None:
        return f"{street[1]} {street[2]}".casefold() in known.casefold()
    if re.search(r"[^\d ().+-]", fact):
        return _amounts(fact) <= _amounts(known)
    # A country code may have been added or dropped.
    return re.sub(r"\D", "", fact)[-7:] in re.sub(r"[ ().-]", "", known)


def _amounts(text: str) -> set[str]:
    return {re.sub(r"[.,]00?$|(?<=[.,]\d)0$|[.,]", "", amount) for amount in re.findall(r"\d+(?:[.,]\d+)*", text)}
