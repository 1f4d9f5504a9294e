"""A sprint in words: for the user, for a pull request, and for its journal. Pure."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from bobcrew.runtime.numerals import counted, some
from bobcrew.workshops.software.backlog import DONE, OPEN
from bobcrew.workshops.software.delivery import Delivered, Summary, plain
from bobcrew.workshops.software.gates import Verdict
from bobcrew.workshops.software.plan import Sprint
from bobcrew.workshops.software.sprint.lead import Entry
from bobcrew.workshops.software.sprint.standing import Standing

REPORTED_OUTPUT_LINES = 8
LAST_WORDS_CHARACTERS = 500
LISTED = 10
JOURNAL_FOLLOWS = "The journal:"
_REVIEWERS = {"team": "team review", "checkpoint": "you to check"}


@dataclass(frozen=True, kw_only=True)
class Ending:
    sprint: Sprint
    standing: Standing
    verdict: Verdict | None
    """Of the last checks, on the whole sprint, if it came to them."""
    delivered: Delivered | None
    changed: Sequence[str]
    refined: Sequence[str]
    cost: str
    skills: Sequence[str] = ()
    """What became of the skills that it added or changed."""
    pace: str = ""
    """Its parallelism, conflicts and retries, in words."""
    away: bool = False
    """Whether it ended in a worker's clone."""
    awaited: Sequence[str] = ()
    """The tasks that wait for approval, if nothing else is amiss."""

    @property
    def ok(self) -> bool:
        return len(self.standing.done) == len(self.standing.tasks) and not self.standing.halted


def flaky(standing: Standing, verdict: Verdict | None) -> list[str]:
    seen = [test for outcome in standing.outcomes.values() for test in outcome.flaky]
    return sorted({*seen, *(verdict.flaky if verdict else ())})


def headline(ending: Ending) -> str:
    pulls = ending.delivered.pull_requests if ending.delivered else ()
    red = len(ending.verdict.still_failing) if ending.verdict else 0
    still = f"{counted(red, 'test')} that failed before still fail{'s' * (red == 1)}." * bool(red)
    return " ".join(filter(None, (_tally(ending), still, ending.standing.halted, *(pull.url for pull in pulls))))


def report(ending: Ending, news: Sequence[str] = ()) -> str:
    standing, site = ending.standing, ending.sprint.site
    lines = [_tally(ending)]
    for task in standing.tasks:
        outcome = standing.outcome_of(task)
        lines.append(f"- {task.id} {outcome.status}: {task.title}" + (f". {outcome.reason}" if outcome.reason else ""))
        lines += [f"    {line[:200]}" for line in outcome.output.splitlines()[-REPORTED_OUTPUT_LINES:]]
        if outcome.saved:
            lines.append(f"  Its unfinished work is kept at {outcome.saved}")
    if standing.halted and not any(row["reason"] == standing.halted for row in standing.rows()):
        lines.append(standing.halted)
    if standing.done and standing.head == standing.base:
        lines.append(f"{standing.target} has gained the same changes meanwhile, so there is nothing to merge.")
    elif standing.done:
        lines += [*evidence(ending.sprint, standing, ending.verdict), f"Changed: {some(ending.changed, LISTED)}"]
        pulls = ending.delivered.pull_requests if ending.delivered else ()
        take = "" if pulls else f" To take it: git merge {standing.branch}"
        where = f", which `bob status` brings into {site.root}" if ending.away else f" in {site.root}"
        lines.append(f"The work is on the branch {standing.branch}{where}.{take}")
        lines += _delivery(ending)
    if len(standing.done) < len(standing.tasks):
        lines.append("The unfinished tasks stay in the backlog.")
    lines += [f"Skills: {line}" for line in ending.skills]
    lines += [*(f"Backlog: {line}" for line in ending.refined), *news]
    return "\n".join([*lines, f"Cost: {ending.cost}", JOURNAL_FOLLOWS])


def summary(sprint: Sprint, standing: Standing, verdict: Verdict | None, cost: str) -> Summary:
    rows = standing.rows()
    tasks = [
        f"- [x] {plain(row['title'])}"
        if row["status"] == DONE
        else f"- [ ] {plain(row['title'])} ({row['status']}: {plain(row['reason'])})"
        for row in rows
    ]
    found = [f"- {plain(line)}" for line in evidence(sprint, standing, verdict, most=200)]
    body = "\n".join([_count(standing), "", *tasks, "", "### Checks", "", *found, "", f"Cost: {plain(cost)}"])
    return Summary(title=sprint.goal, body=body, milestone_tasks=len(rows))


