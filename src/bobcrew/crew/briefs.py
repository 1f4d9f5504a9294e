"""A brief as the user reads it."""

from bobcrew.runtime.outbox import Offer, Reply
from bobcrew.workshops.protocol import Brief, Plan

OFFER = "brief"
APPROVE, CHANGE, CANCEL = "Approve", "Change", "Cancel"


def as_text(brief: Brief) -> str:
    sections = {
        "In scope": brief.in_scope,
        "Out of scope": brief.out_of_scope,
        "Constraints": brief.constraints,
        "Next steps": [f"{step.bot}: {step.text}" for step in brief.next_steps],
    }
    lists = [f"{title}:\n" + "\n".join(f"- {item}" for item in items) for title, items in sections.items() if items]
    return "\n\n".join([f"Goal: {brief.goal}", *lists, f"Estimate: {brief.estimate}"])


def shown(plan: Plan) -> Brief:
    """The brief that the plan's own room may read."""
    return plan.for_guests or plan.brief


def as_reply(brief: Brief, *, opening: str, closing: str, offer: Offer | None = None) -> Reply:
    text = "\n\n".join(part for part in (opening, as_text(brief), closing) if part)
    return Reply(text=text, files=(brief.picture,) if brief.picture else (), offer=offer)


def offer(plan: Plan) -> Offer:
    return Offer(kind=OFFER, about=plan.hash, choices=(APPROVE, CHANGE, CANCEL))


def holds_one(text: str) -> bool:
    """Whether a reply gives a brief in full."""
    return "Goal: " in text and "\n\nEstimate: " in text
