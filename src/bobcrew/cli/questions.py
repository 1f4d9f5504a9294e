"""Puts a stored question to the user in the terminal."""

from bobcrew.cli import output
from bobcrew.runtime import asking
from bobcrew.runtime.errors import NeedsAnswer
from bobcrew.runtime.home import Home
from bobcrew.runtime.questions import IN_THE_TERMINAL, Question
from bobcrew.workshops import answering, waiting


def put_to_user(
    home: Home, question: Question, *, yes: bool = False, reply: str | None = None, **fields: object
) -> tuple[str, str]:
    """The answer, and what came of it. Without a terminal the question goes on waiting, and `fields` join the error."""
    if reply:
        why = IN_THE_TERMINAL
    elif question.answer and question.is_pending:
        reply, why = question.answer, "You chose it earlier."
    elif yes and question.default:
        reply, why = question.default, "--yes takes the default."
    elif output.can_prompt():
        reply, why = _prompt(question), IN_THE_TERMINAL
    else:
        raise NeedsAnswer(f"{shown(question)}\n{how_to_answer(question)}", **facts(question) | fields)
    return question.option_for(reply) or reply.strip(), answering.answer(home, question.name, reply, why=why)


def shown(question: Question) -> str:
    return "\n".join([question.text, *asking.listed(question.options)])


def how_to_answer(question: Question) -> str:
    return waiting.of_question(question).how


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
            raise NeedsAnswer(f"The question waits. {how_to_answer(question)}", **facts(question)) from None
        if question.option_for(reply) or (reply and question.open_ended):
            return reply
