"""What the form of a message shows: an order, a question or a greeting, and whether it refers to work in hand."""

import re
from collections.abc import Mapping

from bobcrew.crew import replies
from bobcrew.crew.flow import Flow
from bobcrew.workshops.protocol import Fit

_INQUIRY = re.compile(
    r"\W*(?:(?:hi|hey|hello|bob|please|so)\W+)*(?:(?:can|could) you )?"
    r"(?:what|whats|why|how|who|when|where|which|is|are|do|does|did|should|tell|explain|describe)\b",
    re.IGNORECASE,
)
_WORK = re.compile(
    r"^\W*(?:now |next )?(?:an?|minecraft)\b|"
    r"\b(?:build|make|create|construct|design|generate|write|add|fix|implement|refactor|rename|"
    r"remove|delete|update|upgrade|change|improve|port|migrate|convert|replace|support|document|set up|speed up|"
    r"bump|i need|should|broken|crash(?:es)?|fails?|failing|passing|"
    r"(?:want|need|like|love|have|place) (?:an?|some))\b",
    re.IGNORECASE,
)
_FRESH = re.compile(
    r"\W*(?:(?:now|please|next|ok|okay|bob|can you|could you)\W+)*(?:build|make|create|design|write|draft)"
    r"(?: me| us)? (?:an?|another)\b",
    re.IGNORECASE,
)
_A_PIECE = re.compile(
    r"\W*(?:(?:now|please|next|ok|okay|hi|bob|(?:can|could) you|help me|let'?s|i(?: want| need|'d like)(?: you)? to)"
    r"\W+)*(?:(?:build|make|create|design|write|draft)(?: me| us)? (?:an?|another)|(?:write|draft) this)\b",
    re.IGNORECASE,
)
_PROMPTING = re.compile(
    r"\?|\b(?:you|your|thoughts|ideas|opinion)\b|\b(?:give|find|show|tell|help|get|teach|write) (?:me|us)\b|"
    r"^\W*(?:please\W+)?(?:find|search|look (?:up|at|into)|research|check|review|suggest|recommend|list|say|help|"
    r"summari[sz]e|translate|compare|introduce|brainstorm|post|send|ask|think|come up)\b",
    re.IGNORECASE,
)
_ORDER = re.compile(
    r"\W*(?:(?:now|next|please|ok|okay|hi|hey|bob|(?:can|could|would) you|let'?s|i(?: want| need|'d like)(?: you)? to)"
    r"\W+)*(?:minecraft|build|make|create|construct|design|generate|write|add|fix|implement|refactor|rename|remove|"
    r"delete|update|upgrade|change|improve|port|migrate|convert|replace|support|document|set up|speed up|bump|place)\b",
    re.IGNORECASE,
)
_REOPENS = re.compile(
    r"\W*(?:\w+\W+){0,2}(?:(?:make|paint|turn|change|give) (?:it|them)\b|"
    r"(?:(?:have|get|send me|give me|save|export) (?:it|that|them) )?(?:as|in) (?:an? )?(?:word|docx)\b)",
    re.IGNORECASE,
)
_SUGGESTION = re.compile(r"\W*(?:what about|how about|why not|what if|whatever|which ?ever)\b", re.IGNORECASE)
_WONDERS = re.compile(r"\W*will (?:it|this|that|there|i)\b", re.IGNORECASE)
_ASKING = re.compile(r"\W*(?:\w+\W+){0,2}?(?:tell (?:me|us) (?:about|more|a|why|how|what)|explain)\b", re.IGNORECASE)
_THE_WORK = re.compile(r"\b(?:it|its|them|this|that|these|those|you|your|we|the (?:brief|plan|files?))\b", re.I)
_CLAUSE = re.compile(r"[.,;!:\n\u2013\u2014]| - ")
_REFERRING_BACK = re.compile(r"\b(?:it|its|them|instead|too|also|as well|yes|but|then)\b", re.IGNORECASE)


def asks_for_work(text: str) -> bool:
    return not _INQUIRY.match(text) and bool(_WORK.search(text))


def is_an_order(text: str) -> bool:
    """Whether it opens with a verb of making or mending."""
    return bool(_ORDER.match(text))


def is_fresh(text: str) -> bool:
    """Whether it asks for a new thing, as "make me a" does."""
    return bool(_FRESH.match(text))


def starts_a_piece(text: str) -> bool:
    """As `is_fresh`, but also for "help me write a" and "write this"."""
    return bool(_A_PIECE.match(text))


def calls_for_a_reply(text: str) -> bool:
    """Whether it asks or bids the one addressed. A statement, such as "for my grandchildren", does not."""
    return bool(_INQUIRY.match(text) or _ASKING.match(text) or _PROMPTING.search(text)) or starts_a_piece(text)


def inquires(text: str) -> bool:
    """Whether it wants to be told something. "How about blue?" and "when it is ready" do not."""
    asked = (_INQUIRY.match(text) or _WONDERS.match(text)) and text.rstrip(" !").endswith("?")
    return bool(asked or _ASKING.match(text)) and not _SUGGESTION.match(text)


def suggests(text: str) -> bool:
    return bool(_SUGGESTION.match(text))


def is_about_the_work(text: str) -> bool:
    return bool(_THE_WORK.search(text))


def waves_questions(text: str) -> bool:
    """Whether a request ends by asking for no questions, as with "..., just get on with it"."""
    return any(replies.hurries(clause) for clause in _CLAUSE.split(text)[1:][-4:] if clause.strip())


def without_waving(text: str) -> str:
    """The request without such an ending, which is said to Bob and is no part of the work."""
    for mark in reversed(list(_CLAUSE.finditer(text))[-4:]):
        if not (clause := text[mark.end() :]).strip():
            continue
        if not (replies.hurries(clause) and text[: mark.start()].strip()):
            break
        text = text[: mark.start()]
    return text


def stands_alone(text: str) -> bool:
    """Whether the message could be a request of its own: it asks for work, and refers to none in hand."""
    return asks_for_work(text) and not _REFERRING_BACK.search(re.split(r"[,.]| and ", text, maxsplit=1)[0])


def reopens(text: str) -> bool:
    """Whether the message changes the thing that was built last, as "make it blue" does."""
    return bool(_REOPENS.match(text))


def takes_back(text: str) -> bool:
    """Whether the message asks to undo the last work, which need not have been finished."""
    return bool(
        re.fullmatch(
            r"\W*(?:\w+\W+){0,2}undo(?: it| that| this| the (?:last )?build)?(?:\W+please)?\W*", text, re.IGNORECASE
        )
    )


def is_new_request(text: str, fits: Mapping[str, Fit], flow: Flow, *, yes: bool) -> bool:
    """Whether a message that stands alone leaves the work in hand. When in doubt it is an answer or a change."""
    own = fits.get(flow.workshop or "", Fit.NONE)
    other = max((fit for name, fit in fits.items() if name != flow.workshop), default=Fit.NONE)
    if _FRESH.match(text):
        return other >= Fit.LIKELY or own >= (Fit.LIKELY if yes else Fit.NAMED)
    return other >= Fit.CLEAR and own < Fit.LIKELY and (yes or not flow.queue)


def candidates(fits: Mapping[str, Fit]) -> list[str]:
    """The workshops that fit well, or failing that the ones that might."""
    good = [name for name, fit in fits.items() if fit >= Fit.LIKELY]
    return good or [name for name, fit in fits.items() if fit is Fit.POSSIBLE]
