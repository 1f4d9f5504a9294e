"""The order of a judgement: the diff, each check on both sides, then the checks with the parent's runner files."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache as memoized
from functools import cached_property, partial
from pathlib import Path

from bobcrew.workshops.software.config import Check
from bobcrew.workshops.software.gates import cache, changes, comparison, copies, protection
from bobcrew.workshops.software.gates.changes import Patterns
from bobcrew.workshops.software.gates.copies import Copy, Ground
from bobcrew.workshops.software.gates.runner_files import Round, RunnerFiles
from bobcrew.workshops.software.gates.runs import Run, file_of, settled
from bobcrew.workshops.software.gates.verdict import Baseline, Verdict
from bobcrew.workshops.software.state import is_code


@dataclass(frozen=True, kw_only=True)
class Gates(Ground):
    """Holds no state, so threads may share one."""

    def baseline(self, commit: str) -> Baseline:
        """How every check, quick and full, stands on `commit`. What failed earlier is run again."""
        checks = self._chosen(full=True)
        if not checks:
            return Baseline()
        failing, opaque, trial = set[str](), dict[str, Verdict](), _Trial(self)
        with Copy(ground=self, commit=commit, tree=changes.trees(self.root, commit)[0], checks=checks) as copy:
            for check in checks:
                run = trial.standing(copy, check, believe_failures=False)
                failing |= run.failing
                if run.opaque:
                    opaque[run.command] = Verdict(failure=run.failure, output=run.output, ran=(run.command,))
                if run.command != check.run:
                    break
        return Baseline(failing=tuple(sorted(failing)), opaque=opaque)

    def judge(self, parent: str, commit: str, *, full: bool = False) -> Verdict:
        """Whether `commit` may follow `parent`. It stops at the first failure, but not at a concern."""
        diff = changes.between(self.root, parent, commit)
        read, listing = partial(changes.contents, self.root), memoized(partial(changes.listing, self.root, parent))
        verdict = Verdict(concerns=protection.concerns(diff, self.config, read, listing))
        changed = {change.path for change in diff}
        if not self.config.checks:
            return verdict.joined(Verdict(unverified=("No checks are configured, so Bob ran nothing.",)))
        runner_files, trial = RunnerFiles(diff, read, listing), _Trial(self)
        verdict = verdict.joined(Verdict(concerns=runner_files.forgeries()))
        checks = [check for check in self._chosen(full=full) if _applies(check, changed, runner_files)]
        if not checks:
            return verdict
        old_tree, new_tree = changes.trees(self.root, parent, commit)
        if self.founded and not any(map(is_code, listing())):
            with Copy(ground=self, commit=commit, tree=new_tree, checks=checks) as new:
                return trial.outright(new, checks, verdict)
        runs: dict[Check, tuple[Run, Run]] = {}
        with (
            Copy(ground=self, commit=parent, tree=old_tree, checks=checks) as old,
            Copy(ground=self, commit=commit, tree=new_tree, checks=checks) as new,
        ):
            for check in checks:
                found, runs[check] = trial.compared(old, new, check)
                verdict = verdict.joined(found).joined(Verdict(ran=(check.run,)))
                if verdict.failure:
                    return verdict
        return verdict.joined(trial.restored(new, runs, runner_files))

    def set_up(self, folder: Path, environment: Mapping[str, str]) -> Verdict:
        """Give an agent's worktree the listed files, and run the set-up command there."""
        failed = copies.run_set_up(self, folder, environment)
        if failed is None:
            return Verdict()
        if failed.command in self.ignored:
            return Verdict(unverified=(f"{failed.failure} That is ignored in this sprint.",))
        return Verdict(failure=failed.failure, output=failed.output)

    def _chosen(self, *, full: bool) -> list[Check]:
        checks = dict.fromkeys(self.config.all_checks)
        return [check for check in checks if full or check.stage == "quick"]


def _applies(check: Check, changed: set[str], runner_files: RunnerFiles) -> bool:
    scope = Patterns(check.paths)
    return not check.paths or any(path in scope for path in changed) or bool(runner_files.rounds(check.run, None, ()))


