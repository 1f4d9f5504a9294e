"""A retrospective's proposals as standing questions, and what approving one does."""

from pathlib import Path
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from bobcrew.runtime import asking, questions
from bobcrew.runtime.asking import Option, Step
from bobcrew.runtime.home import Home
from bobcrew.runtime.questions import Question
from bobcrew.workshops.software import backlog, editing
from bobcrew.workshops.software.feedback import system
from bobcrew.workshops.software.learning import hints, reading
from bobcrew.workshops.software.learning.proposal import Proposal

TOPIC = "retro"
APPROVE, REJECT = "approve", "reject"
MILESTONE, POSTPONED = "From retrospectives", "Postponed"
_CHANGED = {"hint": "how your sprints are run", "bob": "the system backlog"}


def asked(session: Session) -> list[Question]:
    """Every proposal ever made, oldest first."""
    return list(session.scalars(select(Question).where(Question.topic == TOPIC).order_by(Question.id)))


def of(question: Question) -> Proposal:
    return Proposal.model_validate(question.about)


def put(session: Session, home: Home, proposal: Proposal) -> Question:
    options = (
        Option(name=APPROVE, trade_off=effect(proposal)),
        Option(name=REJECT, trade_off="It is not proposed again."),
    )
    step = Step(what="follow a proposal", options=options, destroys=_CHANGED.get(proposal.action, "your backlog"))
    sprints = ", ".join(dict.fromkeys(citation.sprint for citation in proposal.citations))
    return questions.put(
        session,
        workshop="software",
        topic=TOPIC,
        place=Path(proposal.citations[0].repository) if proposal.owner else None,
        key=f"{proposal.owner} {proposal.action} {proposal.change}",
        text=f"A retrospective found this in the journals of {sprints}: {proposal.text}",
        why=asking.weigh(step, home.settings.ask).reason,
        options=options,
        about=proposal.model_dump(mode="json"),
    )


def effect(proposal: Proposal) -> str:
    first = proposal.citations[0]
    whose = reading.name_of(first.repository, first.project) if proposal.owner else "every project"
    details = f" Its details: {' '.join(proposal.details.split())}" * bool(proposal.details)
    return {
        "task": f'Add the task "{proposal.change}" to the backlog of {whose}.{details}',
        "hint": f'Keep the hint "{proposal.change}" for {whose}.',
        "bob": f'Add "{proposal.change}" to the system backlog.{details} {system.MAY_BE_PUSHED}',
        "postpone": f"Move {proposal.change} to a last milestone of {whose}, so that other work runs first.",
    }[proposal.action]


def facts(question: Question) -> dict[str, Any]:
    proposal = of(question)
    status = {APPROVE: "approved", REJECT: "rejected"}.get(question.answer or "", "withdrawn")
    return {
        "id": question.name,
        **proposal.model_dump(mode="json", include={"text", "action", "citations"}),
        "effect": effect(proposal),
        "source": "counted" if proposal.pattern else "model",
        "status": status if question.closed else "open",
    }


def heed(home: Home, question: Question) -> str:
    if question.answer != APPROVE:
        return "Nothing is changed, and it will not be proposed again."
    proposal = of(question)
    with home.store.write() as session:
        if proposal.action == "hint":
            number, project = proposal.owner or (None, None)
            hints.store(session, hints.read(proposal.change), number, project, why=f"You approved {question.name}.")
            return f'I will follow the hint "{proposal.change}" for {hints.scope(number, project)}.'
        if proposal.owner is None:
            return system.add(session, proposal.change, proposal.details, f"retrospective {question.name}")
        return (_add if proposal.action == "task" else _postpone)(session, proposal, *proposal.owner)


def _add(session: Session, proposal: Proposal, number: int, project: str) -> str:
    title = backlog.folded(proposal.change)
    for task in backlog.unfinished(session, number, project):
        if backlog.folded(task.title) == title:
            return f"{task.id} is in the backlog already: {task.title}"
    cited = "\n".join(f"- Sprint {citation.sprint}: {citation.quote}" for citation in proposal.citations)
    details = f"{proposal.details}\n\nFrom the journals:\n{cited}".strip()
    task = backlog.add(session, number, proposal.change, details=details, milestone=MILESTONE, project=project)
    return f"Added {task.id} to the project {project}: {task.title}"


def _postpone(session: Session, proposal: Proposal, number: int, project: str) -> str:
    task = next((task for task in backlog.unfinished(session, number, project) if task.id == proposal.change), None)
    if task is None:
        return f"{proposal.change} has been finished, moved or removed since, so nothing is changed."
    was, task.milestone = task.milestone, POSTPONED
    editing.move(backlog.kept(session, number, project), [task], [], behind=True)
    moved = f"Moved {task.id} from '{was}'" if was not in ("", POSTPONED) else f"Moved {task.id}"
    return f"{moved} to the last milestone, '{POSTPONED}'. Work on it together with `bob pair {task.id}`."
