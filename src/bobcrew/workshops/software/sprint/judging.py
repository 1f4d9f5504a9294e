"""From what an agent left in its worktree to a commit and the gates' verdict on it."""

import re
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel

from bobcrew.runtime.unicode import encodable
from bobcrew.workshops.software.config import Config
from bobcrew.workshops.software.gates import OUTPUT_CHARACTERS, Verdict
from bobcrew.workshops.software.git import git
from bobcrew.workshops.software.plan import PlannedTask
from bobcrew.workshops.software.sprint import approvals, beginning, snags
from bobcrew.workshops.software.sprint.budget import Parked
from bobcrew.workshops.software.sprint.team import Team
from bobcrew.workshops.software.sprint.worktree import Worktree

RECORDED_FILES = 10
PLACE = "place "
"""Starts the key of the note that says how a worktree was last laid out."""
REFUSED = "git refused the commit."
_SUBJECT = re.compile(r"^[ `*>-]*Commit subject:[ `*]*([^\s`*\0][^\r\n\0]{0,200}?)[ `*\r]*$", re.I | re.MULTILINE)
_MUST_PASS = re.compile(r"^\W*Must pass:.*", re.IGNORECASE | re.MULTILINE)


class Start(BaseModel, frozen=True):
    verdict: Verdict = Verdict()
    """Of the set-up command."""
    tree: str
    """What the worktree held when the agent got it."""
    base: str | None = None
    dressed: str | None = None
    """The same after set-up, if that wrote files which nothing ignores. They are none of the agent's work."""


class Judgement(BaseModel, frozen=True):
    verdict: Verdict
    commit: str | None = None
    """The commit, if it passed."""
    held: str | None = None
    """The commit, if all that it lacks is the user's approval."""
    approved: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    """The first of those that the commit changes."""
    cause: Literal["retry", "conflict", "combined"] = "retry"
    """Why the agent is needed again. Only `retry` is its own doing."""
    start: Start | None = None
    """Where the work now stands, if it was moved to a later head."""
    detected: Config | None = None
    """With the checks that the commit brought to a sprint that had none."""

    @property
    def reason(self) -> str:
        return " ".join(filter(None, (self.verdict.failure, *self.verdict.concerns[:5])))


def stage(worktree: Worktree, start: Start) -> str:
    """Stage the agent's work, without what only the set-up command wrote. Returns the tree."""
    tree = worktree.stage(start.tree)
    if start.dressed is None:
        return tree
    touched = worktree.differences(start.dressed, tree)
    untouched = [path for path in worktree.differences(start.tree, start.dressed) if path not in touched]
    return worktree.unstage(untouched, start.tree)


def submit(team: Team, task: PlannedTask, worktree: Worktree, start: Start, tree: str, message: str) -> Judgement:
    """Commit the staged `tree`, and put the commit, as the hooks left it, through the gates."""
    committed = worktree.commit(message, team.context.watch)
    # Formatting hooks mend the files and then refuse, to be run a second time.
    if committed.code != 0 and stage(worktree, start) != tree:
        committed = worktree.commit(message, team.context.watch)
    if committed.code != 0:
        if not snags.can_deliver(team, push=False):
            raise Parked
        return rejected(REFUSED, committed.tail(OUTPUT_CHARACTERS))
    commit, *parents = git(worktree.folder, "rev-list", "--parents", "--max-count=1", "HEAD").split()
    if parents != [worktree.base]:
        return rejected("A git hook made commits of its own, and a task lands as one commit.", "")
    team.context.check()
    worktree.hand_over(commit, team.places.saved_ref(worktree.name))
    if team.stay.roams:
        team.stay.keep(team.places.saved_ref(worktree.name), commit)
    files = tuple(map(encodable, worktree.differences(worktree.base, commit)[:RECORDED_FILES]))
    if team.sprint.discovery:
        # No agent could mend it, so only the last checks judge it, and those leave it on a local branch.
        return Judgement(verdict=Verdict(), commit=commit, files=files)
    team.context.explain("pairing.gates" if team.sprint.pairing else "sprint.gates")
    if team.site.config.checks:
        team.context.progress(f"{task.id}: running the checks.")
    return _gate(team, task, worktree.base, commit).model_copy(update={"files": files})


def offered_subject(said: str) -> str | None:
    """What an agent proposes for its commit's subject, where a hook will not take the task's title."""
    return next(reversed(_SUBJECT.findall(said)), None)


def promised(task: PlannedTask, tests: Sequence[str]) -> list[str]:
    """Those of `tests` that the task names in its title, or on a line of its details that starts `Must pass:`."""
    words = "\n".join([task.title, *_MUST_PASS.findall(task.details)])
    return [test for test in tests if re.search(rf"(?<![\w/]){re.escape(test)}(?![\w\[/]|::)", words)]


def rejected(failure: str, output: str) -> Judgement:
    return Judgement(verdict=Verdict(failure=encodable(failure), output=encodable(output)))


def _gate(team: Team, task: PlannedTask, parent: str, commit: str) -> Judgement:
    standing, (verdict, detected) = team.standing, beginning.judge(team, parent, commit)
    if task.id in standing.repairs and verdict.passed:
        # What only the user can allow in the whole sprint is put to them after its last checks.
        verdict = team.gates.judge(standing.base, commit, full=True).model_copy(update={"concerns": ()})
    if not verdict.failure and (unmet := promised(task, verdict.still_failing)):
        verdict = Verdict(failure=f"The task is to make {', '.join(unmet)} pass, which still fails.")
    approved: tuple[str, ...] = ()
    if verdict.concerns:
        with team.context.home.store.read() as session:
            approval = approvals.granted(session, standing.repository, task.id)
        if approval and approval.diff == approvals.fingerprint(team.site.root, commit):
            approved = tuple(approval.concerns)
            verdict = verdict.model_copy(update={"concerns": tuple(c for c in verdict.concerns if c not in approved)})
    if verdict.passed:
        return Judgement(verdict=verdict, commit=commit, approved=approved, detected=detected)
    return Judgement(verdict=verdict, held=None if verdict.failure else commit)
