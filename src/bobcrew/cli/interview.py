"""The interview of `bob feedback`."""

from prompt_toolkit import prompt

from bobcrew.cli import output, questions
from bobcrew.runtime.errors import BadInput, NeedsAnswer
from bobcrew.runtime.home import Home
from bobcrew.runtime.questions import Question
from bobcrew.workshops.software.feedback import boards, consulting, hearing, wording
from bobcrew.workshops.software.feedback.points import MORE, MOST, WORKS, WRONG
from bobcrew.workshops.software.feedback.proposing import APPLY, DISCARD
from bobcrew.workshops.software.feedback.records import BOB, Feedback
from bobcrew.workshops.software.sprint import history

LOOKED_BACK = 5
QUESTIONS = {WORKS: "What works well?", WRONG: "What is wrong, or missing?", MOST: "What matters most now?"}
_PLAINLY = {"y": APPLY, "yes": APPLY, "n": DISCARD, "no": DISCARD}


def interview(home: Home, row: Feedback) -> Feedback | None:
    """None if the user said nothing."""
    output.note(_opening(home, row))
    answered = {answer.get("topic") for answer in row.answers}
    try:
        for topic in (topic for topic in QUESTIONS if topic not in answered):
            row = _ask(home, row, topic, QUESTIONS[topic])
        if MORE not in answered and not all(wording.says_nothing(answer["text"]) for answer in row.answers):
            with home.store.read() as session:
                board = boards.of(session, row)
            for question in consulting.follow_ups(home, row, board):
                row = _ask(home, row, MORE, question)
    except EOFError:
        pass
    except KeyboardInterrupt:
        if row.id:
            output.note(f"Your answers are kept as {row.name}. `bob feedback` goes on from there.")
        raise
    return row if row.id else None


def approval(question: Question) -> str:
    """The option chosen. Where the choice is whether to apply, yes and no count too."""
    output.note(f"\n{questions.shown(question)}")
    while True:
        try:
            reply = prompt("Your answer: ")
        except EOFError:
            raise NeedsAnswer(f"The question waits. {questions.how_to_answer(question)}") from None
        if chosen := question.option_for(_PLAINLY.get(reply.strip(" .!").lower(), reply)):
            return chosen
        output.note(f"Answer {' or '.join(option.name for option in question.options)}.")


def _ask(home: Home, row: Feedback, topic: str, question: str) -> Feedback:
    output.note(f"\n{question}")
    text = ""
    while (text := prompt("> ", default=text)).strip():
        try:
            return hearing.hear(home, row, {"topic": topic, "question": question, "text": text})
        except BadInput as error:
            output.note(error)
    return row


def _opening(home: Home, row: Feedback) -> str:
    how = "Enter skips a question, and Ctrl-D ends the interview. You see any change before it is made."
    if row.id:
        return f"This goes on with {row.name}, in which you said:\n{row.text}\n\n{how}"
    if row.repository is None or row.about == BOB:
        return f"This is about Bob itself. {how}"
    with home.store.read() as session:
        jobs = history.latest(session, row.repository, LOOKED_BACK, row.given.get("project"))
    last = next((job for job in jobs if job.result and job.result.facts.get("tasks")), None)
    if last is None or last.result is None:
        return f"No sprint has ended here yet. Tell me of the project, or of Bob.\n{how}"
    tasks = (f"  {task['id']}  {task['status']}  {task['title']}" for task in last.result.facts["tasks"])
    branch = f"Its branch is {name}.\n" if (name := last.result.facts.get("branch")) else ""
    return "\n".join([f"The last sprint: {last.title}", *tasks, f"{branch}Tell me of the project, or of Bob.", how])
