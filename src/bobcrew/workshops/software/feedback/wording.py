"""What a sentence of feedback shows by its words alone. Pure."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable

from bobcrew.bots.remembering.wording import stems
from bobcrew.runtime.unicode import printable_line
from bobcrew.workshops.software.feedback.points import About, Action, Card
from bobcrew.workshops.software.learning import phrases

TITLE_CHARACTERS = 100
RELATED = 0.5
"""The share of a title's telling words that feedback must have, to be linked to the task."""
SAME_SUBJECT = 2
"""With this many of them, or all, it is about that very task."""

_EMPTY = stems(
    "add make fix implement create update support use write new please should would could can not no but too very "
    "all so if as by from there they them one more need want work feature task now also just get when first most"
)
_TASK = r"(?<![\w/.-])t\d{1,6}(?![\w/-]|\.\w)"
_BOB = r"(?<![\w@/.\"'`-])bob(?:crew)?\b(?![@/\"`-]|\.\w)"
_A_PERSON = r"\b(?:user|customer|client|colleague|named|called|as|to|alice and|and) bob\b|\bbob (?:and alice|from)\b"
_HIS_PRODUCT = r"\bbob (?:has |had )?(?:forgot|broke|missed|added|wrote|left|made|built|removed|deleted)"
_HIS_WORK = (
    r"\b(?:the crew|your (?:questions?|briefs?|plans?|planning|agents?|bots?|prompts?|sprints?|output)|"
    r"(?:you|agents?) (?:always |never |keep |should |often )?(?:ask|interrupt|nag|forg[eo]t)\w*|worktrees?|"
    r"(?:coding )?agents? (?:cost|take|took|are too|were too)|sprints? (?:are|is|was|were|take|took|cost|costs) )"
)
_PERHAPS_HIS = (
    r"\b(?:sprints?|(?<!user )agents?|the briefs?|backlog|milestones?|pull requests?|commit messages?|this tool|"
    r"too many questions|asks? (?:me )?too|you(?:'re| are| were))\b"
)
_BLAME = (
    r"\b(?:not|no|never|cannot|too|bugs?|buggy|br[eo]a?k\w*|crash\w*|fail\w*|errors?|wrong\w*|miss(?:es|ing)|lacks?|"
    r"slow\w*|ugly|bad\w*|hate|annoy\w*|confus\w*|hangs?|freez\w*|los[et]s?|useless|awful|terrible|forg[eo]t\w*|"
    r"hard to|unusable|unreadable|ignor\w*|worse|stopped|dont|doesnt|cant|isnt)\b|n't\b"
)
_NO_BLAME = (
    r"\b(?:not bad|no (?:more )?(?:complaints?|problems?|issues?|bugs?|crashes)|nothing (?:is )?(?:wrong|missing)|"
    r"no longer (?:crashes|fails|hangs|slow))\b"
)
_PRAISE = (
    r"\b(?:great|good|nice(?:ly)?|love[ds]?|lovely|perfect(?:ly)?|excellent|awesome|wonderful|brilliant|fantastic|"
    r"amazing|thanks|thank you|well done|happy|(?:i|we) (?:really )?liked?|work(?:s|ed)? (?:really |very )?"
    r"(?:well|fine|now)|(?:is|are|was|looks?) fine)\b"
)
_WISH = (
    r"\b(?:should|must|needs?|wants?|wish|would|could|please|but|however|except|although|though|only|if|until|"
    r"add|make|fix|change)\b|'d\b"
)
_NOTHING = (
    r"(?:no|nope|none|nothing(?: (?:else|really|much|yet|so far|more))?|n/a|na|skip|not (?:really|sure|much)|no idea|"
    r"(?:i )?don'?t know|that'?s (?:all|it)|ok(?:ay)?|yes)?"
)
_THEM = rf"(?:(?:the )?tasks? )?{_TASK}(?:(?:,| and|, and) {_TASK})*"
_LEAD, _END = r"(?:^|[,;:] |\b(?:please|so|and|just|can|let's) )", r"(?=$|[,;:.!]| -| (?:please|because|as|and|from)\b)"
_ORDERS: dict[Action, str] = {
    "remove": (
        rf"{_LEAD}(?:drop|remove|delete|cancel|scrap|(?:(?:i|we) )?(?:don't|do not|no longer) (?:need|want)) "
        rf"({_THEM})(?: any ?more)?{_END}|({_THEM}) (?:is|are) (?:no longer|not) (?:needed|wanted)"
    ),
    "reopen": rf"{_LEAD}(?:re-?open|redo) ({_THEM})|({_THEM}) (?:is not|isn't) (?:really )?(?:done|finished)",
    "down": (
        rf"{_LEAD}(?:postpone|defer|deprioriti[sz]e) ({_THEM})|{_LEAD}(?:do|move|put) ({_THEM}) (?:last|later|down)\b|"
        rf"({_THEM}) (?:can wait|(?:is|are) (?:not urgent|less important|low priority))"
    ),
    "up": (
        rf"{_LEAD}prioriti[sz]e ({_THEM})|{_LEAD}(?:(?:do|move|put) )?({_THEM}) (?:first|next|up){_END}|"
        rf"({_THEM}) (?:matters? most|(?:should|must) (?:come|go|be) first|"
        r"(?:is|are) (?:the )?(?:urgent|(?:most|more) (?:important|urgent)|(?:top|high) priority))"
    ),
}
_URGENT = r"(?<!not )\b(?:urgent(?:ly)?|asap|top priority|most important|matters most|before anything)\b"


