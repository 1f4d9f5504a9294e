"""The patterns that code can count in a project's sprints, each as a proposal. Pure."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from statistics import median

from bobcrew.runtime.numerals import counted
from bobcrew.workshops.software.learning.outcome import Outcome
from bobcrew.workshops.software.learning.proposal import Action, Citation, Journal, Proposal

RECURRING = 2
"""Sprints, for something to be a pattern. A flaky test needs only one, in which it was seen both ways."""
OUTLIER_TIMES, OUTLIER_DOLLARS, OUTLIER_PEERS = 3, 1.0, 3
"""An outlier cost this many times the median of at least so many other priced sprints, and at least so much."""
MAX_CITATIONS = 5
QUOTE_CHARACTERS = 300
OF_A_KIND = 3
"""A project gets proposals for only this many files, checks, tests or tasks: the most frequent."""

_Seen = dict[str, list[Citation]]


def found(journals: Sequence[Journal], unfinished: Collection[tuple[int, str, str]]) -> list[Proposal]:
    """`journals` are newest first. `unfinished` holds the repository, project and id of each task still to do."""
    projects = defaultdict(list)
    for journal in journals:
        projects[journal.owner].append(journal)
    return [
        proposal
        for owner, own in projects.items()
        for proposals in (
            _conflicts(own),
            _checks(own),
            _flaky(own),
            _failures(own, {task for *whose, task in unfinished if tuple(whose) == owner}),
            _costs(own, journals),
        )
        for proposal in proposals
    ]


def _conflicts(own: Sequence[Journal]) -> Iterator[Proposal]:
    for file, cited in _seen(own, lambda sprint: sprint.conflicted_files, "conflicts with work", RECURRING).items():
        text = f"Tasks conflicted in {file} in {len(cited)} sprints, and each conflict costs another agent run."
        title = f"Restructure {file} so that separate tasks need not edit the same lines"
        details = "Split it by topic, or give each entry a file of its own. Keep its behaviour as it is."
        yield _proposal(own, f"conflicts {file}", cited, text, "task", title, details)


def _checks(own: Sequence[Journal]) -> Iterator[Proposal]:
    for check, cited in _seen(own, lambda sprint: sprint.first_failures, "Run 1 of", RECURRING).items():
        tasks = sum(journal.outcome.first_failures.count(check) for journal in own)
        text = f"`{check}` failed the first attempt of {tasks} tasks in {len(cited)} sprints."
        title = f"Write a skill in .ai/skills/ on passing `{check}`"
        details = "Say what the check demands, what agents get wrong, and how to run it before finishing."
        yield _proposal(own, f"check {check}", cited, text, "task", title, details)


def _flaky(own: Sequence[Journal]) -> Iterator[Proposal]:
    for test, cited in _seen(own, lambda sprint: sprint.flaky, "Flaky (", 1).items():
        text = f"{test} failed and then passed on the same commit, in {counted(len(cited), 'sprint')}."
        details = "Find what it depends on besides the code, such as time or order. Do not skip or weaken it."
        yield _proposal(own, f"flaky {test}", cited, text, "task", f"Make {test} give a steady result", details)


def _failures(own: Sequence[Journal], unfinished: Collection[str]) -> Iterator[Proposal]:
    lines = _seen(own, lambda sprint: (f"- {task} failed: " for task in sprint.failed), "", RECURRING)
    for start, cited in lines.items():
        if (task := start.split()[1]) in unfinished:
            text = (
                f"{task} failed in {len(cited)} sprints, and each new sprint pays for it again. It suits "
                f"`bob pair {task}`, or smaller tasks."
            )
            yield _proposal(own, f"failed {task}", cited, text, "postpone", task)


def _costs(own: Sequence[Journal], everyone: Sequence[Journal]) -> Iterator[Proposal]:
    for journal in own:
        cost = journal.outcome.cost_usd
        peers = [other.outcome.cost_usd for other in everyone if other is not journal and other.outcome.cost_usd]
        outlier = len(peers) >= OUTLIER_PEERS and cost >= max(OUTLIER_DOLLARS, OUTLIER_TIMES * median(peers))
        if outlier and (quote := _line(journal.text.rpartition("\n## Cost\n")[2], "$", "")):
            text = (
                f"Sprint {journal.outcome.sprint} cost ${cost:.2f}, and the median of {len(peers)} others is "
                f"${median(peers):.2f}. A smaller milestone shows what it costs sooner."
            )
            yield _proposal(own, "cost", [journal.cite(quote)], text, "hint", "smaller milestones")
            return


def _seen(own: Sequence[Journal], names: Callable[[Outcome], Iterable[str]], mark: str, fewest: int) -> _Seen:
    """For each name that enough sprints have, the lines of their journals that hold it and `mark`."""
    seen: _Seen = defaultdict(list)
    for journal in own:
        for name in dict.fromkeys(names(journal.outcome)):
            if quote := _line(journal.text, name, mark):
                seen[name].append(journal.cite(quote))
    often = sorted((name for name in seen if len(seen[name]) >= fewest), key=lambda name: -len(seen[name]))
    return {name: seen[name] for name in often[:OF_A_KIND]}


def _line(text: str, name: str, mark: str) -> str | None:
    line = next((line for line in text.splitlines() if name in line and mark in line), None)
    return line and line.strip().removeprefix("- ")[:QUOTE_CHARACTERS]


def _proposal(
    own: Sequence[Journal],
    pattern: str,
    cited: Sequence[Citation],
    text: str,
    action: Action,
    change: str,
    advice: str = "",
) -> Proposal:
    return Proposal(
        text=text,
        action=action,
        change=change[:QUOTE_CHARACTERS],
        details=f"{text} {advice}" * bool(advice),
        owner=own[0].owner,
        citations=tuple(cited[:MAX_CITATIONS]),
        pattern=pattern,
    )
