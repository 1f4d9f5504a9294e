"""A proposal in words: each task as it is, and as it would be. Pure."""

import textwrap
from collections.abc import Sequence

from bobcrew.workshops.software.backlog import DEFAULT, OPEN
from bobcrew.workshops.software.feedback.points import Card, Change, Proposal
from bobcrew.workshops.software.feedback.system import MAY_BE_PUSHED

_HEADINGS = {
    "add": "Add a task",
    "note": "Add a note to $",
    "reopen": "Reopen $",
    "up": "Move $ up",
    "down": "Move $ down",
    "remove": "Remove $",
    "hint": "Keep a hint on how to work",
}


def line(card: Card) -> str:
    return f"{card.id}  {card.status}  {card.title}{_facts(card.project, card.milestone, card.after)}"


def new(change: Change) -> str:
    return f"{OPEN}  {change.title}{_facts(change.project, change.milestone, change.after, first=change.first)}"


def changes(proposal: Proposal) -> str:
    blocks = []
    for number, change in enumerate(proposal.changes, start=1):
        heading = _HEADINGS[change.action].replace("$", change.task or "")
        lines = [
            f"{number}. {heading}{' in the system backlog, which is about Bob' * (change.backlog == 'system')}",
            f"   before: {change.was or 'none'}",
            f"   after:  {change.becomes}",
        ]
        if change.details and change.action != "remove":
            lines.append(textwrap.indent(change.details.replace("\n\n", "\n"), " " * 11))
        blocks.append("\n".join(lines))
    system = any(change.backlog == "system" for change in proposal.changes)
    return "\n".join([*blocks, *[MAY_BE_PUSHED] * system, *remarks(proposal)])


def remarks(proposal: Proposal) -> list[str]:
    linked = ", ".join(dict.fromkeys(link.task for link in proposal.links))
    return [*[f"Linked to {linked}."] * bool(linked), *(f"Left out: {v.what}. {v.why}" for v in proposal.vetoes)]


def _facts(project: str, milestone: str, after: Sequence[str], *, first: bool = False) -> str:
    facts = (
        f"project {project}" * (project != DEFAULT),
        f"milestone {milestone}" * bool(milestone),
        f"after {', '.join(after)}" * bool(after),
        "first in line" * first,
    )
    return f" ({'; '.join(filter(None, facts))})" if any(facts) else ""