def sentences(text: str) -> list[str]:
    """Each is a part of `text`, letter for letter. Indented lines, as of a pasted error, stay with the one above."""
    parts = re.split(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.) +|\n(?![ \t])", text)
    return [part.strip() for part in parts if part.strip()]


def says_nothing(text: str) -> bool:
    return bool(re.fullmatch(_NOTHING, _plain(text).strip(" .!-"))) or not re.search(r"\w", text)


def ids(text: str) -> list[str]:
    return list(dict.fromkeys(re.findall(_TASK, _plain(text))))


def sentiment(text: str) -> int:
    """Praise counts only where nothing is asked for, as it makes no task."""
    plain, content = re.subn(_NO_BLAME, "", _plain(text))
    if re.search(_BLAME, plain):
        return -1
    return int(bool(content or re.search(_PRAISE, plain)) and not wishes(text))


def wishes(text: str) -> bool:
    return bool(re.search(_WISH, _plain(text)))


def is_urgent(text: str) -> bool:
    return bool(re.search(_URGENT, _plain(text)))


def orders(text: str) -> dict[Action, list[str]]:
    """What it says outright to do with tasks that it names."""
    found = {action: [hit[0] for hit in re.finditer(form, _plain(text))] for action, form in _ORDERS.items()}
    return {action: ids(" ".join(hits)) for action, hits in found.items() if hits}


def subject(text: str, cards: Iterable[Card]) -> About | None:
    """None where nothing shows it."""
    plain, cards = _plain(text), list(cards)
    ours = any(card.id in ids(text) for card in cards) or bool(related(text, cards)[1])
    if re.search(_BOB, plain) or re.search(_HIS_WORK, plain):
        return "unclear" if ours or re.search(f"{_A_PERSON}|{_HIS_PRODUCT}", plain) else "bob"
    if ours:
        return "project"
    return "unclear" if re.search(_PERHAPS_HIS, plain) else None


def is_only_a_hint(text: str) -> bool:
    """Whether all that it asks for is a way of working."""
    clauses = [clause for part in sentences(text) for clause in re.split(r"[,;]|\b(?:and|but)\b", _plain(part))]
    others = [clause for clause in clauses if not phrases.read(clause) and "conflict" not in clause]
    return bool(phrases.read(text)) and not any(len(telling(clause)) > 1 and sentiment(clause) < 1 for clause in others)


def related(text: str, cards: Iterable[Card]) -> tuple[Card | None, bool]:
    """The task whose title is most like it, and whether it is about that very task. Of equals, an unfinished one."""
    said, best, rank = telling(text), None, (0, 0.0, False)
    for card in cards:
        if shared := len(said & (own := telling(card.title))):
            share = shared / len(own)
            if (share >= RELATED or shared > SAME_SUBJECT) and (now := (shared, share, card.status != "done")) > rank:
                best, rank = card, now
    return best, rank[0] >= SAME_SUBJECT or rank[1] == 1


def telling(text: str) -> set[str]:
    return stems(text) - _EMPTY


def title_of(words: str) -> str:
    """The first sentence that is no praise."""
    parts = sentences(words) or [words]
    line = printable_line(next((part for part in parts if sentiment(part) < 1), parts[0]))
    line = line.lstrip("-*•#> ").rstrip(".") or "See the feedback"
    short = textwrap.shorten(line, TITLE_CHARACTERS, placeholder="...", break_on_hyphens=False)
    return line[:TITLE_CHARACTERS] if short == "..." else short


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("\u2019", "'").split())
