"""What to plan next, from the user's words, their intent documents and the backlog. It asks no model."""

import hashlib
import logging
from collections.abc import Sequence
from pathlib import Path

from sqlalchemy.orm import Session

from bobcrew.runtime import questions, reasons
from bobcrew.runtime.asking import Option, Step, Thresholds, weigh
from bobcrew.runtime.home import Home
from bobcrew.runtime.questions import Question
from bobcrew.workshops.software import backlog, projects, repository
from bobcrew.workshops.software.founding import wishes
from bobcrew.workshops.software.founding.wishes import Wish
from bobcrew.workshops.software.projects import Project
from bobcrew.workshops.software.repository import Repository

COMPLETE, MORE = "complete", "more"
_OPTIONS = (
    Option(name=COMPLETE, trade_off="It gets no more sprints, until `bob intent resume`."),
    Option(name=MORE, trade_off="I plan what its intent still asks for, which costs a call to the model."),
)

log = logging.getLogger(__name__)


def choose(session: Session, root: Path, words: str | None, project: str | None, ask: Thresholds) -> Wish | Question:
    """A wish that is open, or was approved and has work left. Otherwise the question that could bring one."""
    number = repository.register(session, Repository(root))
    active = [each for each in projects.listed(session, number, root) if each.status == projects.ACTIVE]
    if project is not None:
        active = [projects.select(session, number, project, root)]
        projects.refuse_unless_active(active[0])
        project = active[0].name
    waiting = iter(wishes.waiting(session, root, project))
    wish = _said(session, root, number, words, project) if words else None
    wish = wish or next(waiting, None) or _unplanned(session, root, number, active, named=project is not None)
    if wish is None:
        return _finished(session, root, number, active, ask) or _what_to_build(session, root, project, ask)
    if not wishes.plan_of(session, wish):
        wish.project = wish.project or project
    _withdraw(session, root, (wishes.WISH, wishes.FINISHED), "There is something to build now.")
    return wish


def heed(home: Home, question: Question) -> str:
    root, project, answer = Path(str(question.place)), question.about.get("project"), str(question.answer)
    option = question.option_for(answer)
    with home.store.write() as session:
        if option == COMPLETE:
            return _complete(session, root, str(project))
        wishes.leave(session, root, "" if option == MORE else answer, project)
    return "`bob next` plans that, and shows you the plan before anything is built."


def withdraw_overtaken(session: Session, root: Path, tasks: Sequence[backlog.Task]) -> None:
    """What to build, or whether a project is complete, is no question once tasks have been added for it."""
    for asked in questions.waiting(session, root):
        added = any(task.created > asked.asked and asked.key in ("", task.project) for task in tasks)
        if added and asked.topic in (wishes.WISH, wishes.FINISHED) and not asked.is_pending:
            questions.close(session, asked, "There is something to build now.")


def _said(session: Session, root: Path, number: int, words: str, project: str | None) -> Wish | None:
    """The same words are not planned twice. None if all that they became is done."""
    tasks = {task.id: task for task in backlog.kept(session, number)}
    for wish in reversed(wishes.of(session, number)):
        made = [tasks[name] for name in wish.tasks if name in tasks]
        if made and backlog.folded(wish.words) == backlog.folded(words) and project in (None, wish.project):
            why = f"Those words became {', '.join(task.id for task in made)}."
            log.info("%s I do not plan them again.", why)
            reasons.record(session, reasons.Kind.ACTED, f"Did not plan again: {words}", why, place=root)
            return wish if any(task.status != backlog.DONE for task in made) else None
    wish = wishes.leave(session, root, words, project)
    others = (other for other in wishes.waiting(session, root) if other is not wish)
    wishes.drop(session, root, others, "You have asked for something else since.")
    return wish


def _unplanned(session: Session, root: Path, number: int, active: list[Project], *, named: bool) -> Wish | None:
    """An intent whose plan was cancelled waits until it is edited, or its project is named."""
    planned = {task.project for task in backlog.tasks(session, number)}
    refused = {(wish.project, wish.intent) for wish in wishes.of(session, number)}
    for project in active:
        if project.name not in planned and (text := projects.intent_text(root, project)):
            digest = hashlib.sha256(text.encode()).hexdigest()
            if named or (project.name, digest) not in refused:
                wish = wishes.leave(session, root, "", project.name)
                wish.intent, why = digest, "It has an intent document and no tasks."
                reasons.record(session, reasons.Kind.ACTED, f"Plan the project {project.name}", why, place=root)
                return wish
    return None


def _finished(session: Session, root: Path, number: int, active: list[Project], ask: Thresholds) -> Question | None:
    for project in active:
        tasks = backlog.kept(session, number, project.name)
        if not tasks or any(task.status != backlog.DONE for task in tasks) or not projects.intent_text(root, project):
            continue
        ruling = weigh(Step(what=f"complete {project.name}", options=_OPTIONS), ask)
        if not ruling.ask:
            _complete(session, root, project.name, ruling.reason)
            continue
        return questions.put(
            session,
            workshop="software",
            topic=wishes.FINISHED,
            place=root,
            key=project.name,
            text=f"Every milestone of {project.name} is done. Choose, or say what it needs next:",
            why=ruling.reason,
            options=_OPTIONS,
            open_ended=True,
            default=COMPLETE,
            about={"project": project.name},
        )
    return None


def _what_to_build(session: Session, root: Path, project: str | None, ask: Thresholds) -> Question:
    return questions.put(
        session,
        workshop="software",
        topic=wishes.WISH,
        place=root,
        key=project or "",
        text=f"What do you want built {f'for {project}' if project else f'in {root.name}'}? A sentence or two will do.",
        why=weigh(Step(what="plan", missing="what to build"), ask).reason,
        open_ended=True,
        about={"project": project},
    )


def _complete(session: Session, root: Path, name: str, why: str = "You chose it.") -> str:
    number = repository.register(session, Repository(root))
    if backlog.unfinished(session, number, name):
        return f"The project {name} has gained tasks since I asked, so it stays active. `bob next` runs them."
    listed = projects.listed(session, number, root)
    for project in listed:
        project.status = projects.COMPLETED if project.name == name else project.status
    projects.arrange(session, listed)
    reasons.record(session, reasons.Kind.ACTED, f"Completed the project {name}", why, place=root)
    return f"The project {name} is completed. `bob intent resume {name}` opens it again."


def _withdraw(session: Session, root: Path, topics: tuple[str, ...], why: str) -> None:
    for question in questions.waiting(session, root):
        if question.topic in topics:
            questions.close(session, question, why)
