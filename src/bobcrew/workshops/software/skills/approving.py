"""Proposals as durable questions: asking, remembering a no, and applying a yes."""

import json
from collections.abc import Sequence
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from bobcrew.runtime import questions
from bobcrew.runtime.asking import Option, Step, weigh
from bobcrew.runtime.errors import Refused
from bobcrew.runtime.home import Home
from bobcrew.runtime.questions import Question
from bobcrew.workshops.software.skills import changing
from bobcrew.workshops.software.skills.proposals import Proposal

TOPIC, APPROVE, REJECT = "skill", "approve", "reject"


class Outdated(Refused):
    """The files are no longer as a proposal showed them."""


def put(session: Session, home: Home, root: Path, proposal: Proposal) -> Question:
    whose = "the bank" if proposal.kind == "addition" else "what the repository's agents are told"
    kept = "" if proposal.only_adds else " What it replaces is kept in Bob's backups."
    options = (
        Option(name=APPROVE, trade_off=f"Changes {whose}, as shown.{kept}"),
        Option(name=REJECT, trade_off="Changes nothing. It is not proposed again unless its content changes."),
    )
    return questions.put(
        session,
        workshop="software",
        topic=TOPIC,
        place=root,
        text=proposal.shown,
        why=weigh(Step(what=proposal.summary, options=options, destroys=whose), home.settings.ask).reason,
        options=options,
        key=proposal.key,
        default=APPROVE if proposal.only_adds and not proposal.warnings else None,
        about=json.loads(proposal.model_dump_json()),
    )


def proposal_of(question: Question) -> Proposal:
    return Proposal.model_validate_json(json.dumps(question.about))


def waiting(home: Home, root: Path | None) -> list[Question]:
    with home.store.read() as session:
        return questions.waiting(session, root, topic=TOPIC)


def rejected(home: Home, root: Path) -> set[str]:
    """The keys of what was refused here. There is one bank, so a no to an addition holds in every repository."""
    with home.store.read() as session:
        refused = select(Question.key, Question.place).where(Question.topic == TOPIC, Question.answer == REJECT)
        return {key for key, place in session.execute(refused) if place == str(root) or key.startswith("addition")}


def withdraw(home: Home, asked: Sequence[Question], why: str) -> None:
    with home.store.write() as session:
        for question in asked:
            questions.close(session, question, f"Withdrawn: {why}.")


def still_waiting(home: Home, root: Path) -> list[Question]:
    """After withdrawing those that can no longer be applied, or that the user has carried out by other means."""
    for question in waiting(home, root):
        edits = proposal_of(question).edits
        if not question.answer and changing.is_done(home, root, edits):
            withdraw(home, [question], "the change has been made")
        elif obstacle := changing.obstacle(home, root, edits):
            withdraw(home, [question], obstacle)
    return waiting(home, root)


def heed(home: Home, question: Question) -> str:
    proposal, root = proposal_of(question), Path(str(question.place))
    if question.answer != APPROVE:
        return f"Rejected: {proposal.summary}. It is not proposed again unless its content changes."
    try:
        applied = changing.apply(home, root, proposal.edits)
    except changing.Obstructed as error:
        withdraw(home, [question], error.obstacle)
        raise Outdated(
            f"{question.name} is withdrawn, and nothing was changed: {error.obstacle}. "
            "`bob skills reconcile` compares the skills as they are now."
        ) from error
    return f"Done: {proposal.summary}. {applied.advice}".strip()