def journal(
    ending: Ending, job: str, began: float, record: Sequence[Entry], learned: Sequence[str], said: Sequence[str]
) -> str:
    standing = ending.standing
    tried = []
    for task in standing.tasks:
        tried.append(f"- {task.id} {standing.outcome_of(task).status}: {task.title}")
        entries = [entry for entry in record if entry.task == task.id]
        tried += [f"  - {entry.text}" for entry in entries]
        last_words = [" ".join(entry.said.split())[-LAST_WORDS_CHARACTERS:] for entry in entries if entry.said][-1:]
        tried += [f"  - In the agent's own words, unchecked: {words}" for words in last_words]
    failed = [f"- {row['id']}: {row['reason']}" for row in standing.rows() if row["status"] not in (DONE, OPEN)]
    day = time.strftime("%Y-%m-%d", time.localtime(began))
    sections = {
        "Tried": tried,
        "Failed": failed or ["Nothing."],
        "Learned": [f"- {line}" for line in learned] or ["No model drew lessons from this sprint."],
        "What the user said, for this sprint only": [f"- {text}" for text in said],
        "Checks": evidence(ending.sprint, standing, ending.verdict) if standing.done else [],
        "Delivery": _delivery(ending),
        "Backlog": [f"- {line}" for line in ending.refined],
        "Pace": [ending.pace] * bool(ending.pace),
        "Cost": [ending.cost],
    }
    how = "Pairing session. " * ending.sprint.pairing
    top = f"# Sprint {job}: {ending.sprint.goal}\n\n{day}. {how}{headline(ending)}"
    return (
        "\n\n".join([top, *(f"## {name}\n\n" + "\n".join(lines) for name, lines in sections.items() if lines)]) + "\n"
    )


def abandoned(job: str, title: str, report: str, record: Sequence[Entry], cost: str) -> str:
    """The journal of a sprint that was restarted or discarded."""
    tried = "\n".join(f"- {entry.task}: {entry.text}" for entry in record) or "No attempt was judged."
    return f"# Sprint {job}: {title}\n\n{report}\n\n## Tried\n\n{tried}\n\n## Cost\n\n{cost}\n"


def _count(standing: Standing) -> str:
    return f"{len(standing.done)} of {counted(len(standing.tasks), 'task')} done."


def _tally(ending: Ending) -> str:
    rest = f" The rest waits for approval of {some(ending.awaited, LISTED)}." * bool(ending.awaited)
    return _count(ending.standing) + rest


def evidence(sprint: Sprint, standing: Standing, verdict: Verdict | None, most: int = LISTED) -> list[str]:
    if not sprint.site.config.checks:
        lines = ["Not verified: this repository has no checks, so I know only that files changed."]
    elif verdict is None:
        lines = ["Not verified as a whole: each task passed its quick checks, but the last checks did not run."]
    elif verdict.failure:
        lines = [f"The last checks, on the whole sprint, failed: {verdict.failure}"]
    elif open_concerns := [concern for concern in verdict.concerns if concern not in standing.allowed]:
        lines = [f"The last checks objected, and that was not approved: {some(open_concerns, most)}"]
    elif ran := [f"`{command}`" for command in verdict.ran if command not in standing.ignored]:
        how = "showed no new failure" if verdict.still_failing else "passed"
        tests = f" ({counted(verdict.tests_passed, 'passing test')})" * bool(verdict.tests_passed)
        lines = [f"Verified: {', '.join(ran)} {how} on a clean copy of the result{tests}."]
    else:
        lines = ["Not verified: no check applied to this change."]
    if verdict and verdict.still_failing:
        lines.append(f"Failing before the sprint, and still: {some(verdict.still_failing, most)}")
    if unsteady := flaky(standing, verdict):
        lines.append(f"Flaky (failed, then passed): {some(unsteady, most)}")
    lines += [f"Approved by the user: {concern}" for concern in sorted(standing.allowed)[:most]]
    return [*lines, *(verdict.unverified if verdict and sprint.site.config.checks else ())]


def _delivery(ending: Ending) -> list[str]:
    delivered = ending.delivered
    if delivered is None:
        begun = ending.standing.sealed and ending.sprint.site.remote
        return ["Its delivery had begun, so the remote may have the branch, and a pull request."] if begun else []
    pulls = [
        f"{pull.kind.capitalize()} pull request, for {_REVIEWERS[pull.review]}: {pull.url}"
        for pull in delivered.pull_requests
    ]
    pushed = [f"Pushed {delivered.branch} to {ending.sprint.site.remote}."] * delivered.pushed
    return [*pushed, *pulls, *delivered.notes]
