"""Finds hints on how to work in what a person wrote. Pure.

A hint must fill a whole clause, so that a sentence which merely holds the words, or denies them, is none.
"""

import re
import unicodedata
from dataclasses import dataclass
from enum import StrEnum

from bobcrew.runtime.numerals import TO_TWELVE
from bobcrew.workshops.software.config import MAX_PARALLEL
from bobcrew.workshops.software.plan import MAX_TASKS

LONGEST_SENTENCE = 300
WRAPPED_LINE = 60
"""A line this long that is followed by a word was wrapped, and its sentence goes on."""


class Subject(StrEnum):
    PARALLEL = "parallel"
    SIZE = "milestone_size"
    MODE = "mode"
    CODEBASE = "codebase"


class Wish(StrEnum):
    EXACTLY = "exactly"
    AT_MOST = "at most"
    LESS = "less"
    MORE = "more"
    PAIR = "pair"
    SPRINT = "sprint"
    LARGE = "large"
    SMALL = "small"


@dataclass(frozen=True)
class Hint:
    subject: Subject
    wish: Wish
    number: int | None = None

    def __str__(self) -> str:
        """Words that `read` takes for this hint."""
        if self.number is None:
            return _WORDS[self.subject, self.wish]
        count, s = f"{'at most ' * (self.wish is Wish.AT_MOST)}{self.number}", "s" * (self.number != 1)
        return f"{count} agent{s} at a time" if self.subject is Subject.PARALLEL else f"{count} task{s} per milestone"


_WORDS = {
    (Subject.PARALLEL, Wish.LESS): "fewer agents",
    (Subject.PARALLEL, Wish.MORE): "more agents",
    (Subject.SIZE, Wish.LESS): "smaller milestones",
    (Subject.SIZE, Wish.MORE): "larger milestones",
    (Subject.MODE, Wish.PAIR): "prefer pairing",
    (Subject.MODE, Wish.SPRINT): "prefer sprints",
    (Subject.CODEBASE, Wish.LARGE): "this is a large codebase",
    (Subject.CODEBASE, Wish.SMALL): "this is a small codebase",
}
_LIMITS = {Subject.PARALLEL: MAX_PARALLEL, Subject.SIZE: MAX_TASKS}

_ASKING = (
    r"(?:(?:please|just|also|always|bob|hints?|note|maybe|ok|okay|then|next time|from now on|in (?:the )?future|"
    r"(?:i|we) think|let'?s|(?:can|could|would) (?:you|we)|(?:you|we|bob) (?:should|must|can|could)|"
    r"(?:i|we)(?:'d| would)?(?: really| much)? (?:want|like|prefer|need|rather)(?: you)?(?: to)?|prefer|"
    r"try|use|run|do|plan|have|make|keep|work(?: in| with| on)?|go with|stick (?:to|with)|give me) )*"
)
_AFTER = (
    r"(?: (?:please|here|now|instead|only|from now on|next time|in (?:the )?future|going forward|for now|on this one|"
    r"thanks|for me|"
    r"(?:would be|is|are|works?) (?:better|best|enough|good|nice)|"
    r"(?:for|in|on) (?:this|the|my|every|all)(?: \w+)? (?:projects?|repo|repository|codebase|sprints?)))*"
)
_N = rf"(\d{{1,4}}|a single|{'|'.join(TO_TWELVE)})"
_NOT = r"(?:(?:i|we) )?(?:don'?t|do not|never)"
_MOST = (
    r"(?:at most|no more than|not more than|up to|max|(?:a )?maximum(?: of)?|(?:limit|keep)(?: it)? to|"
    rf"{_NOT} (?:use|run|want|plan|put) more than)"
)
_ONCE = r"(?:at a time|at once|in parallel|side by side|at the same time)"
_AGENTS = rf"(?:(?:parallel |coding )?agents?(?: {_ONCE})?|(?:parallel tasks?|tasks? {_ONCE}))"
_BATCHES = r"(?:the |your |our |my |each )?(?:milestone|sprint)s?"
_EACH = r"tasks? (?:per|a|in a|in each|for each|to a) (?:milestone|sprint)"
_BIT = r"(?:(?:much|far|way|slightly|a bit|a little|a lot) )?"
_ARE = r"(?:are|is|were|was|feel|felt|have been)"
_PAIRING = r"(?:pair(?:ing| programming)?(?: mode| sessions?)?(?: with (?:you|me))?)"
_SPRINTING = r"(?:(?:autonomous )?sprints|sprint mode)"
_PREFER = r"(?:prefer|rather|like|love|want|let'?s|always)(?: to| do| use| run)*"
_ME = r"(?:(?:i|we)(?:'d| would)?(?: really| much)? )?"
_CODE = r"(?:code ?base|repo|repository|monorepo|monolith|project)"
_THIS = r"(?:(?:this|it|ours) is|it's|we have) an? (?:very |really |fairly |pretty )?"
_BIG, _LITTLE = r"(?:big|large|huge|massive|enormous|legacy)", r"(?:small|tiny|little)"

