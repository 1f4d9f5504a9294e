"""Whether a milestone is a checkpoint for the user, or needs the team's review."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from bobcrew.runtime.numerals import counted
from bobcrew.workshops.software.git import git

CHECKPOINT_TASKS = 3
CHECKPOINT_FILES = 10
CHECKPOINT_LINES = 400
_SHARED = {
    "the design": r"docs/decisions/(?!\.gitkeep$)|docs/architecture\.md$",
    "the database schema": r"(?:.*/)?(?:migrations|db/migrate)/",
    "CI": r"\.(?:github|gitea|forgejo)/workflows/|\.circleci/|\.woodpecker|\.gitlab-ci\.yml$|Jenkinsfile$",
    "who reviews": r"(?:.*/)?CODEOWNERS$",
}
"""What binds the whole team, however small the change."""
_LOCK_FILE = re.compile(r"(?:\.lock|-lock\.json|-lock\.yaml|go\.sum)$")

Review = Literal["checkpoint", "team"]


@dataclass(frozen=True, kw_only=True)
class Scope:
    tasks: int
    lines: dict[str, int]
    """Added and removed, for each file."""


def measure(root: Path, base: str, head: str, tasks: int) -> Scope:
    rows = git(root, "diff-tree", "-r", "--numstat", "--no-renames", "-z", base, head).split("\0")[:-1]
    counts = (row.split("\t", 2) for row in rows)
    return Scope(tasks=tasks, lines={name: sum(int(n) for n in both if n != "-") for *both, name in counts})


def review_of(scope: Scope) -> tuple[Review, str]:
    """Which it is, and why."""
    lines = sum(count for name, count in scope.lines.items() if not _LOCK_FILE.search(name))
    sizes = (
        (scope.tasks, "task", CHECKPOINT_TASKS),
        (len(scope.lines), "changed file", CHECKPOINT_FILES),
        (lines, "changed line", CHECKPOINT_LINES),
    )
    reasons = [f"has {size} {unit}s (over {limit})" for size, unit, limit in sizes if size > limit]
    reasons += [f"changes {what}" for what, paths in _SHARED.items() if any(re.match(paths, n) for n in scope.lines)]
    if reasons:
        return "team", f"The milestone {', and '.join(reasons)}."
    small = ", ".join(counted(size, unit) for size, unit, _ in sizes)
    return "checkpoint", f"The milestone is small: {small}."
