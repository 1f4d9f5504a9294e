"""A plan as code has accepted it: what the user is shown, and what their yes applies. Pure."""

import json
import re
import textwrap

from pydantic import BaseModel

from bobcrew.runtime.numerals import counted
from bobcrew.workshops.software import intents

SHOWN_DETAILS_CHARACTERS = 300


class Task(BaseModel, frozen=True):
    title: str
    details: str
    after: tuple[int, ...]
    """Earlier tasks of the whole plan, counting from 1."""
    milestone: str
    agent: str


class Draft(BaseModel, frozen=True):
    project: str = ""
    title: str
    problem: str = ""
    approach: str = ""
    outcomes: tuple[str, ...] = ()
    tasks: tuple[Task, ...]
    checks: tuple[str, ...] = ()
    """To write into the configuration."""
    setup: str | None = None
    from_scratch: bool = False
    writes_intent: bool = False
    unborn: str | None = None
    """The branch that has no commit yet."""
    notes: tuple[str, ...] = ()


def document(draft: Draft, words: str) -> str:
    """The intent document. Agents get the user's own words through it."""
    quoted = textwrap.indent(_prose(words), "> ", lambda _: True)
    sections = {
        intents.PROBLEM: "\n\n".join(filter(None, (_prose(draft.problem), words and f"As it was asked:\n\n{quoted}"))),
        intents.APPROACH: _prose(draft.approach),
        intents.OUTCOMES: "\n".join(f"- {_prose(outcome)}" for outcome in draft.outcomes),
    }
    return intents.revised(intents.template(_prose(draft.title)), {k: v for k, v in sections.items() if v})


def as_proposed(draft: Draft) -> str:
    """In the shape and the numbering of a model's answer, for one that is to revise it."""
    milestones = []
    for name, own in _milestones(draft).items():
        within = {number: place for place, number in enumerate(own, start=1)}
        tasks = [
            {"title": task.title, "details": task.details, "after": [within[n] for n in task.after if n in own]}
            for task in own.values()
        ]
        milestones.append({"name": name, "tasks": tasks})
    rest = draft.model_dump(include={"title", "problem", "approach", "outcomes", "checks", "setup"})
    return json.dumps(rest | {"milestones": milestones}, ensure_ascii=False)


def shown(draft: Draft, checks: tuple[str, ...] = ()) -> str:
    """`checks` are those that the repository has."""
    lines = [f"The plan for {draft.project}:"]
    if draft.writes_intent:
        intent = {"Problem": draft.problem, "Approach": draft.approach, "Outcomes": "; ".join(draft.outcomes)}
        lines += [f"{name}: {' '.join(text.split())}" for name, text in intent.items() if text]
    for place, (milestone, own) in enumerate(_milestones(draft).items(), start=1):
        lines += ["", f"Milestone {place}: {milestone}"]
        for number, task in own.items():
            after = ", ".join(str(earlier) for earlier in task.after if earlier in own)
            lines.append(f"  {number}. {task.title} ({task.agent.partition(':')[0]}{after and f', after {after}'})")
            if details := textwrap.shorten(task.details, SHOWN_DETAILS_CHARACTERS, placeholder=" ..."):
                lines.append(f"     {details}")
    return "\n".join([*lines, "", *_checks(draft, checks), *draft.notes, _effects(draft)])


def _milestones(draft: Draft) -> dict[str, dict[int, Task]]:
    grouped: dict[str, dict[int, Task]] = {}
    for number, task in enumerate(draft.tasks, start=1):
        grouped.setdefault(task.milestone, {})[number] = task
    return grouped


def _checks(draft: Draft, configured: tuple[str, ...]) -> list[str]:
    if draft.checks:
        commands = (*filter(None, [draft.setup]), *draft.checks)
        return ["To check each task, I will run this in your shell:", *(f"  {command}" for command in commands)]
    if configured:
        return [f"Each task is checked with: {'; '.join(configured)}"]
    if draft.from_scratch:
        return [
            "There are no checks yet. I run and store those that I detect in the work; until then none is verified."
        ]
    return ["There are no checks, so I can verify only that files changed (add one: bob init --check COMMAND)."]


def _effects(draft: Draft) -> str:
    steps = [
        *[f"write {(intents.FOLDER / draft.project).as_posix()}.md"] * draft.writes_intent,
        *["put the checks in .bob/config.toml"] * bool(draft.checks),
        *[f"start {draft.unborn} with an empty commit"] * bool(draft.unborn),
        f"add {counted(len(draft.tasks), 'task')} to the backlog",
    ]
    listed = " and ".join(filter(None, (", ".join(steps[:-1]), steps[-1])))
    return f"If you approve, I {listed}. Choose, or say what to change:"


def _prose(text: str) -> str:
    """Text that opens no heading, fence or comment, which would swallow the sections after it."""
    return re.sub(r"(?m)^(\s*)(?=#|```|~~~|={2,}\s*$|-{3,}\s*$)", r"\1\\", text).replace("<!--", "&lt;!--")
