"""Judges a check's run on a commit by its run on the parent."""

from bobcrew.workshops.software.gates.changes import Patterns
from bobcrew.workshops.software.gates.runner_files import Edits, Round
from bobcrew.workshops.software.gates.runs import Run, containers, file_of
from bobcrew.workshops.software.gates.verdict import OUTPUT_CHARACTERS, Verdict, listed


def compare(before: Run, after: Run, *, ignored: bool = False) -> Verdict:
    """With `ignored`, the user has accepted that the command fails for a reason that no test accounts for."""
    waived = ignored and before.opaque
    known = _among(after.failing, before.failing) - before.having("passed")
    failure = _failure(before, after, after.failing - known, waived)
    return Verdict(
        failure=failure,
        output=after.output if failure else "",
        concerns=() if failure else unseen(before, after),
        flaky=tuple(sorted(after.flaky)),
        still_failing=tuple(sorted(known)),
        unverified=() if failure else _unverified(after, waived),
        tests_passed=len(after.having("passed")),
    )


def _failure(before: Run, after: Run, new: set[str], waived: bool) -> str | None:
    if new:
        opening = after.failure if after.code != 0 else f"`{after.command}` has failing tests."
        return f"{opening} Newly failing: {listed(new)}."
    if after.code != 0 and not waived:
        as_before = after.code == before.code and after.signs <= before.signs
        if after.opaque or before.opaque or not as_before:
            return after.failure
    if before.tests and not after.tests:
        why = f" ({after.unreadable[0]})" if after.unreadable else ""
        return f"`{after.command}` reported its tests before this change, and now reports none{why}."
    return None


def unseen(before: Run, after: Run) -> tuple[str, ...]:
    expected = before.having("passed") | before.failing
    skipped = _among(after.having("skipped"), before.failing) | after.having("skipped") & expected
    loaded = {container for test in after.tests for container in containers(test)} & before.failing
    missing = expected - after.tests.keys() - loaded
    return (
        *(f"The test {test} is skipped, or marked as expected to fail." for test in sorted(skipped)),
        *(f"The test {test} no longer runs." for test in sorted(missing)),
    )


def _unverified(after: Run, waived: bool) -> tuple[str, ...]:
    notes = [f"A report of `{after.command}` was passed over: {why}." for why in after.unreadable]
    if after.code != 0 and waived:
        notes.append(f"`{after.command}` failed before this change and still fails. That is ignored in this sprint.")
    elif after.code != 0:
        notes.append(
            f"`{after.command}` still fails on tests that failed before, so Bob could compare only the tests that it "
            "reports, and not what it would run after them."
        )
    elif not after.tests:
        notes.append(f"`{after.command}` reports no single tests, so Bob saw only its exit code.")
    return tuple(notes)


def without_unsteady(before: Run, again: Run) -> Run:
    """`before` less the tests that the same tree does not run every time, such as those named after the clock."""
    if again.opaque or not again.tests:
        return before
    steady = {
        test: outcome
        for test, outcome in before.tests.items()
        if outcome == "skipped" or again.tests.get(test, "skipped") != "skipped"
    }
    return before.model_copy(update={"tests": steady})


def is_protected(test: str, protected: Patterns) -> bool:
    return file_of(test) in protected or f"{file_of(test)}/" in protected


def compare_restored(
    before: Run,
    after: Run,
    restored: Run,
    *,
    its: Round,
    edits: Edits,
    protected: Patterns,
    ignored: bool = False,
) -> Verdict:
    """`restored` ran the commit's code with the parent's versions of some files. A new test need not pass there."""
    kind, put_back = its.kind, [earlier.path for earlier in its.put_back]
    claimed = before.having("passed") | _among(after.having("passed"), before.failing)
    lost = claimed - restored.having("passed")
    guarded = {test for test in lost if is_protected(test, protected) and file_of(test) not in edits.changed}
    if edits.hooked.isdisjoint(put_back):
        lost -= _edited(lost, before, restored, edits)
    earlier = f"the earlier {'version' if len(put_back) == 1 else 'versions'} of {listed(put_back)}"
    output = f"{restored.output}\n\nThat is the output of `{after.command}` with {earlier}."[-OUTPUT_CHARACTERS:]
    if kind == "runner" and (broken := _among(guarded, restored.failing)):
        return Verdict(failure=f"Protected tests fail with {earlier}: {listed(broken)}.", output=output)
    lost = (guarded if kind == "support" else lost) & after.having("passed")
    concerns = [f"The test {test} passes only with the changes to the files that run it." for test in sorted(lost)]
    if kind != "support":
        hidden = sorted(_hidden(before, after, restored))
        concerns += [
            f"The test {test} fails, and the changes to the files that run it leave it out." for test in hidden
        ]
    if kind != "support" and restored.opaque and not (ignored and after.opaque):
        concerns = [f"`{after.command}` passes only with the changes to the scripts or settings that run it."]
    if concerns:
        return Verdict(concerns=tuple(concerns), output=output)
    unsure = f"`{after.command}` also passes with {earlier}, but Bob cannot tell whether it still checks as much."
    may_check_less = not edits.scripts.isdisjoint(put_back) or (not after.tests and after.code == 0)
    return Verdict(unverified=(unsure,) if may_check_less else (), flaky=tuple(sorted(restored.flaky)))


def _edited(tests: set[str], before: Run, restored: Run, edits: Edits) -> set[str]:
    """Whoever rewrites a test needs no runner to make it pass, and often has a good reason to edit both.

    Lines that were only added explain a new test, or a file that does not load, but not an old test that fails.
    """
    failing = restored.failing & before.tests.keys()
    return {test for test in tests if file_of(test) in (edits.rewritten if test in failing else edits.changed)}


def _hidden(before: Run, after: Run, restored: Run) -> set[str]:
    """New tests that fail with the parent's files, and that the commit's own keep from running."""
    ran = after.having("passed") | after.failing
    # Without a new fixture, a test also lacks the parameters that the fixture gives it.
    seen = ran | {test.partition("[")[0] for test in ran} | {whole for test in ran for whole in containers(test)}
    new = restored.failing - before.tests.keys() - seen
    return new - _among(new, after.failing)


def _among(tests: set[str], named: set[str]) -> set[str]:
    """The `tests` that are `named`, or lie in a folder, file or class that is named in place of its tests."""
    wholes = named - {container for test in named for container in containers(test)}
    return {test for test in tests if test in named or not wholes.isdisjoint(containers(test))}
