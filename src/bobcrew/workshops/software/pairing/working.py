"""A paired task, from its worktree to a landed commit. Where a sprint would retry, the user decides."""

from contextlib import suppress
from dataclasses import dataclass

from bobcrew.runtime import reasons
from bobcrew.runtime.jobs import attendance
from bobcrew.runtime.numerals import some
from bobcrew.runtime.unicode import encodable
from bobcrew.workshops.software.backlog import FAILED, OPEN
from bobcrew.workshops.software.git import GitFailed, commit_of, git, query
from bobcrew.workshops.software.pairing import past, preview, setbacks
from bobcrew.workshops.software.pairing.sitting import Sitting, render, require_the_user
from bobcrew.workshops.software.sprint import baseline, instructions, judging, saving
from bobcrew.workshops.software.sprint.attempts import Line
from bobcrew.workshops.software.sprint.judging import Judgement, Start, rejected
from bobcrew.workshops.software.sprint.runs import Run
from bobcrew.workshops.software.sprint.standing import Outcome
from bobcrew.workshops.software.sprint.tasks import TaskRun
from bobcrew.workshops.software.sprint.worktree import Uncommittable, Worktree

UNCHANGED = "Nothing was changed, so nothing lands."
LISTED_FILES = 10
_KEPT = "-kept"
"""Ends the name of a ref that the task's next pairing starts from."""


@dataclass(frozen=True)
class PairedTask(TaskRun):
    def _attempt(self) -> None:
        team, task, standing = self.team, self.task, self.team.standing
        line = PairedLine(team=team, task=task, name=standing.name_of(task), agent=team.site.agent)
        if (set_up := line.begin()).failure and not baseline.set_up_was_broken(team):
            return self._give_up(Outcome(status=FAILED, reason=set_up.failure, output=set_up.output))
        if carried := standing.carried.get(task.id):
            line.move(carried)
        if self._land(line, 1):
            return None
        last = line.judged
        assert last is not None
        if line.choice is None:
            return self._give_up(Outcome(status=OPEN, reason=last.reason))
        if line.choice == setbacks.KEEP and last.held:
            return self._hold(last)
        failed = Outcome(status=FAILED, reason=last.reason, output=last.verdict.output)
        if line.choice == setbacks.KEEP and (ref := line.keep()):
            saving.save(team, task)
            reason = f"{last.reason} `bob pair {task.id}` goes on from this work."
            team.end(task, failed.model_copy(update={"reason": reason, "saved": ref}))
            return saving.clear(team, task)
        return self._give_up(failed)