_FORMS: dict[tuple[Subject, Wish], str] = {
    (Subject.PARALLEL, Wish.AT_MOST): rf"{_MOST} {_N} (?:{_AGENTS}|{_ONCE})",
    (Subject.PARALLEL, Wish.EXACTLY): (
        rf"(?:only |exactly )?(?:(?:use|run) )?{_N} {_AGENTS}|(?:the )?(?:agents|tasks) {_N} at a time|"
        rf"(?:set )?parallel(?:ism)?(?: to| of| =)? {_N}|(?:no|{_NOT} (?:run|work)(?: \w+)? in) parallel(?:ism)?|"
        r"(?:the )?(?:agents|tasks) (?:sequentially|one by one|one after another)"
    ),
    (Subject.PARALLEL, Wish.LESS): (
        rf"{_BIT}(?:fewer|less) {_AGENTS}|(?:less|lower|reduce)(?: the)? parallelism|"
        rf"(?:(?:there {_ARE}|you (?:run|ran|use|used)) )?{_BIT}too many {_AGENTS}"
    ),
    (Subject.PARALLEL, Wish.MORE): (
        rf"{_BIT}more {_AGENTS}|(?:more|higher|raise|increase)(?: the)? parallelism|too few {_AGENTS}"
    ),
    (Subject.SIZE, Wish.AT_MOST): rf"{_MOST} {_N} {_EACH}|{_BATCHES} (?:of|to|should have) {_MOST} {_N} tasks?",
    (Subject.SIZE, Wish.EXACTLY): (
        rf"(?:only |about )?{_N} {_EACH}|{_BATCHES} (?:of|to) {_N} tasks?|milestone size(?: of| to| =)? {_N}"
    ),
    (Subject.SIZE, Wish.LESS): (
        rf"{_BIT}(?:small|short)(?:er)? (?:milestones|sprints)|fewer {_EACH}|"
        rf"{_BATCHES}(?: should be)? {_BIT}(?:small|short)(?:er)?|{_BATCHES} {_ARE} {_BIT}too (?:big|large|long)"
    ),
    (Subject.SIZE, Wish.MORE): (
        rf"{_BIT}(?:big|bigger|large|larger|longer) (?:milestones|sprints)|more {_EACH}|"
        rf"{_BATCHES}(?: should be)? {_BIT}(?:bigger|larger|longer)|{_BATCHES} {_ARE} {_BIT}too (?:small|short)"
    ),
    (Subject.MODE, Wish.PAIR): (
        rf"{_ME}{_PREFER} {_PAIRING}(?: (?:to|over|than) (?:run )?sprints?)?|more pairing|pair more(?: often)?"
    ),
    (Subject.MODE, Wish.SPRINT): (
        rf"{_ME}{_PREFER} {_SPRINTING}(?: (?:to|over|than) {_PAIRING})?|(?:no|no more|less) pairing|"
        rf"(?:{_NOT} (?:like|want|recommend|suggest)(?: to)?|{_ME}(?:rather not|prefer not to|hate|dislike)) {_PAIRING}"
    ),
    (Subject.CODEBASE, Wish.LARGE): (
        rf"(?:{_THIS})?(?:old )?{_BIG}(?: (?:{_BIG}|old|messy))* {_CODE}(?: with .+)?|"
        rf"(?:the|this|our) {_CODE} is (?:very )?{_BIG}"
    ),
    (Subject.CODEBASE, Wish.SMALL): rf"{_THIS}{_LITTLE} {_CODE}|(?:the|this|our) {_CODE} is (?:very )?{_LITTLE}",
}
_BARE = rf"{_ASKING}(?:only )?{_N} (?:tasks? )?at a time{_AFTER}"
"""Beside other words, as in "copy the files, one at a time", it is about something else."""
_SUPPOSING = r"(?:if|when|whenever|unless|whether|why|what|how|should|is|are|does|did)\b|.*\b(?:said|says)\b"
_DENYING = r"\b(?:no|not|never|stop|avoid|without|nor)\b|n't\b|\bdont\b"


