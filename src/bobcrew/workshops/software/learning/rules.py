"""Parallelism, milestone size and the mode to recommend, from the evidence alone. Pure."""

from collections.abc import Callable, Sequence

from bobcrew.runtime.numerals import counted
from bobcrew.workshops.software.config import MAX_PARALLEL, Config
from bobcrew.workshops.software.learning import caution
from bobcrew.workshops.software.learning.advice import Advice, Evidence, Setting, T
from bobcrew.workshops.software.learning.outcome import Outcome, retries_in_words
from bobcrew.workshops.software.learning.phrases import Subject, Wish
from bobcrew.workshops.software.plan import MAX_TASKS

USUAL_PARALLEL = Config().parallel
HALVED_ABOVE = 4
"""Above this many agents a step down halves them, as one fewer would hardly show."""
USUAL_SIZE = 6
SMALLER_SIZES, LARGER_SIZES = (4, 3, 2), (8, MAX_TASKS)
GROWTH_SPRINTS = 3
"""After this many smooth sprints of the usual size or more, milestones grow by a step."""
LARGE_LINES, HUGE_LINES = 50_000, 500_000
UNHAPPY = -2
"""The sum of recent feedback's sentiment at which the user counts as unhappy."""
MODE_SPRINTS, MODE_FAILING = 3, 2
"""Pairing is recommended when this many of so many latest sprints were failing."""
NAMED_SPRINTS = 4
_FIXED = "`adapt = false` in .bob/config.toml"


def advice(evidence: Evidence) -> Advice:
    return Advice(parallel(evidence), milestone_size(evidence), mode(evidence))


def parallel(evidence: Evidence) -> Setting[int]:
    value, causes = evidence.ceiling or USUAL_PARALLEL, list[str]()
    if evidence.adapt:
        rungs = [value]
        while rungs[-1] > 1:
            rungs.append(_fewer(rungs[-1]))
        large = None if evidence.ceiling else _large(evidence, HUGE_LINES)
        rungs = rungs[bool(large) :]
        learned = caution.learned(
            evidence.own, evidence.others, bad=lambda s: s.conflicting, good=lambda s: s.clean, most=len(rungs) - 1
        )
        value = rungs[learned.steps]
        causes += [f"{large}, and each agent needs a copy of it to check"] * bool(large)
        causes += _learned(learned, _conflicts, "without a conflict")
    value, causes = _hinted(evidence, Subject.PARALLEL, value, causes, _fewer(value), min(value + 1, MAX_PARALLEL))
    plain = "`parallel` in .bob/config.toml" if evidence.ceiling else "the default"
    return _setting(value, f"{value} at a time", causes, plain if evidence.adapt else _FIXED)


def milestone_size(evidence: Evidence) -> Setting[int]:
    value, causes = USUAL_SIZE, list[str]()
    if evidence.adapt:
        learned = caution.learned(
            evidence.own, evidence.others, bad=lambda s: s.strained, good=lambda s: s.smooth, most=len(SMALLER_SIZES)
        )
        causes += filter(None, (_large(evidence, LARGE_LINES), _unhappy(evidence)))
        steps, latest = min(learned.steps + len(causes), len(SMALLER_SIZES)), evidence.own[-GROWTH_SPRINTS:]
        causes += _learned(learned, _strain, "without such trouble")
        value = (USUAL_SIZE, *SMALLER_SIZES)[steps]
        if not steps and sum(sprint.smooth and sprint.tasks >= USUAL_SIZE for sprint in latest) == GROWTH_SPRINTS:
            value, causes = LARGER_SIZES[0], [f"{USUAL_SIZE} or more tasks went smoothly in each of {_named(latest)}"]
    less = next((size for size in (USUAL_SIZE, *SMALLER_SIZES) if size < value), 1)
    more = next(size for size in sorted((*SMALLER_SIZES, USUAL_SIZE, *LARGER_SIZES)) if size > value)
    value, causes = _hinted(evidence, Subject.SIZE, value, causes, less, more)
    words = f"Milestones of up to {counted(value, 'task')}"
    return _setting(value, words, causes, "the default" if evidence.adapt else _FIXED)