@dataclass(frozen=True)
class _Trial:
    """Decides when a check is run, run again, or taken from the cache."""

    ground: Ground

    def standing(self, copy: Copy, check: Check, *, believe_failures: bool = True, recent: bool = False) -> Run:
        """How the check stands on a commit that others are compared with."""
        store, key = self.ground.home.store, self._key(copy, check)
        if (known := cache.recall(store, key, recent=recent)) and (known.green or believe_failures):
            return known
        run = copy.run(check, lenient=False)
        if not run.green and run.code is not None:
            run = settled(run, copy.run_afresh(check, lenient=True))
        # A missing program or a timeout is for the user to mend, and the next run must notice that they have.
        if run.opaque and not (run.command == check.run and check.run in self.ground.ignored):
            cache.forget(store, key)
        else:
            cache.keep(store, key, run)
        return run

    def compared(self, old: Copy, new: Copy, check: Check) -> tuple[Verdict, tuple[Run, Run]]:
        before, ignored = self.standing(old, check), check.run in self.ground.ignored

        def judged(after: Run) -> Verdict:
            # A failed set-up is no run of the check, whatever was said about the check.
            return comparison.compare(before, after, ignored=ignored and after.command == check.run)

        verdict, after = self._tried(new, check, judged, lenient=bool(before.failing))
        if verdict.failure and not before.opaque:
            # The parent may have come to fail as well, through a new tool or the date.
            earlier, before = before, self.standing(old, check, recent=True)
            if (earlier.failing, earlier.code) != (before.failing, before.code):
                verdict, after = self._tried(new, check, judged, lenient=bool(before.failing))
        if verdict.concerns:
            again = self._key(old, check, "again")
            second = cache.recall(self.ground.home.store, again, recent=True)
            if second is None:
                second = old.run_afresh(check, lenient=bool(before.failing))
                cache.keep(self.ground.home.store, again, second)
            before = comparison.without_unsteady(before, second)
            verdict = verdict.model_copy(update={"concerns": comparison.unseen(before, after)})
        return verdict, (before, after)

    def outright(self, new: Copy, checks: Sequence[Check], verdict: Verdict) -> Verdict:
        for check in checks:
            judged = partial(comparison.compare, Run(command=check.run, code=1))
            verdict = verdict.joined(self._tried(new, check, judged, lenient=False)[0]).joined(
                Verdict(ran=(check.run,))
            )
            if verdict.failure:
                break
        return verdict

    def restored(self, new: Copy, runs: Mapping[Check, tuple[Run, Run]], runner_files: RunnerFiles) -> Verdict:
        protected, rounds = Patterns(self.ground.config.protected), dict[Round, list[Check]]()
        test_files = {file_of(test) for pair in runs.values() for run in pair for test in run.tests}
        for check, (before, _) in runs.items():
            if before.opaque and runner_files.founds(check.run):
                continue
            guards = any(comparison.is_protected(test, protected) for test in before.tests)
            for its in runner_files.rounds(check.run, protected if guards else None, test_files):
                rounds.setdefault(its, []).append(check)
        verdict = Verdict()
        for its, checks in rounds.items():
            with replace(new, put_back=its.put_back) as copy:
                for check in checks:
                    judged = partial(
                        comparison.compare_restored,
                        *runs[check],
                        its=its,
                        edits=runner_files.edits(check.run, test_files),
                        protected=protected,
                        ignored=check.run in self.ground.ignored,
                    )
                    verdict = verdict.joined(self._tried(copy, check, judged, lenient=True)[0])
                    if verdict.failure:
                        return verdict
        return verdict

    def _tried(
        self, copy: Copy, check: Check, judged: Callable[[Run], Verdict], *, lenient: bool
    ) -> tuple[Verdict, Run]:
        """Nobody is blamed on the word of the cache, nor for a failure that was seen only once."""
        store, key = self.ground.home.store, self._key(copy, check)
        if (run := cache.recall(store, key)) and (verdict := judged(run)).passed:
            return verdict, run
        run = copy.run(check, lenient=lenient)
        if not (verdict := judged(run)).passed and (verdict.failure or not run.green):
            run = settled(run, copy.run_afresh(check, lenient=lenient))
            verdict = judged(run)
        if not verdict.failure and (verdict.passed or not run.opaque):
            cache.keep(store, key, run)
        return verdict, run

    @cached_property
    def _circumstances(self) -> str:
        return copies.circumstances(self.ground)

    def _key(self, copy: Copy, check: Check, *more: str) -> str:
        parts = (self._circumstances, copy.tree, check.run, tuple(copy.put_back), more)
        return hashlib.sha256(ascii(parts).encode()).hexdigest()
