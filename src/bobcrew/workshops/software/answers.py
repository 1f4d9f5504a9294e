"""Which module acts on the answer to each of the workshop's questions."""

from importlib import import_module

from bobcrew.runtime.home import Home
from bobcrew.runtime.questions import Question


def heed(home: Home, question: Question) -> str:
    """A topic names a module of this workshop. Its `heed` must be safe to repeat, and says what it did."""
    outcome: str = import_module(f"{__package__}.{_MODULES[question.topic]}").heed(home, question)
    return outcome


_MODULES: dict[str, str] = {
    # Stored questions name these topics, so none may ever be dropped.
    "direction": "discovery.direction",
    "feedback": "feedback.applying",
    "finished": "founding.choosing",
    "merge": "onward.merging",
    "milestone": "onward.milestones",
    "onboard": "onboarding",
    "plan": "founding.approving",
    "repair": "repairing",
    "retro": "learning.proposals",
    "skill": "skills.approving",
    "wish": "founding.choosing",
}
