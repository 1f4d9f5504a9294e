"""The debt that code can see. Pure."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from bobcrew.runtime.numerals import counted
from bobcrew.workshops.software.discovery import prose
from bobcrew.workshops.software.discovery.findings import Debt, Reference
from bobcrew.workshops.software.discovery.imports import TRACED, Import
from bobcrew.workshops.software.discovery.reading import Code, is_auxiliary
from bobcrew.workshops.software.gates import Baseline

LONG_LINES = 600
VERY_LONG_LINES = 2000
BUSY_COMMITS = 10
"""A file that this many of the recent commits changed is busy, and its debt is paid for more often."""
WORTH_TESTING_LINES = 20
FEW_UNTESTED = 0.1
"""Under this share, files that no test reaches are more likely loaded by name than left untested."""
ITEMS_OF_A_KIND = 5
REFERENCES = 12
QUOTED_CHARACTERS = 100

_MARKS = ("TODO", "FIXME", "HACK", "XXX")
_MARK = re.compile(rf"(?:^|\s)(?:#|//|/?\*|--|<!--|;)[^\"'`]{{0,120}}?\b({'|'.join(_MARKS)})\b")
_NOT_LOGIC = ("HTML", "CSS", "SQL", "Terraform")
_TEST_WORDS = re.compile(r"^test[_-]?|[._-]?(?:tests?|spec)$")


def failing_checks(baseline: Baseline, anchor: Reference, known: Mapping[str, object]) -> Iterator[Debt]:
    """`anchor` stands for the project as a whole."""
    if baseline.opaque:
        yield Debt(
            title="Make the checks pass",
            severity="high",
            problem=f"{prose.some(list(baseline.opaque))} failed on a clean copy of this commit, and named no failing "
            "test. Until that is mended, no change can be verified.",
            remedy="Run it in a fresh clone, and mend the cause.",
            references=(anchor,),
        )
    if baseline.failing:
        places = dict.fromkeys(test.partition("::")[0] for test in baseline.failing)
        yield Debt(
            title=f"Mend {counted(len(baseline.failing), 'failing test')}",
            severity="high",
            problem=f"On a clean copy of this commit, these fail: {prose.some(baseline.failing)}.",
            remedy="Mend the code, or the test if it is the one that is wrong.",
            references=tuple(Reference(path=path) for path in places if path in known)[:REFERENCES] or (anchor,),
        )


def no_checks(anchor: Reference) -> Debt:
    return Debt(
        title="Add one command that runs the tests",
        severity="high",
        problem="No check is configured, so nothing verifies a change before it is kept.",
        remedy="Give the project one command that runs its tests. Its owner then names it with "
        "`bob init --check COMMAND`.",
        references=(anchor,),
    )


def no_automation(anchor: Reference, checks: Sequence[str]) -> Debt:
    return Debt(
        title="Run the checks on every push",
        severity="low",
        problem="No file sets up continuous integration, so the checks run only when somebody remembers them.",
        remedy=f"Add a workflow for the project's forge that runs {prose.some(checks)}.",
        references=(anchor,),
    )


def untested(code: Code, imports: Sequence[Import], churn: Mapping[str, int]) -> Iterator[Debt]:
    logic = [f for f in code.sources if f.language not in _NOT_LOGIC and not is_auxiliary(f.path)]
    logic = [file for file in logic if code.lines[file.path] and "#[test]" not in code.texts.get(file.path, "")]
    logic.sort(key=lambda file: -code.lines[file.path] * (1 + churn.get(file.path, 0)))
    tests = [file.path for file in code.files if file.test]
    if logic and not tests and not any("#[test]" in text for text in code.texts.values()):
        yield Debt(
            title="Add the first tests",
            severity="high",
            problem=f"There is no test file for {counted(sum(code.lines[f.path] for f in logic), 'line')} of code.",
            remedy="Write tests of what the code does today, starting with these files.",
            references=tuple(sized(file.path, code, churn) for file in logic[:ITEMS_OF_A_KIND]),
        )
    elif code.whole:
        names = {_TEST_WORDS.sub("", _stem(path)) for path in tests}
        reached = _reached([*tests, *(file.path for file in logic if _stem(file.path) in names)], imports)
        traced = (file.path for file in logic if file.language in TRACED and file.language != "Go")
        if left := [path for path in traced if path not in reached and code.lines[path] >= WORTH_TESTING_LINES]:
            yield Debt(
                title=f"Add tests for {left[0]}" + f" and {counted(len(left) - 1, 'other file')}" * (len(left) > 1),
                severity="low" if len(left) < FEW_UNTESTED * len(logic) else "medium",
                problem=f"For {counted(len(left), 'file')}, no test bears the name or imports it, even indirectly. "
                "A test that starts the program, or loads code by name, would not be seen.",
                remedy="Write tests of what each does today, unless one covers it after all.",
                references=tuple(sized(path, code, churn) for path in left[:REFERENCES]),
            )


def largest(code: Code) -> list[str]:
    logic = (file.path for file in code.sources if file.language not in _NOT_LOGIC and code.texts.get(file.path))
    return sorted(logic, key=lambda path: -code.lines[path])


def long_files(code: Code, churn: Mapping[str, int]) -> Iterator[Debt]:
    long = [path for path in largest(code) if code.lines[path] > LONG_LINES]
    for path in long[:ITEMS_OF_A_KIND]:
        pressing = code.lines[path] > VERY_LONG_LINES or churn.get(path, 0) >= BUSY_COMMITS
        yield Debt(
            title=f"Split {path}",
            severity="high" if pressing else "medium",
            problem=f"It has {code.lines[path]:,} lines. Past {LONG_LINES}, a file is hard to review, and changes "
            "that are made side by side conflict in it.",
            remedy="Move each job that it does to a file of its own, and keep its behaviour and its public names.",
            references=(sized(path, code, churn),),
        )
    if rest := long[ITEMS_OF_A_KIND:]:
        yield Debt(
            title=f"Split {counted(len(rest), 'more long file')}",
            severity="low",
            problem=f"Each has more than {LONG_LINES} lines.",
            remedy="Split each as it is next changed.",
            references=tuple(sized(path, code, churn) for path in rest[:REFERENCES]),
        )


def cycles(crossings: Mapping[tuple[str, str], Sequence[Import]]) -> list[Debt]:
    """Folders that import each other, unless one lies in the other."""
    found = []
    for (one, other), there in crossings.items():
        back = crossings.get((other, one), ())
        apart = one.endswith("/") and other.endswith("/") and not (one.startswith(other) or other.startswith(one))
        if apart and back and (len(there), one) < (len(back), other):
            shown = (*there[: REFERENCES - 1], back[0])
            found.append(
                Debt(
                    title=f"Break the import cycle between {one} and {other}",
                    severity="medium",
                    problem=f"Each imports the other, so neither can be understood or tested alone. "
                    f"{prose.code(one)} has {counted(len(there), 'such import')}, and the other {len(back):,}.",
                    remedy=f"Remove those of {prose.code(one)}, by moving what it needs or by passing that in.",
                    references=tuple(
                        Reference(path=i.source, line=i.line, note=f"imports {prose.code(i.target)}") for i in shown
                    ),
                )
            )
    return found[:ITEMS_OF_A_KIND]


def may_have_marks(text: str) -> bool:
    return any(mark in text for mark in _MARKS)


def marks(texts: Mapping[str, str]) -> Iterator[Debt]:
    """Comments in which the authors say that something is wrong, or is missing."""
    faults, plans = list[Reference](), list[Reference]()
    for path, text in texts.items():
        for number, line in enumerate(text.split("\n"), start=1):
            if may_have_marks(line) and (mark := _MARK.search(line[:500])):
                quoted = line[mark.start(1) :].rstrip(" */->")[:QUOTED_CHARACTERS]
                (plans if mark[1] == "TODO" else faults).append(
                    Reference(path=path, line=number, note=prose.code(quoted))
                )
    for found, kind in ((faults, "FIXME or HACK"), (plans, "TODO")):
        if found:
            files, cut = len({each.path for each in found}), len(found) > REFERENCES
            yield Debt(
                title=f"Resolve {counted(min(len(found), REFERENCES), f'{kind} comment')}",
                severity="low" if found is plans else "medium",
                problem=f"The authors left {counted(len(found), 'such note')} in {counted(files, 'file')}."
                + f" These are the first {REFERENCES}." * cut,
                remedy="Do what each asks, or remove it if it no longer holds.",
                references=tuple(found[:REFERENCES]),
            )


def sized(path: str, code: Code, churn: Mapping[str, int]) -> Reference:
    changed = f", changed in {churn[path]} recent commits" if churn.get(path, 0) > 1 else ""
    return Reference(path=path, note=counted(code.lines[path], "line") + changed)


def _stem(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0].lower()


def _reached(starts: Sequence[str], imports: Sequence[Import]) -> set[str]:
    targets, reached, waiting = defaultdict(list), set[str](), list(starts)
    for each in imports:
        targets[each.source].append(each.target)
    while waiting:
        if (path := waiting.pop()) not in reached:
            reached.add(path)
            waiting += targets[path]
            # Python runs a package's own file before any module in it.
            waiting += [f"{path.rpartition('/')[0]}/__init__.py"] * path.endswith(".py")
    return reached
