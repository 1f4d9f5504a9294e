"""Puts a stored question to the user in the terminal."""

from bobcrew.cli import output
from bobcrew.runtime.errors import NeedsAnswer
from bobcrew.runtime.home import Home
from bobcrew.runtime.questions import Question
from bobcrew.workshops import answering


def put_to_user(
    home: Home, question: Question, *, yes: bool = False, reply: str | None = None, **fields: object
) -> tuple[str, str]:
    """The answer, and what came of it. Without a terminal the question goes on waiting, and `fields` join the error."""
    if reply:
        why = "You chose it."
    elif question.answer:
        reply, why = question.answer, "You chose it earlier."
    elif yes and question.default:
        reply, why = question.default, "--yes takes the default."
    elif output.can_prompt():
        reply, why = _prompt(question), "You chose it."
    else:
        raise NeedsAnswer(f"{shown(question)}\n{how_to_answer(question)}", **facts(question) | fields)
    return question.option_for(reply) or reply.strip(), answering.answer(home, question.name, reply, why=why)


def shown(question: Question) -> str:
    listed = (f"  {option.name}: {option.trade_off}".removesuffix(": ") for option in question.options)
    return "\n".join([question.text, *listed])


def how_to_answer(question: Question) -> str:
    ways = [*(option.name for option in question.options), *['"YOUR WORDS"'] * question.open_ended]
    return "Answer with " + " or ".join(f"`bob answer {question.name} {way}`" for way in ways) + "."


def facts(question: Question) -> dict[str, object]:
    return {
        "question": question.name,
        "options": [option.name for option in question.options],
        "trade_offs": {option.name: option.trade_off for option in question.options},
    }


def _prompt(question: Question) -> str:
    from prompt_toolkit import prompt

    output.note(shown(question))
    while True:
        try:
            reply = prompt("Your answer: ").strip()
        except EOFError:
            raise NeedsAnswer(f"The question waits. {how_to_answer(question)}") from None
        if question.option_for(reply) or (reply and question.open_ended):
            return reply
