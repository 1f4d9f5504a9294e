"""Takes the answer to a question that no job waits on, and has its workshop act on it."""

from bobcrew.runtime import leases, questions
from bobcrew.runtime.home import Home
from bobcrew.workshops import registry


def answer(home: Home, name: str, reply: str, *, why: str = "You chose it.") -> str:
    """Returns what came of it. If that fails the question stays open, with its answer kept."""
    with home.store.read() as session:
        name = questions.find(session, name).name
    with leases.hold(home.store, f"question {name}"):
        with home.store.write() as session:
            questions.settle(session, question := questions.find(session, name), reply, why=why)
        outcome: str = registry.named(home, question.workshop).heed(question)  # type: ignore[attr-defined]
        with home.store.write() as session:
            questions.close(session, question, outcome)
    return outcome