def mode(evidence: Evidence) -> Setting[str]:
    causes, latest = list[str](), evidence.own[-MODE_SPRINTS:]
    if said := evidence.hints.get(Subject.MODE):
        value, causes = str(said.hint.wish), [str(said)]
    else:
        failing, unhappy = [sprint for sprint in latest if sprint.failing], _unhappy(evidence)
        if evidence.adapt and len(failing) >= MODE_FAILING - bool(unhappy):
            failed, tasks = sum(len(sprint.failed) for sprint in latest), sum(sprint.tasks for sprint in latest)
            causes += filter(None, (f"{failed} of the last {tasks} tasks failed, in {_named(failing)}", unhappy))
        if evidence.adapt and evidence.codebase.lines >= LARGE_LINES and not evidence.codebase.test_files:
            causes.append(f"the codebase has {evidence.codebase.lines:,} lines and no test to catch an agent's mistake")
        value = "pair" if causes else "sprint"
    words = "Pairing (`bob pair`) is recommended" if value == "pair" else "Sprints are recommended"
    return _setting(value, words, causes, "the default" if evidence.adapt else _FIXED)


def _setting(value: T, words: str, causes: Sequence[str], plain: str) -> Setting[T]:
    return Setting(value, f"{words}: {'; '.join(causes) or plain}.", usual=not causes)


def _fewer(agents: int) -> int:
    return max(agents // 2, HALVED_ABOVE) if agents > HALVED_ABOVE else max(agents - 1, 1)


def _hinted(
    evidence: Evidence, subject: Subject, value: int, causes: list[str], less: int, more: int
) -> tuple[int, list[str]]:
    said = evidence.hints.get(subject)
    if said is None:
        return value, causes
    if said.hint.number is None:
        return less if said.hint.wish is Wish.LESS else more, [str(said), *causes]
    if said.hint.wish is Wish.AT_MOST and value < said.hint.number:
        return value, causes
    return said.hint.number, [str(said)]


def _large(evidence: Evidence, lines: int) -> str | None:
    if said := evidence.hints.get(Subject.CODEBASE):
        return str(said) if said.hint.wish is Wish.LARGE else None
    return f"the codebase has {evidence.codebase.lines:,} lines" if evidence.codebase.lines >= lines else None


def _unhappy(evidence: Evidence) -> str | None:
    count = f"{evidence.feedback.count(-1)} of your last {len(evidence.feedback)} pieces of feedback were complaints"
    return count if sum(evidence.feedback) <= UNHAPPY else None


def _learned(learned: caution.Caution, tell: Callable[[Sequence[Outcome]], str], well: str) -> list[str]:
    if not learned.steps:
        return []
    told = [tell(learned.since)] if learned.since else []
    told += [f"in other projects {tell(learned.elsewhere)}"] if learned.elsewhere else []
    return [*told, f"it goes up after {counted(learned.to_go, 'more sprint')} {well}"]


def _conflicts(sprints: Sequence[Outcome]) -> str:
    conflicts, tasks = sum(sprint.conflicts for sprint in sprints), sum(sprint.tasks for sprint in sprints)
    return f"{conflicts} of the last {tasks} tasks conflicted, in {_named([s for s in sprints if s.conflicts])}"


def _strain(sprints: Sequence[Outcome]) -> str:
    hard = [sprint for sprint in sprints if sprint.strained]
    failed, retries = sum(len(sprint.failed) for sprint in hard), sum(sprint.retries for sprint in hard)
    cost, budget = sum(sprint.cost_usd for sprint in hard), sum(sprint.budget for sprint in hard)
    signs = (
        failed and counted(failed, "failure"),
        retries and retries_in_words(retries),
        cost and f"a cost of ${cost:.2f} against a budget of ${budget:.2f}",
    )
    tasks = counted(sum(sprint.tasks for sprint in hard), "task")
    return f"{tasks} had {' and '.join(sign for sign in signs if sign)}, in {_named(hard)}"


def _named(sprints: Sequence[Outcome]) -> str:
    earlier = len(sprints) - NAMED_SPRINTS
    names = ", ".join(sprint.sprint for sprint in sprints[-NAMED_SPRINTS:])
    return f"sprint{'s' * (len(sprints) > 1)} {names}" + f" and {earlier} before" * (earlier > 0)
