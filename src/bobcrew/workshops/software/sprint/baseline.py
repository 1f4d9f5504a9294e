"""How the checks stand before any change, which decides whether new failures can be told from old ones."""

from bobcrew.runtime.asking import Option, Step
from bobcrew.runtime.jobs.context import Cancelled
from bobcrew.runtime.numerals import counted
from bobcrew.workshops.software.founding import beginnings
from bobcrew.workshops.software.gates import Baseline, Verdict
from bobcrew.workshops.software.plan import Site
from bobcrew.workshops.software.sprint.team import Team

_BASELINE = "baseline"
_ON_A_FAILING_BASE = Step(
    what="go on",
    options=(
        Option(name="continue", trade_off="right if the tasks are to mend the checks; otherwise they all fail"),
        Option(name="stop", trade_off="costs nothing, and you mend the checks first"),
        Option(name="ignore", trade_off="the work goes ahead, without what those checks would catch"),
    ),
    missing="how to tell new failures from those that are there already",
)


def check(team: Team) -> None:
    """Ask before paying for work on a repository whose checks fail in a way that hides new failures."""
    site, context = team.site, team.context
    # A website has to pass its check outright, however it stood before.
    if site.base is None or site.website or not site.config.checks or _is_bare(site, site.base):
        return

    def run(base: str = site.base) -> Baseline:
        context.explain("sprint.base")
        context.progress(f"Running the checks on {site.base_name}, before any change.")
        baseline = team.gates.baseline(base)
        if count := len(baseline.failing):
            context.progress(f"{counted(count, 'test')} already fail{'s' * (count == 1)}. Only new failures count.")
        return baseline

    # A set-up command that fails hides how the checks stand, until it is ignored.
    ignored = team.standing.ignored
    again = " without set-up" * (site.config.setup in ignored)
    opaque = {c: v for c, v in context.once(f"{_BASELINE}{again}", Baseline, run).opaque.items() if c not in ignored}
    if not opaque:
        return
    first: Verdict = next(iter(opaque.values()))
    question = (
        f"The checks fail on {site.base_name} before any change: {' '.join(str(v.failure) for v in opaque.values())}\n"
        f"{first.output[-600:]}\nI cannot tell new failures from these. If I continue, no task is kept until they "
        "pass. If I ignore them, they verify nothing in this sprint."
    )
    answer = context.decide(f"failing base{again}", question, _ON_A_FAILING_BASE)
    if answer == "stop":
        raise Cancelled(f"You stopped the sprint, as the checks fail on {site.base_name}.")
    if answer == "ignore":
        team.change(lambda standing: standing.but(ignored=(*ignored, *opaque)))
        check(team)


def set_up_was_broken(team: Team) -> bool:
    """If so the user has chosen to go on, and mending it may be the very task."""
    if _is_bare(team.site, team.standing.head):
        return True
    baseline = team.context.recall(_BASELINE, Baseline)
    return baseline is not None and team.site.config.setup in baseline.opaque


def _is_bare(site: Site, commit: str) -> bool:
    """Checks and set-up are bound to fail before the project's first task has brought what they run."""
    return site.founded and not beginnings.has_code(site.root, commit)
