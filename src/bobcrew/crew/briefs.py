"""A brief as the user reads it."""

from bobcrew.runtime.outbox import Reply
from bobcrew.workshops.protocol import Brief


def as_text(brief: Brief) -> str:
    sections = {
        "In scope": brief.in_scope,
        "Out of scope": brief.out_of_scope,
        "Constraints": brief.constraints,
        "Next steps": [f"{step.bot}: {step.text}" for step in brief.next_steps],
    }
    lists = [f"{title}:\n" + "\n".join(f"- {item}" for item in items) for title, items in sections.items() if items]
    return "\n\n".join([f"Goal: {brief.goal}", *lists, f"Estimate: {brief.estimate}"])


def as_reply(brief: Brief, *, opening: str, closing: str) -> Reply:
    text = "\n\n".join(part for part in (opening, as_text(brief), closing) if part)
    return Reply(text=text, files=(brief.picture,) if brief.picture else ())
