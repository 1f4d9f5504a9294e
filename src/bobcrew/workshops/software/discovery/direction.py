"""The question that follows discovery: pay debt, or add a feature."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sqlalchemy.orm import Session

from bobcrew.runtime import asking, questions, reasons
from bobcrew.runtime.asking import Option
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import Home
from bobcrew.runtime.numerals import counted
from bobcrew.runtime.questions import Question
from bobcrew.workshops.software import backlog, repository
from bobcrew.workshops.software.discovery import documents
from bobcrew.workshops.software.discovery.findings import Debt
from bobcrew.workshops.software.founding import wishes
from bobcrew.workshops.software.learning import adapting
from bobcrew.workshops.software.plan import MAX_TASKS
from bobcrew.workshops.software.repository import Repository

TOPIC, DEBT, FEATURE = "direction", "debt", "feature"
MILESTONE = "Technical debt"
TEXT = "What comes first: pay technical debt, or add a feature? You can also describe the feature."

_POLITELY = r"(?:let'?s |please |i(?: want| would like|'d like) to )?"
_SPELLINGS = {
    DEBT: r"(?:(?:pay|fix|reduce|tackle) (?:off |down |back )?)?(?:the |some )?(?:tech(?:nical)?[ -])?debts?",
    FEATURE: r"(?:(?:add|build) )?(?:a )?(?:new )?features?",
}


def options(items: Sequence[Debt]) -> list[Option]:
    severe = [item for item in items if item.severity == "high"]
    if items:
        debt = f"makes later changes safer, and gives users nothing new. It starts with: {items[0].title}"
        left = counted(len(severe), "high-severity item") if severe else counted(len(items), "lesser item")
        feature = f"gives users something new sooner, and builds on {left} of debt"
    else:
        debt, feature = (
            "none was found, so this adds no task",
            "gives users something new, with no known debt in its way",
        )
    return [Option(name=DEBT, trade_off=debt), Option(name=FEATURE, trade_off=feature)]


def best(items: Sequence[Debt]) -> str:
    """For a user who is not to be asked."""
    return DEBT if any(item.severity == "high" for item in items) else FEATURE


def about(job: str, project: str, commit: str, items: Sequence[Debt]) -> dict[str, Any]:
    """All that acting on the answer needs, as that may come days later."""
    origin = f"From {documents.DEBT}. The line numbers are those of commit {commit[:10]}."
    tasks = [
        {"title": item.title[: backlog.MAX_TITLE_CHARACTERS], "details": f"{documents.details(item)}\n\n{origin}"}
        for item in items[:MAX_TASKS]
    ]
    return {"job": job, "project": project, "tasks": tasks, "found": len(items)}


def weigh(home: Home, offered: Sequence[Option]) -> asking.Ruling:
    return asking.weigh(asking.Step(what="choose what comes first", options=offered), home.settings.ask)


def put(session: Session, root: Path, offered: Sequence[Option], found: Mapping[str, Any], why: str) -> Question:
    for earlier in questions.waiting(session, root, topic=TOPIC):
        questions.close(session, earlier, "A later discovery asks it again.")
    return questions.put(
        session,
        workshop="software",
        topic=TOPIC,
        place=root,
        key=found["job"],
        text=TEXT,
        why=why,
        options=offered,
        open_ended=True,
        about=found,
    )


def meant(answer: str) -> str | None:
    """The option that the words only spell out. None if they describe a feature."""
    said = " ".join(answer.casefold().strip(" .!").split()).removesuffix(" please").rstrip(",").removesuffix(" first")
    return next((name for name, spelling in _SPELLINGS.items() if re.fullmatch(_POLITELY + spelling, said)), None)


def heed(home: Home, question: Question) -> str:
    return follow(home, Path(str(question.place)), str(question.answer), question.about)


def follow(home: Home, root: Path, answer: str, found: Mapping[str, Any]) -> str:
    if not (root / ".git").exists():
        raise BadInput(f"The repository is no longer at {root}. Put it back, and answer again.")
    if meant(answer) == DEBT:
        return _pay(home, root, found)
    if meant(answer) == FEATURE:
        return "A feature comes first, so `bob next` asks what to build."
    with home.store.write() as session:
        wishes.leave(session, root, answer, None if found["project"] == backlog.DEFAULT else found["project"])
    return "That feature comes first. `bob next` plans it, after any merge that waits."


def _pay(home: Home, root: Path, found: Mapping[str, Any]) -> str:
    if not found["tasks"]:
        return "Discovery found no debt, so the backlog stays as it is. `bob next` asks what to build."
    size, source = adapting.advise(home, root, found["project"]).milestone_size, f"discovery {found['job']}"
    with home.store.write() as session:
        number = repository.register(session, Repository(root))
        added = [task for task in backlog.tasks(session, number) if task.source == source]
        if not added:
            for each in found["tasks"][: size.value]:
                added.append(backlog.add(session, number, **each, milestone=MILESTONE, project=found["project"]))
                added[-1].source = source
            what = f"The milestone '{MILESTONE}' takes {len(added)} of {counted(found['found'], 'debt item')}"
            reasons.record(session, reasons.Kind.ACTED, what, size.reason, place=root)
    left = found["found"] - len(added)
    return "\n".join(
        [
            f"Added the milestone '{MILESTONE}':",
            *(f"- {task.id}: {task.title}" for task in added),
            *[f"{size.reason} The other {left} can be found in {documents.DEBT}."] * (left > 0),
            "`bob next` runs it, after any merge that waits.",
        ]
    )
