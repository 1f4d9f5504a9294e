"""Whether `bob next` starts the next milestone at once, or asks first."""

from collections.abc import Sequence
from pathlib import Path

from sqlalchemy.orm import Session

from bobcrew.runtime import asking, questions, reasons
from bobcrew.runtime.asking import Option
from bobcrew.runtime.home import Home
from bobcrew.runtime.questions import Question
from bobcrew.workshops.software import backlog, estimates, projects
from bobcrew.workshops.software.backlog import Task
from bobcrew.workshops.software.learning import adapting
from bobcrew.workshops.software.sprint import approvals, history, holding

TOPIC, SPRINT, PAIR = "milestone", "sprint", "pair"
_MOVED_ON = "The backlog has moved on."


def upcoming(session: Session, root: Path, number: int, project: str | None) -> list[Task]:
    """Of the first active project that can go on. Where none can, those for which a sprint will say why not."""
    first = projects.select(session, number, project, root).name
    active = [one.name for one in projects.listed(session, number, root) if one.status == projects.ACTIVE]
    held = [one.task for one in approvals.waiting(session, number) if one.status == approvals.WAITING]
    free = (holding.next_free(session, number, name, held) for name in ([first] if project else active))
    return next(filter(None, free), None) or backlog.first_milestone(session, number, first)


def weigh(home: Home, root: Path, number: int, tasks: Sequence[Task], *, can_pair: bool) -> Question | None:
    """The question to put, or its answer if it has one already. None if the sprint simply starts."""
    project = tasks[0].project
    with home.store.read() as session:
        # An answer holds for these tasks, until another sprint has run.
        ids, last = " ".join(task.id for task in tasks), _last_sprint(session, number)
        earlier = questions.answered(session, root, TOPIC)
    key = f"{ids} after {last}"
    if given := next((asked for asked in earlier if asked.key == key), None):
        return given
    failed, mode = [task for task in tasks if task.status == backlog.FAILED], adapting.advise(home, root, project).mode
    options = _options(tasks, failed, mode.reason if can_pair and mode.value == PAIR else "")
    dollars = estimates.dollars(home, number, project, len(tasks))
    step = asking.Step(what=f"Run {ids} as a sprint", options=options, dollars=dollars)
    ruling = asking.weigh(step, home.settings.ask)
    with home.store.write() as session:
        for asked in questions.waiting(session, root, topic=TOPIC):
            if asked.key != key or not ruling.ask:
                questions.close(session, asked, _MOVED_ON)
        if not ruling.ask:
            reasons.record(session, reasons.Kind.ACTED, step.what, ruling.reason, place=root)
            return None
        # A script that says --yes to everything must not pay for the same failure without end.
        retried = bool(failed) and any(asked.about["failed"] == [task.id for task in failed] for asked in earlier)
        return questions.put(
            session,
            workshop="software",
            topic=TOPIC,
            place=root,
            key=key,
            text="\n".join(["The next milestone:", *map(_line, tasks), f"{ruling.reason} How shall it be done?"]),
            why=ruling.reason,
            options=options,
            default=None if retried else SPRINT,
            about={"task": (failed or tasks)[0].id, "failed": [task.id for task in failed]},
        )


def withdraw_overtaken(session: Session, root: Path, number: int) -> None:
    """The user may have run the tasks with `bob sprint run`, or removed them."""
    for asked in questions.waiting(session, root, topic=TOPIC):
        ids, _, last = asked.key.partition(" after ")
        left = {task.id for task in backlog.unfinished(session, number)}
        if last != _last_sprint(session, number) or not left.issuperset(ids.split()):
            questions.close(session, asked, _MOVED_ON)


def heed(home: Home, question: Question) -> str:
    what = f"pairs on {question.about['task']}" if question.answer == PAIR else "starts the sprint"
    return f"`bob next` in {question.place} {what}."


def _last_sprint(session: Session, number: int) -> str:
    return "".join(job.id for job in history.latest(session, number, 1))


def _options(tasks: Sequence[Task], failed: Sequence[Task], for_pairing: str) -> list[Option]:
    alone = "agents try again, told what went wrong" if failed else "agents work without you"
    sprint = Option(name=SPRINT, trade_off=f"{alone}; it takes none of your time, and costs their runs")
    if not (failed or for_pairing):
        return [sprint]
    why = "Recommended, as it failed before." if failed else for_pairing
    together = f"you work on {(failed or tasks)[0].id} with an agent, which takes your time. {why}"
    return [sprint, Option(name=PAIR, trade_off=together)]


def _line(task: Task) -> str:
    return f"- {task.id}: {task.title}" + f" (failed: {task.reason})" * (task.status == backlog.FAILED)
