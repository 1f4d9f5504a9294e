"""Takes the answer to a question that no job waits on, and has its workshop act on it."""

from contextlib import suppress

from bobcrew.runtime import leases, questions
from bobcrew.runtime.errors import BobError, Refused
from bobcrew.runtime.home import Home, is_here
from bobcrew.runtime.jobs import roster
from bobcrew.runtime.store.database import StoreFailed
from bobcrew.workshops import registry


def answer(home: Home, name: str, reply: str, *, why: str = questions.IN_THE_TERMINAL) -> str:
    """Returns what came of it. If that fails the question stays open, with its answer kept."""
    with home.store.read() as session:
        asked = questions.find(session, name)
        if asked.home and not is_here(session, asked.home):
            raise Refused(
                f"{asked.name} is about {asked.place} on {roster.name_of(session, asked.home)}. Answer it there."
            )
        name = asked.name
    with leases.hold(home.store, _resource(name)):
        with home.store.write() as session:
            question = questions.find(session, name)
            earlier = question.answer if question.is_pending else None
            # One that a kill cut short may be half carried out, so no other can take its place.
            if earlier is None:
                questions.settle(session, question, reply, why=why)
        outcome = _heed(home, question)
    same = earlier in (None, question.option_for(reply), reply.strip())
    return outcome if same else f'You had already answered {name} with "{earlier}", and that stands. {outcome}'


def finish(home: Home, name: str) -> str | None:
    """Act on a stored answer. None if another process has done so."""
    with leases.hold(home.store, _resource(name)):
        with home.store.read() as session:
            question = questions.find(session, name)
        return _heed(home, question) if question.is_pending else None


def finish_all(home: Home) -> list[str]:
    """Act on each answer that a kill cut short, and say what came of it."""
    with home.store.read() as session:
        pending = [question for question in questions.waiting(session) if question.is_pending]
    told = []
    for question in (one for one in pending if one.workshop != questions.CREW):
        # A failure is stored with the question, which then waits again.
        with suppress(BobError):
            if outcome := finish(home, question.name):
                told.append(f'Your earlier answer to {question.name}, "{question.answer}", is carried out. {outcome}')
    return told


def passed_on(question: questions.Question) -> str:
    """What comes of the answer to a guest's request."""
    if question.answer == questions.APPROVE:
        return f"Approved {question.name}. `bob serve` starts the work, and tells the guest."
    return f"Rejected {question.name}. `bob serve` tells the guest."


def _heed(home: Home, question: questions.Question) -> str:
    if question.workshop == questions.CREW:
        return passed_on(question)
    try:
        heed = getattr(registry.named(home, question.workshop), "heed", None)
        if heed is None:
            raise BobError(f"The workshop '{question.workshop}' no longer takes answers. Reinstall its package.")
        outcome: str = heed(question)
    except StoreFailed:
        raise
    except Exception as error:
        with home.store.write() as session:
            cause = str(error) if isinstance(error, BobError) else "Bob met a fault of its own."
            questions.fail(session, question, cause)
        raise
    with home.store.write() as session:
        questions.close(session, question, outcome)
    return outcome


def _resource(name: str) -> str:
    return f"question {name}"