@dataclass(kw_only=True)
class PairedLine(Line):
    choice: str | None = None
    """How the user ended it. None if there was no work to decide about."""

    def work(self, tries: int) -> str | None:
        while not (self.judged and self.judged.commit):
            if self.judged and self.judged.reason.startswith(UNCHANGED):
                return None
            if self.judged:
                key = f"{self.name} setback {self._runs} {self._moves}"
                if (choice := setbacks.choose(self.team.context, key, self.task.id, self.judged)) != setbacks.BACK:
                    self.choice = choice
                    return None
            super().work(self.failures + 1)
        return self.judged.commit

    def keep(self) -> str | None:
        """Returns the ref that holds the work as one commit, unless git cannot hold it."""
        ref = self.team.places.saved_ref(f"{self.task.id}{_KEPT}")
        with suppress(GitFailed):
            return self._save(self._stage(self._present()), ref)
        return None

    @property
    def _who(self) -> str:
        return f"pairing ({self.agent.partition(':')[0]})"

    def _create(self) -> Start:
        team = self.team
        if self.task.id in team.standing.carried or not (draft := self._draft()):
            return super()._create()
        worktree = team.worktree(self.name, team.standing.head)
        worktree.create()
        tree, conflicts = worktree.replay(draft)
        names = encodable(", ".join(conflicts[:LISTED_FILES]))
        left_out = names and f"Its changes to {names} conflict with newer work and are left out: `git show {draft}`."
        team.context.progress(f"{self.task.id}: going on from the work that you kept. {left_out}".strip())
        with team.context.write() as session:
            team.context.note(session, f"{self.name} draft", render("draft", left_out=left_out))
        start = self._set_up(worktree, tree)
        worktree.ready()
        return start

    def _draft(self) -> str | None:
        """The commit that the user last kept or that waits for approval, unless other work on the task has followed."""
        with self.team.context.home.store.read() as session:
            tries = past.tries_at(session, self.team.standing.repository, self.task.id)
        worked = [tried.outcome for tried in tries if tried.outcome.saved or tried.outcome.commit]
        if worked and (saved := worked[-1].saved) and (saved.endswith(_KEPT) or worked[-1].held):
            return commit_of(self.team.site.root, saved)
        return None

    def _run(self, tries: int) -> Run:
        context, judged = self.team.context, self.judged
        news = instructions.setback(judged.cause, judged.verdict, "") if judged else ""
        draft = context.recall(f"{self.name} draft", str) or ""
        run = Sitting(team=self.team, task=self.task, worktree=self._present(), draft=draft, news=news).hold()
        if judged and judged.verdict.failure == judging.REFUSED:
            terminal = attendance.borrow(context, "A hook refused the last commit, perhaps for its subject.")
            subject = terminal.ask(f"Commit subject [{self._subject or self.task.title}]: ", context.check)
            require_the_user(context)
            return run.model_copy(update={"said": f"Commit subject: {subject}"}) if subject else run
        return run

    def _judge(self, run: Run) -> Judgement:
        worktree = self._present()
        try:
            self._save_side_work(worktree)
            tree = self._stage(worktree)
            if not worktree.differences(worktree.base, tree):
                return rejected(f"{UNCHANGED} {run.trouble or ''}".strip(), "")
            return rejected(run.trouble, "") if run.trouble else self._submit(worktree, tree)
        except Uncommittable as error:
            return rejected(str(error), "")

    def _save_side_work(self, worktree: Worktree) -> None:
        """The stashes and other branches that the user has made would go with the worktree's clone."""
        team, folder = self.team, worktree.folder
        stashes = query(folder, "stash", "list", "--format=%H") or ""
        branches = query(folder, "for-each-ref", "--no-merged=HEAD", "--format=%(objectname)", "refs/heads") or ""
        for commit in (*stashes.split(), *branches.split()):
            if not commit_of(team.site.root, commit):
                worktree.hand_over(commit, ref := team.places.saved_ref(f"aside-{commit[:8]}"))
                team.context.progress(f"A stash or another branch does not land. It is kept at {ref}")

    def _stage(self, worktree: Worktree) -> str:
        """The work without the new files that the preview wrote. Any other new file is named, as it may be one."""
        team, tree = self.team, super()._stage(worktree)
        if not (written := preview.written(team.context, self.name)) and not team.site.config.preview:
            return tree
        listing = ("diff-tree", "-r", "--name-only", "-z", "--diff-filter=A", self._start.tree, tree)
        new = git(worktree.folder, *listing).split("\0")[:-1]
        if others := [name for name in new if name not in written]:
            team.context.progress(f"New files: {_some(others)}. If the preview wrote any, add it to .gitignore.")
        if not (previews := [name for name in new if name in written]):
            return tree
        ref = self._save(tree, team.places.saved_ref(f"with-preview-files-{self.name}"))
        what, why = f"Left out of the commit: {_some(previews)}.", f"The preview wrote that. A copy is in {ref}."
        team.context.progress(f"{what} {why}")
        team.lead.hear(f"{self.name} preview {self._runs}", self.task.id, f"{what} {why}")
        reasons.log(team.context.home, reasons.Kind.ACTED, what, why, place=team.site.root, job=team.context.job.id)
        return worktree.unstage(previews, self._start.tree)

    def _save(self, tree: str, ref: str) -> str:
        worktree = self.worktree
        commit = git(worktree.folder, "commit-tree", f"-p{worktree.base}", tree, stdin=self.task.title, committing=True)
        worktree.hand_over(commit, ref)
        return ref


def _some(names: list[str]) -> str:
    return encodable(some(names, LISTED_FILES))
