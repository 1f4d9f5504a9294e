"""What a model may suggest in a retrospective, and whether a suggestion stands. Pure."""

import re
from collections.abc import Sequence

from pydantic import BaseModel, Field

from bobcrew.runtime.unicode import storable
from bobcrew.workshops.software.learning import phrases
from bobcrew.workshops.software.learning.proposal import Citation, Journal, Proposal

MAX_SUGGESTIONS = 5
SHORTEST_QUOTE = 15
LONGEST_LINE, LONGEST_TEXT = 300, 2000
COPIED_WORDS = 6
"""So many words in a row that a journal has too were taken from it."""
_NAME = re.compile(r"\w+(?:[_/.-]\w+)+|\b(?=\w*\d)(?=\w*[a-z])\w{6,}")


class _Lenient(BaseModel, json_schema_extra=lambda schema: schema.update(required=list(schema["properties"]))):
    """The model is asked for every field, but `vetted` holds it to that, so one bad suggestion costs no other."""


class Quotation(_Lenient):
    sprint: str = Field(default="", description="The sprint's id.")
    quote: str = Field(default="", description="Words from one line of its journal, copied exactly.")


class Suggestion(_Lenient):
    citations: list[Quotation] = []
    text: str = Field(default="", description="For the person: what keeps happening, and why the change would help.")
    action: str = Field(
        default="", description="task, hint or bob.", json_schema_extra={"enum": ["task", "hint", "bob"]}
    )
    change: str = Field(default="", description="One line: the task's title, the hint, or what Bob should do.")
    details: str = Field(default="", description="For a task or for Bob: what to change, and how to tell it works.")


class Suggestions(_Lenient):
    proposals: list[Suggestion] = []


class Unfounded(Exception):
    """Why a suggestion is dropped."""


def vetted(suggestion: Suggestion, journals: Sequence[Journal]) -> Proposal:
    text, change = _one_line(suggestion.text), _one_line(suggestion.change)
    details = storable(suggestion.details).strip()
    if not suggestion.citations:
        raise Unfounded("It cites no journal.")
    cited = dict(_cited(quotation, journals) for quotation in suggestion.citations)
    if not (0 < len(change) <= LONGEST_LINE and text and max(len(text), len(details)) <= LONGEST_TEXT):
        raise Unfounded("Its text or its change is missing, or too long.")
    owners = {journal.owner for journal in cited.values()}
    owner = owners.pop() if len(owners) == 1 and suggestion.action != "bob" else None
    if suggestion.action == "hint":
        if len(hints := phrases.read(change)) != 1:
            raise Unfounded(f'"{change}" is not one hint that I can follow.')
        return Proposal(text=text, action="hint", change=str(hints[0]), owner=owner, citations=tuple(cited))
    if suggestion.action not in ("task", "bob"):
        raise Unfounded("It is neither a task, a hint nor a change to Bob.")
    if suggestion.action == "task" and owner is None:
        raise Unfounded("A task goes to one project, and it cites the journals of several.")
    if source := _copied_from(f"{change}\n{details}", journals, owner):
        raise Unfounded(f"It would put words from sprint {source.outcome.sprint} into another project's backlog.")
    action = "task" if owner else "bob"
    return Proposal.model_validate(
        {"text": text, "action": action, "change": change, "details": details, "owner": owner, "citations": [*cited]}
    )


def _cited(quotation: Quotation, journals: Sequence[Journal]) -> tuple[Citation, Journal]:
    name, words = _one_line(quotation.sprint).lower().removeprefix("sprint "), quotation.quote.split()
    journal = next((journal for journal in journals if journal.outcome.sprint == name), None)
    if journal is None:
        raise Unfounded(f"It cites '{name[:40]}', which is no sprint whose journal was read.")
    if not SHORTEST_QUOTE <= len(" ".join(words)) <= LONGEST_TEXT:
        raise Unfounded(f"Its quotation of sprint {name} is too short to show anything, or too long.")
    found = re.search(r"\s+".join(map(re.escape, words)), journal.text)
    if found is None:
        raise Unfounded(f"Its quotation is not in the journal of sprint {name}.")
    return journal.cite(found[0]), journal


def _copied_from(text: str, journals: Sequence[Journal], owner: tuple[int, str] | None) -> Journal | None:
    """Another project's journal that has a run of these words, or a name in them, which the owner's do not."""
    foreign = _marks(text).difference(*(_marks(journal.text) for journal in journals if journal.owner == owner))
    return next((journal for journal in journals if not foreign.isdisjoint(_marks(journal.text))), None)


def _marks(text: str) -> set[str]:
    words = re.findall(r"\w+", text.casefold())
    runs = (" ".join(words[start : start + COPIED_WORDS]) for start in range(len(words) - COPIED_WORDS + 1))
    # "Follow-up" and "e.g" are no names, but "acme-2" and "tax.py" are.
    names = (name for name in _NAME.findall(text.casefold()) if not re.fullmatch(r"[a-z-]+|\w\.\w", name))
    return {*runs, *names}


def _one_line(text: str) -> str:
    return " ".join(storable(text).split())
