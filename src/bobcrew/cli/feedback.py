"""`bob feedback`."""

import sys
import textwrap
import time
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from bobcrew.cli import output
from bobcrew.cli.questions import put_to_user
from bobcrew.runtime import files
from bobcrew.runtime.errors import BadInput, NeedsAnswer
from bobcrew.runtime.home import Home, open_home
from bobcrew.runtime.questions import Question
from bobcrew.workshops.software import repository
from bobcrew.workshops.software.feedback import hearing, records, system
from bobcrew.workshops.software.feedback.records import APPLIED, UNREAD, WAITING, Feedback

LISTED = 50
_BYTES_A_CHARACTER = 4
_HOW = 'Say it as `bob feedback "YOUR WORDS"`, pipe it to `bob feedback -`, or run `bob feedback` in a terminal.'


def feedback(
    *words: Annotated[str, Parameter(allow_leading_hyphen=True)],
    about: Literal["project", "bob"] | None = None,
    project: str | None = None,
    agent: str | None = None,
    yes: Annotated[bool, Parameter(alias="-y")] = False,
    resume: str | None = None,
    listing: Annotated[bool, Parameter(name="--list")] = False,
    on_bob: Annotated[bool, Parameter(name="--system")] = False,
) -> None:
    """Say what works and what does not, in the project or in Bob. You see the change before it is made.

    Parameters
    ----------
    words
        Your feedback, or - for standard input. Default: an interview.
    about
        What it is about. Default: Bob works it out, and asks if that is unclear.
    project
        The project that new tasks and hints are for. Default: that of the linked task, or of the last sprint.
    agent
        The agent that reads it where there is no model.
    yes
        Apply the change without asking.
    resume
        Take up earlier feedback that was not applied, such as f3.
    listing
        List what was said here, and what came of it.
    on_bob
        List the system backlog. With words, it is the same as --about bob.
    """
    if flag := next(
        (word for word in words if word.startswith("--") and word[2:3].isalpha() and " " not in word), None
    ):
        raise BadInput(f"There is no option {flag}. Put feedback in quotes, or see `bob feedback --help`.")
    if words == ("list",):
        words, listing = (), True
    if words and (listing or resume):
        raise BadInput("Give your feedback without --list and --resume.")
    if not (words or resume) and (listing or on_bob):
        return system_backlog() if on_bob else _list()
    home, here = open_home(), repository.around(Path.cwd())
    with home.store.write() as session:
        row = hearing.begin(session, here, about or (records.BOB if on_bob else None), project)
    text = _piped() if words == ("-",) else " ".join(words)
    if words and not text.replace("\0", "").strip():
        raise BadInput(f"The feedback is empty. {_HOW}")
    if not (words or resume or output.can_prompt()):
        raise NeedsAnswer(f"An interview needs a terminal. {_HOW}", options=['"YOUR WORDS"', "-"])
    with home.store.write() as session:
        if resume:
            earlier = records.find(session, resume)
            if row.given.get("project") and earlier.repository != row.repository:
                raise BadInput(f"{earlier.name} was said in another repository. Give --project there.")
            row = earlier if earlier.status == WAITING and not row.given else hearing.again(session, earlier, row.given)
        else:
            row = hearing.line(session, row, text) if words else hearing.cut_short(session, row) or row
    if not (words or resume):
        from bobcrew.cli.interview import interview

        if (heard := interview(home, row)) is None:
            return output.result("You said nothing, so nothing is kept.")
        row = heard
    return _settle(home, row, agent, yes=yes)


def system_backlog() -> None:
    with open_home().store.write() as session:
        system.hand_over(session)
        items, own = system.items(session), system.own_repository(session)
    rows = [(item.id, item.task or "", item.status, item.title) for item in items]
    where = (
        f"They run as ordinary sprints in {own.root}."
        if own
        else "They run once Bob's own repository is registered, by `bob init` there."
    )
    text = f"{output.table(('id', 'task', 'status', 'title'), rows)}\n{where} {system.MAY_BE_PUSHED}"
    output.result(
        text if items else "The system backlog is empty. `bob feedback --about bob` adds to it.",
        tasks=[vars(item) for item in items],
        repository=own.root if own else None,
    )


def _settle(home: Home, row: Feedback, agent: str | None, *, yes: bool) -> None:
    from bobcrew.workshops.software.feedback import proposing

    if row.status == APPLIED:
        told = f"You said that before, as {row.name}, so nothing is added. What came of it:\n{row.outcome}"
        return output.result(told, **_fields(row) | {"changes": [], "repeated": True})
    row, shown = proposing.propose(home, row.id, agent), ""
    while row.status == WAITING:
        with home.store.read() as session:
            question = session.get_one(Question, row.question)
        shown = question.text.partition("? ")[2] if yes else ""
        fields = {name: value for name, value in _fields(row).items() if name != "question"}
        _, outcome = put_to_user(home, question, yes=yes, reply=None if yes else _reply(question), **fields)
        with home.store.read() as session:
            row = session.get_one(Feedback, row.id)
        if row.status == WAITING:
            # The backlog moved on, and what was agreed to is not what would be done now.
            output.note(outcome)
            yes = False
    return output.result(f"{shown}\n{row.outcome}".strip(), **_fields(row))


def _reply(question: Question) -> str | None:
    if question.answer or not output.can_prompt():
        return None
    from bobcrew.cli.interview import approval

    return approval(question)


def _list() -> None:
    here = repository.around(Path.cwd())
    with open_home().store.write() as session:
        rows = records.recent(session, repository.register(session, here) if here else None, LISTED)[::-1]
    text = "\n\n".join(map(_entry, rows)) or "There is no feedback yet. `bob feedback` takes some."
    output.result(text, feedback=[_fields(row) for row in rows])


def _entry(row: Feedback) -> str:
    day, linked = time.strftime("%Y-%m-%d", time.localtime(row.created)), ", ".join(_linked(row))
    heading = f"{row.name}  {day}  about {'Bob' if row.about == records.BOB else 'the project'}  {row.status}"
    said = (f"{answer.get('question', '')}\n{records.quoted(answer['text'])}".strip() for answer in row.answers)
    step = {UNREAD: f"Next: `bob feedback --resume {row.name}`.", WAITING: f"Next: `bob answer q{row.question}`."}
    body = "\n".join([*said, step.get(row.status) or row.outcome or ""])
    return f"{heading}{f'  linked to {linked}' * bool(linked)}\n{textwrap.indent(body, '  ')}"


def _fields(row: Feedback) -> dict[str, object]:
    return {
        "id": row.name,
        "text": row.text,
        "answers": row.answers,
        "about": row.about,
        "project": row.project,
        "sentiment": row.sentiment,
        "status": row.status,
        "applied": row.status == APPLIED,
        "read_by": row.reader,
        "links": _linked(row),
        "changes": row.proposal.get("changes", []),
        "vetoes": row.proposal.get("vetoes", []),
        "question": f"q{row.question}" if row.question else None,
        "outcome": row.outcome,
    }


def _linked(row: Feedback) -> list[str]:
    return list(dict.fromkeys(link["task"] for link in row.links))


def _piped() -> str:
    if sys.stdin is None or sys.stdin.isatty():
        raise BadInput(f"Nothing is piped to standard input. {_HOW}")
    return files.decode(sys.stdin.buffer.read((hearing.MAX_CHARACTERS + 2) * _BYTES_A_CHARACTER)).strip()