def read(text: str) -> list[Hint]:
    """At most one for each subject: the last. A number past its limit is taken as the limit."""
    found: dict[Subject, Hint] = {}
    plain = unicodedata.normalize("NFKC", text).casefold().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    plain = re.sub(rf"(?<=[^\r\n]{{{WRAPPED_LINE}}})\r?\n *(?=[a-z])", " ", plain)
    for sentence in re.findall(r"[^.!?;\r\n]+\??", re.sub("[*_`\ufeff\u200b]", "", plain)):
        if len(sentence) <= LONGEST_SENTENCE:
            found |= {hint.subject: hint for hint in _in_sentence(" ".join(sentence.split()).strip("-+•#> "))}
    return list(found.values())


def _in_sentence(sentence: str) -> list[Hint]:
    if re.match(_SUPPOSING, sentence) or (sentence.endswith("?") and not re.match(r"can|could|would", sentence)):
        return []
    sentence = re.sub(rf"\b({_BIG}|old),(?= (?:{_BIG}|old|messy)\b)", r"\1", sentence.rstrip("? "))
    parts = re.split(r"\s*([,:]|\s[-\u2013\u2014]\s|\b(?:and|but|so|because|as)\b)\s*", sentence)
    hints, bare, other_words, denied = list[Hint](), list[Hint](), False, False
    for joint, clause in zip(["", *parts[1::2]], parts[::2], strict=True):
        if not clause or (denied and joint == "and"):
            continue
        denied = False
        if found := re.fullmatch(_BARE, clause):
            (hints if "please" in clause else bare).extend(filter(None, [_hint(Subject.PARALLEL, Wish.EXACTLY, found)]))
        elif hint := _in_clause(clause):
            hints.append(hint)
        elif not re.fullmatch(f"{_ASKING}|thanks ", f"{clause} "):
            other_words, denied = other_words or "conflict" not in clause, bool(re.search(_DENYING, clause))
    return hints if other_words else [*hints, *bare]


def _in_clause(clause: str) -> Hint | None:
    for (subject, wish), form in _FORMS.items():
        if found := re.fullmatch(f"{_ASKING}(?:{form}){_AFTER}", clause):
            return _hint(subject, wish, found)
    return None


def _hint(subject: Subject, wish: Wish, found: re.Match[str]) -> Hint | None:
    if wish not in (Wish.EXACTLY, Wish.AT_MOST):
        return Hint(subject, wish)
    said = next(filter(None, found.groups()), "one").replace("a single", "one")
    number = int(said) if said.isdecimal() else TO_TWELVE.index(said) + 1
    return Hint(subject, wish, min(number, _LIMITS[subject])) if number else None
