"""Which waiting question a message answers, and whether it asks what waits. Pure."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from bobcrew.crew import replies
from bobcrew.crew.phrases import asks, made_of, words_of
from bobcrew.crew.replies import Meaning
from bobcrew.runtime import asking
from bobcrew.workshops.waiting import Wait

MAX_PHRASE_WORDS = 4
"""An option may be named by so many of the question's own words, as in "pay debt"."""
_FOR_ME = r"(?: (?:for|on|from) (?:me|us|my (?:answers?|decisions?|approval|input)|an answer))?(?: right now| here)?"
_WHAT_WAITS = (
    rf"(?:whats|what is|what else is|what|is (?:there )?anything|anything|(?:show|list|tell)(?: me)? (?:whats|what is))"
    rf"(?: still)? (?:waiting|waits|pending){_FOR_ME}|what are you waiting (?:for|on)|"
    rf"(?:are there any|any|what are the|(?:show|list)(?: me)?(?: the| your| my)?) (?:open|pending|waiting) "
    rf"(?:questions|decisions){_FOR_ME}|(?:open|pending|waiting) (?:questions|decisions)|"
    rf"(?:what|which|any|are any|are there any) (?:questions|decisions) (?:are )?(?:waiting|open|pending){_FOR_ME}|"
    rf"(?:what|anything)(?: that)? needs my (?:answer|decision|approval|attention|input)"
)
_ADDRESSED = re.compile(
    r"(?P<verb>(?:bob )?answer(?: to)?(?: question| job)? +)?(?P<id>[qt][0-9]{1,9}|[0-9a-f]{10})"
    r"(?:(?P<colon> ?:)\s*|,?\s+)(?(verb)(?:with +)?)(?P<reply>\S.*)",
    re.IGNORECASE | re.DOTALL,
)
_FILLER = re.compile(
    r"^(?:(?:ok|okay|please|lets|go with|i choose|i pick|ill take|i want to|id like to|answer|option) )+|"
    r"(?: (?:please|thanks|first|then|it))+$|\b(?:a|an|the|some|new|off|down)\b"
)
_SENTENCES, _CLAUSES = re.compile(r"(?<=[.?!])\s+|\n"), re.compile(r"[,:;]|\bor\b")
_NEGATION = re.compile(r"\b(?:no|not|never|dont|without)\b")


@dataclass(frozen=True, kw_only=True)
class Addressed:
    id: str
    reply: str
    certain: bool
    """Whether it says "answer". Without that, "Q3 sales are down" has the same shape."""
    likely: bool


def asks_what_waits(text: str) -> bool:
    words = words_of(text)
    return bool(re.search("wait|pending|open|needs my", words)) and made_of(words, _WHAT_WAITS, also="hi|hey|ok|okay")


def addressed(text: str) -> Addressed | None:
    """A message such as "q3 debt" or "answer q3: debt"."""
    if not (found := _ADDRESSED.fullmatch(text.strip())):
        return None
    likely = bool(found["colon"]) or found["id"] == found["id"].lower()
    return Addressed(id=found["id"].lower(), reply=found["reply"], certain=bool(found["verb"]), likely=likely)


def option_named(wait: Wait, reply: str) -> str | None:
    """For a reply that is known to be for `wait`, so that a number will do too."""
    return asking.named(wait.choices, reply)


def offering(waits: Sequence[Wait], text: str) -> list[tuple[Wait, str]]:
    """Each question that has the option which `text` names, with that option."""
    words = words_of(text)
    if asks(text) or not (plain := _plain(words)):
        return []
    found = []
    for wait in waits:
        named = [option for option in wait.options if words_of(option.name) in (words, plain)]
        if not named and len(plain.split()) <= MAX_PHRASE_WORDS and _quotes(wait.text, plain):
            named = [o for o in wait.options if f" {words_of(o.name)} " in f" {plain} " and not is_a_verdict(o.name)]
        found += [(wait, named[0].name)] if len(named) == 1 else []
    return found


def verdict_among(wait: Wait, reply: str) -> str | None:
    """The answer that is the same yes or no as `reply`, as "approve" is for "ok"."""
    meaning = replies.read_reply(reply)
    same = [choice for choice in wait.choices if is_a_verdict(choice) and replies.read_reply(choice) is meaning]
    return same[0] if len(same) == 1 else None


def is_a_verdict(word: str) -> bool:
    """Whether it is a yes or a no, which could be meant for anything."""
    return replies.read_reply(word) in (Meaning.APPROVE, Meaning.REJECT)


def steers_work(word: str) -> bool:
    """Whether it is a "stop" or a "continue", which could be meant for any unfinished work."""
    return replies.read_reply(word) is Meaning.CANCEL or replies.means_again(word)


def _plain(words: str) -> str:
    return " ".join(_FILLER.sub(" ", words).split())


def _quotes(question: str, plain: str) -> bool:
    """Whether the words all come from one of the alternatives that the question spells out."""
    asked = [sentence for sentence in _SENTENCES.split(question) if sentence.endswith("?")]
    clauses = (words_of(clause).split() for sentence in asked for clause in _CLAUSES.split(sentence))
    return not _NEGATION.search(plain) and any(set(plain.split()) <= set(clause) for clause in clauses)
