"""From what a model proposed to a plan that can be run. Pure."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count

from bobcrew.workshops.software import backlog, ordering
from bobcrew.workshops.software.founding import commands, proposal
from bobcrew.workshops.software.founding.draft import Draft, Task

MAX_MILESTONES = 8
MAX_TASKS = 60
MAX_CHECKS = 3
MAX_OUTCOMES = 20
LINE_CHARACTERS = 200
TEXT_CHARACTERS = 4000


@dataclass(frozen=True, kw_only=True)
class Rules:
    size: int
    """The most tasks in a milestone."""
    agents: Sequence[str]
    """Those that may be assigned, the default first."""
    from_scratch: bool = False
    wants_checks: bool = False
    titles: Collection[str] = ()
    """Of the tasks that the project has."""
    milestones: Collection[str] = ()
    installed: Callable[[str], object] = bool


@dataclass
class Vetting:
    rules: Rules
    vetoes: list[tuple[str, str]] = field(default_factory=list)
    """What was thrown out, and why."""

    def draft(self, proposed: proposal.Proposal) -> Draft:
        checks = self._commands(proposed.checks if self.rules.wants_checks else ())
        setup = self._commands([proposed.setup] if checks and proposed.setup else ())
        return Draft(
            title=line(proposed.title),
            problem=text(proposed.problem),
            approach=text(proposed.approach),
            outcomes=tuple(filter(None, map(line, proposed.outcomes)))[:MAX_OUTCOMES],
            tasks=self._tasks(proposed.milestones),
            checks=checks,
            setup=setup[0] if setup else None,
            from_scratch=self.rules.from_scratch,
        )

    def _commands(self, proposed: Sequence[str]) -> tuple[str, ...]:
        kept: list[str] = []
        for command in filter(None, dict.fromkeys(command.strip() for command in proposed)):
            fault = commands.fault(command, self.rules.installed)
            if fault or len(kept) == MAX_CHECKS:
                self._veto(f"the command `{line(command)}`", fault or f"a plan has at most {MAX_CHECKS} checks")
            else:
                kept.append(command)
        return tuple(kept)

    def _tasks(self, milestones: Sequence[proposal.Milestone]) -> tuple[Task, ...]:
        """A milestone's tasks come after the last of the one before, so that it waits for that to be merged."""
        tasks, names, earlier = list[Task](), set(self.rules.milestones), list[int]()
        for name, part in self._parts(milestones):
            name = next(each for each in _numbered(name) if each not in names)
            names.add(name)
            numbers = {key: number for number, key in enumerate(part, start=len(tasks) + 1)}
            for task in part.values():
                after = [numbers[key] for key in task.after if key in numbers] or earlier
                if self.rules.from_scratch and tasks and not after:
                    after = [1]
                agent, details = self._agent(task), text(task.details)
                tasks.append(Task(title=task.title, details=details, after=tuple(after), milestone=name, agent=agent))
            needed = {number for task in tasks for number in task.after}
            earlier = [number for number in numbers.values() if number not in needed]
        return tuple(tasks)

    def _parts(self, milestones: Sequence[proposal.Milestone]) -> Iterator[tuple[str, dict[int, proposal.Task]]]:
        """Milestones of a size that is allowed, each with its tasks by the numbers that they were proposed under."""
        seen, room, size = set(map(backlog.folded, self.rules.titles)), MAX_TASKS, self.rules.size
        filled = [milestone for milestone in milestones if milestone.tasks]
        if len(filled) > MAX_MILESTONES or sum(len(milestone.tasks) for milestone in filled) > MAX_TASKS:
            self._veto("the end of the plan", f"a plan has at most {MAX_MILESTONES} milestones and {MAX_TASKS} tasks")
        for milestone in filled[:MAX_MILESTONES]:
            kept: dict[int, proposal.Task] = {}
            for number, task in enumerate(milestone.tasks[:room], start=1):
                title = line(task.title) or line(task.details)
                if title and backlog.folded(title) in seen:
                    self._veto(f"the task '{title}'", "the project has one of that title")
                elif title:
                    seen.add(backlog.folded(title))
                    kept[number] = task.model_copy(update={"title": title})
            ordered = list(self._in_order(kept, first_is_layout=self.rules.from_scratch and room == MAX_TASKS).items())
            room -= len(kept)
            if len(ordered) > size:
                self._veto(f"'{line(milestone.name)}' as one milestone", f"it is split into parts of {size} tasks")
            for start in range(0, len(ordered), size):
                yield line(milestone.name) or ordered[0][1].title, dict(ordered[start : start + size])

    def _in_order(self, tasks: dict[int, proposal.Task], *, first_is_layout: bool) -> dict[int, proposal.Task]:
        """Each after those that it needs, and otherwise as proposed. Of a cycle, a step that points forward goes."""
        after: dict[str, list[str]] = {str(number): [] for number in tasks}
        steps = [(number, needed) for number, task in tasks.items() for needed in dict.fromkeys(task.after)]
        for number, needed in sorted(steps, key=lambda step: step[1] > step[0]):
            trial = after | {str(number): [*after[str(number)], str(needed)]}
            what = f"that '{tasks[number].title}' comes after task {needed}"
            if needed not in tasks:
                self._veto(what, "its milestone has no such task")
            elif ordering.cycle(trial) or (first_is_layout and number == min(tasks)):
                self._veto(what, "that would make a cycle")
            else:
                after = trial
        ordered: dict[int, proposal.Task] = {}
        while len(ordered) < len(tasks):
            number = next(n for n in tasks if n not in ordered and all(int(each) in ordered for each in after[str(n)]))
            ordered[number] = tasks[number].model_copy(update={"after": [int(each) for each in after[str(number)]]})
        return ordered

    def _agent(self, task: proposal.Task) -> str:
        named, agents = line(task.agent or "").casefold(), self.rules.agents
        if named and named not in agents and named != agents[0].partition(":")[0]:
            allowed = ", ".join(agent.partition(":")[0] for agent in agents)
            self._veto(f"the agent '{named}'", f"the agents that a plan may assign here are: {allowed}")
        return named if named in agents else agents[0]

    def _veto(self, what: str, why: str) -> None:
        if (what, why) not in self.vetoes:
            self.vetoes.append((what, why))


def text(proposed: str) -> str:
    kept = (character for character in proposed[:TEXT_CHARACTERS] if character.isprintable() or character.isspace())
    return "\n".join("".join(kept).strip().splitlines())


def line(proposed: str) -> str:
    return " ".join(text(proposed).split())[:LINE_CHARACTERS].strip()


def _numbered(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name} ({number})" for number in count(2))
