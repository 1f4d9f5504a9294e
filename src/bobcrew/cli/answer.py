"""`bob answer`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from bobcrew.cli import output
from bobcrew.crew import pointing
from bobcrew.runtime import reasons
from bobcrew.runtime.errors import BadInput, NeedsAnswer
from bobcrew.runtime.home import Home, open_home
from bobcrew.workshops import answering, waiting
from bobcrew.workshops.waiting import Wait


def answer(
    *words: str,
    room: Annotated[str | None, Parameter(show=False)] = None,
    yes: Annotated[bool, Parameter(alias="-y", show=False)] = False,
) -> int:
    """List what waits for you, or answer it.

    Parameters
    ----------
    words
        The id of a question or a job, and your answer. Where only one waits, the answer is enough.
    """
    home, place = open_home(), reasons.place_of(Path.cwd())
    name = words[0].strip().lower().removesuffix(":") if words else ""
    if reasons.is_id(name) and len(words) > 1:
        return _give(home, name, " ".join(words[1:]))
    finished = answering.finish_all(home)
    if not words or reasons.is_id(name):
        waiting.withdraw_overtaken(home)
        return _list(waiting.nearest_first(waiting.everything(home), place), name, finished)
    reply = " ".join(words)
    near = [wait for wait in waiting.answerable(home) if place is None or wait.place == str(place)]
    if finished and not near:
        return _list([], "", finished)
    for told in finished:
        output.note(told)
    named = [(wait, option) for wait in near if (option := pointing.option_named(wait, reply))]
    offering = named or pointing.offering(near, reply)
    # Unquoted, several words that name no option are a message, such as "answer my email".
    if not offering and (len(words) > 1 or (" " in reply.strip() and not any(wait.open_ended for wait in near))):
        from bobcrew.cli import conversation

        for wait in (wait for wait in near if wait.open_ended):
            output.note(f"This is taken as a message. If it was for {wait.id}: {wait.how}")
        return conversation.converse(f"answer {reply}", room=room, yes=yes)
    meant = [wait for wait, _ in offering] or near
    if not meant:
        raise BadInput("No question waits here. `bob answer` lists those elsewhere. To send a message, use `bob say`.")
    if len(meant) > 1:
        listed = "\n\n".join(f"{wait.shown}\n{wait.how}" for wait in meant)
        raise NeedsAnswer(f"Several questions wait. Name one.\n\n{listed}", options=[w.id for w in meant]).as_logged()
    if not offering and meant[0].open_ended and _is_for_another_question(meant[0], reply):
        raise BadInput(f"The question that waits does not ask for '{reply}'.\n{meant[0].shown}\n{meant[0].how}")
    return _give(home, meant[0].id, offering[0][1] if offering else reply)


def _is_for_another_question(wait: Wait, reply: str) -> bool:
    """Taken as the user's own words, "merge" or "yes" would be planned as a feature."""
    from bobcrew.workshops.software.founding import approving
    from bobcrew.workshops.software.onward import hearing

    return bool(hearing.answer_in(reply)) and approving.choice(reply) not in {option.name for option in wait.options}


def _give(home: Home, name: str, reply: str) -> int:
    if name.startswith("t"):
        raise BadInput(f"A task's change is seen before it is settled. Use `bob approve {name} --show`.")
    if not name.startswith("q"):
        from bobcrew.cli import jobs

        return jobs.answer(name, reply)
    outcome = answering.answer(home, name, reply)
    output.result(outcome, question=name, outcome=outcome)
    return 0


def _list(waits: list[Wait], name: str, finished: list[str]) -> int:
    waits = [wait for wait in waits if name in ("", wait.id)]
    if name and not (waits or finished):
        raise BadInput(f"Nothing waits as '{name}'. `bob answer` lists what does, and `bob why {name}` its history.")
    blocks = [f"{wait.shown}\n{wait.how}" for wait in waits] or ["Nothing waits for you."]
    output.result("\n\n".join([*finished, *blocks]), waiting=[wait.facts for wait in waits], finished=finished)
    return 0
