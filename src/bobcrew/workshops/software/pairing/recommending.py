"""Whether a task is better done in pairing or in a sprint. Pure.

A word counts only where it names the work: "debug the login" is debugging, and "add a --debug flag" is not.
"""

import re
from dataclasses import dataclass
from typing import Literal

READ_CHARACTERS = 4000
"""Of a task's details."""

_CODE = re.compile(r"`[^`\n]*`|\"[^\"\n]*\"|(?<!\S)--?\w\S*|(?<!\S)\S*\w[./_]\w\S*")
_CLAUSE = (
    r"(?:^[\W\d]*|[:;,.\]] |\b(?:and|then|please|to|let[’']?s|help(?: me)?|we (?:should|must)) )"  # noqa: RUF001
    r"(?:quickly |interactively )?"
)
_AS_A_NOUN = (
    r"(?![- ](?:flags?|options?|modes?|logs?|logging|output|prints?|builds?|symbols|levels?|info|messages?|statements?|"
    r"tokens?|docs?|documents?|pollution|chain|matrix)\b|-| ?$)"
)
_MAKE_A = r"\b(?:build|create|make|write|do|draft|propose|come up with|put together|hack|throw together) (?:\w+ ){0,3}"
_NOT_YET = r"(?:not sure|unsure|unclear|unknown|no idea|(?:do not|don.t|nobody) knows?)"
_SETTLED = re.compile(r"\W*(?:remove|delete|drop|rename|document|revert|skip|bump|fix (?:a |the )?typos?)\b", re.I)


@dataclass(frozen=True)
class Recommendation:
    mode: Literal["pair", "sprint"]
    reason: str


@dataclass(frozen=True, kw_only=True)
class _Kind:
    reason: str
    verbs: str
    """They count at the start of a clause in the title, or at the start of the details."""
    in_title: str
    anywhere: str

    def fits(self, title: str, details: str) -> bool:
        verb = rf"{_CLAUSE}(?:{self.verbs})\b{_AS_A_NOUN}"
        return bool(
            re.search(rf"{verb}|{self.in_title}", title)
            or re.match(verb, details)
            or re.search(self.anywhere, f"{title}\n{details}")
        )


_KINDS = (
    _Kind(
        reason="It is debugging, where each step depends on what the last one showed.",
        verbs=r"debug(?:ging)?|investigate|diagnose|troubleshoot|bisect|(?:track|hunt) down|look into",
        in_title=(
            r"^\W*why\b|\b(?:intermittent(?:ly)?|sporadic(?:ally)?|mysterious(?:ly)?|heisenbug)\b|"
            r"\bfix (?:\w+ ){0,3}(?:flaky|race condition|deadlock|memory leak)\b|\bis flaky\b|"
            r"\b(?:sometimes|randomly|occasionally) (?:fail|crash|hang|freeze|time)|"
            r"\b(?:fails?|crash(?:es)?|hangs?|freezes?) (?:sometimes|randomly|occasionally|at random)\b"
        ),
        anywhere=(
            rf"\b(?:find out|figure out|work out|understand|{_NOT_YET}) (?:why|what causes)\b|"
            r"\bfind the (?:root )?cause\b|\bcause is (?:unknown|unclear)\b|\b(?:cannot|can.t|hard to) reproduce\b"
        ),
    ),
    _Kind(
        reason="It is a prototype, which you judge by trying it.",
        verbs=r"prototyp(?:e|ing)|spike|experiment with|try out|play with|mock up|explore",
        in_title=(
            rf"(?:{_MAKE_A}|^\W*(?:an? )?(?:quick |rough )?)(?:prototype|mock-?up)\b(?! pollution| chain)|"
            r"\bproof[- ]of[- ]concept\b|\bpoc\b"
        ),
        anywhere=r"\b(?:throwaway|quick|rough) prototype\b",
    ),
    _Kind(
        reason="It is design, with choices that are yours to make.",
        verbs=(
            r"(?:re-?)?design(?:ing)?|(?:re-?)?architect|rethink|sketch|wireframe|brainstorm|"
            r"decide (?:on|how|whether|which|between|what)|choose between|(?:figure|work) out (?:how|what|which)"
        ),
        in_title=(
            rf"{_MAKE_A}(?:re)?(?:design|architecture)\b{_AS_A_NOUN}|\b(?:ui|ux|api|schema|visual) design(?: for\b|$)|"
            r"\blook and feel\b|\b(?:look|feel) (?:better|nicer|right|modern)\b"
        ),
        anywhere=rf"\b{_NOT_YET} (?:how|which|whether)\b",
    ),
)


def recommend(title: str, details: str, *, failed_before: bool) -> Recommendation:
    if failed_before:
        return Recommendation("pair", "It has failed before, so another try needs your eye.")
    if not _SETTLED.match(title):
        words = _prose(title), _prose(details[:READ_CHARACTERS])
        if kind := next((kind for kind in _KINDS if kind.fits(*words)), None):
            return Recommendation("pair", kind.reason)
    return Recommendation("sprint", "It reads as well-specified work, which the checks can judge without you.")


def _prose(text: str) -> str:
    """With a placeholder for each flag, path and quotation."""
    return " ".join(_CODE.sub("x", text).casefold().split())
