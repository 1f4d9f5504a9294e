"""Adds a checklist's tasks to the backlog. It raises on any fault, so the caller's transaction stores all or none."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy.orm import Session

from bobcrew.runtime.errors import BadInput
from bobcrew.workshops.software import backlog
from bobcrew.workshops.software.backlog import Task, folded
from bobcrew.workshops.software.checklist import Item


@dataclass(frozen=True)
class Imported:
    added: list[Task]
    present: list[Task]
    """Those that the backlog had already. They are left as they are."""


def add_all(session: Session, repository: int, items: Sequence[Item], project: str) -> Imported:
    earlier = backlog.kept(session, repository)
    sources = _sources(items)
    present = _recognised(items, sources, [task for task in earlier if task.project == project])
    new = enumerate((item for item in items if item.line not in present), backlog.next_number(session, repository))
    added = {item.line: _add(session, repository, item, project, sources[item.line], number) for number, item in new}
    rows, parts = present | added, defaultdict[int | None, list[str]](list)
    for item in items:
        parts[item.parent].append(rows[item.line].id)
    names = _Names(items, rows, earlier)
    for item in items:
        if task := added.get(item.line):
            needed = [name for written in dict.fromkeys(item.after) for name in names.resolve(written, item, task)]
            task.after = list(dict.fromkeys([*needed, *parts[item.line]]))
    backlog.refuse_cycles(session, repository)
    return Imported(list(added.values()), list(present.values()))


def _add(session: Session, repository: int, item: Item, project: str, source: str, number: int) -> Task:
    try:
        task = backlog.add(
            session,
            repository,
            item.title,
            details=item.details,
            milestone=item.milestone,
            project=project,
            number=number,
        )
    except BadInput as error:
        raise BadInput(f"Line {item.line}: {error}") from error
    task.source, task.status = source, backlog.DONE if item.done else backlog.OPEN
    return task


def _sources(items: Sequence[Item]) -> dict[int, str]:
    """What tells each item from the others, wherever in the file it moves."""
    titles, seen, sources = {item.line: folded(item.title) for item in items}, Counter[tuple[str, ...]](), {}
    for item in items:
        key = (folded(item.milestone), titles[item.parent] if item.parent else "", titles[item.line])
        seen[key] += 1
        sources[item.line] = json.dumps([*key, seen[key]])
    return sources


def _recognised(items: Sequence[Item], sources: Mapping[int, str], tasks: Sequence[Task]) -> dict[int, Task]:
    """By where a task came from, which outlasts an edit, or else by its milestone and title."""
    by_source = {task.source: task for task in tasks}
    found = {item.line: by_source[sources[item.line]] for item in items if sources[item.line] in by_source}
    taken, by_title = set(found.values()), defaultdict[tuple[str, str], list[Task]](list)
    for task in tasks:
        if task not in taken:
            by_title[folded(task.milestone), folded(task.title)].append(task)
    for item in items:
        if item.line not in found and (same := by_title[folded(item.milestone), folded(item.title)]):
            found[item.line] = same.pop(0)
    return found


class _Names:
    def __init__(self, items: Sequence[Item], rows: Mapping[int, Task], earlier: Sequence[Task]) -> None:
        self.ids = {task.id for task in earlier}
        self.in_file, self.in_backlog = defaultdict[str, list[Task]](list), defaultdict[str, list[Task]](list)
        for item in items:
            self.in_file[folded(item.title)].append(rows[item.line])
        for task in earlier:
            self.in_backlog[folded(task.title)].append(task)

    def resolve(self, written: str, item: Item, task: Task) -> list[str]:
        """A title may have commas or semicolons of its own, so the text is split only if it is no title."""
        for name in (folded(written), folded(written.strip().strip("\"'`“”."))):
            if found := self._one(name, item, task):
                return [found]
        if separator := next((mark for mark in ";," if mark in written), None):
            parts = dict.fromkeys(filter(None, map(str.strip, written.split(separator))))
            return [found for part in parts for found in self.resolve(part, item, task)]
        advice = (
            "An id names a task that is in the backlog already; name one of this file by its title."
            if re.fullmatch(r"t\d+", folded(written))
            else "Give a task's whole title, or an id from `bob backlog list`."
        )
        raise BadInput(f"Line {item.line} comes after '{written.strip()}', and there is no such task. {advice}")

    def _one(self, name: str, item: Item, task: Task) -> str | None:
        if name in self.ids:
            return name
        same = self.in_file[name] or self.in_backlog[name]
        same = [other for other in same if other is not task] or same
        same = [other for other in same if other.project == task.project] or same
        same = [other for other in same if other.milestone == task.milestone] or same
        if len(same) > 1:
            raise BadInput(
                f"Line {item.line} comes after '{same[0].title}', and {len(same)} tasks have that title. Rename one."
            )
        return same[0].id if same else None
