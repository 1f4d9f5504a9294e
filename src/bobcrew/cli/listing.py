"""How `bob backlog` shows tasks."""

import textwrap
from collections.abc import Mapping, Sequence

from bobcrew.cli import output
from bobcrew.workshops.software import ordering
from bobcrew.workshops.software.backlog import DONE, Task
from bobcrew.workshops.software.pairing.recommending import Recommendation
from bobcrew.workshops.software.projects import ACTIVE, DEFAULT, Project

_FIELDS = ("id", "title", "details", "status", "reason", "after", "milestone", "branch", "commit", "project", "agent")
_REASON_CHARACTERS = 200


def fields(task: Task) -> dict[str, object]:
    return {name: getattr(task, name) for name in _FIELDS}


def recommended(advice: Recommendation | None) -> dict[str, object]:
    return {"recommended": advice and advice.mode, "recommended_reason": advice and advice.reason}


def overview(tasks: Sequence[Task], projects: Sequence[Project], advice: Mapping[str, Recommendation]) -> str:
    if not tasks:
        return "The backlog is empty."
    cells = [(task.id, task.status, task.title + _waits(task)) for task in tasks]
    rows = dict(zip(tasks, output.table(("", "", ""), cells).split("\n")[1:], strict=True))
    blocks = []
    for project in projects:
        own = [task for task in tasks if task.project == project.name]
        if own and (project.status != ACTIVE or any(task.project != DEFAULT for task in tasks)):
            blocks.append(f"Project {project.name} ({project.status})")
        for milestone in sorted(ordering.milestones(own), key=_turn):
            done = sum(task.status == DONE for task in milestone)
            lines = [f"{milestone[0].milestone or 'No milestone'}: {done} of {len(milestone)} done"]
            for task in milestone:
                lines.append(f"  {rows[task]}")
                if task.reason:
                    lines.append(f"      {' '.join(task.reason.split())[:_REASON_CHARACTERS]}")
                if task.id in advice and advice[task.id].mode == "pair":
                    lines.append(f"      Recommended: {_way(task, advice[task.id])}")
            blocks.append("\n".join(lines))
    if plain := [task for task in tasks if task.id in advice and advice[task.id].mode == "sprint"]:
        which = "each other open task" if len(plain) < len(advice) else "each open task"
        blocks.append(f"Recommended for {which}: {_way(plain[0], advice[plain[0].id])}")
    return "\n\n".join(blocks)


def card(task: Task, others: Sequence[Task], advice: Recommendation | None = None) -> str:
    facts = {
        "Status": task.status,
        "Reason": task.reason,
        "Project": task.project,
        "Milestone": task.milestone,
        "Agent": task.agent,
        "After": ", ".join(f"{other.id} ({other.status})" for other in others if other.id in task.after),
        "Needed by": ", ".join(other.id for other in others if task.id in other.after),
        "Branch": task.branch,
        "Commit": task.commit,
        "Recommended": advice and _way(task, advice),
    }
    lines = [f"{task.id}: {task.title}", *(f"{name}: {fact}" for name, fact in facts.items() if fact)]
    return "\n".join([*lines, "", textwrap.indent(task.details, "  ")]).rstrip()


def replaced(previous: Mapping[str, object]) -> str:
    """What an edit overwrote and the user could not easily tell again."""
    names = [name for name in ("title", "details", "branch", "commit", "agent") if previous.get(name)]
    return "\n" * bool(names) + "".join(f"\nIts {name} before: {previous[name]}" for name in names)


def idle(project: Project) -> str:
    if project.status == ACTIVE:
        return ""
    return f"\nThe project is {project.status}, and gets no sprint until `bob intent resume {project.name}`."


def _way(task: Task, advice: Recommendation) -> str:
    return f"{f'pairing, with `bob pair {task.id}`' if advice.mode == 'pair' else 'a sprint'}. {advice.reason}"


def _waits(task: Task) -> str:
    return f" (after {', '.join(task.after)})" if task.after else ""


def _turn(milestone: Sequence[Task]) -> tuple[bool, int]:
    """Finished milestones first, and then the order in which sprints look at them."""
    waiting = [task for task in milestone if task.status != DONE]
    return bool(waiting), (waiting or milestone)[0].position
