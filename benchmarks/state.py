"""Finding a folder's state among 100,000 files, beside `git status`."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator

from benchmarks import homes, timing
from benchmarks.table import Row, amount, within
from bobcrew.workshops.software import layout, state

FOLDERS, FILES_EACH, ROUNDS = 1000, 100, 5
TARGET_SECONDS = 0.5


def rows() -> Iterator[Row]:
    with homes.scratch() as folder:
        root = folder / "repository"
        os.environ |= {"HOME": str(folder), "GIT_CONFIG_NOSYSTEM": "1"}

        def git(*arguments: str) -> None:
            subprocess.run(["git", "-C", root, "-c", "gc.auto=0", *arguments], check=True, capture_output=True)

        def measure(case: str, expected: state.Stage) -> Row:
            if (found := state.detect(root / "docs").state) != expected:
                sys.exit(f"{case}: the state is {found}, not {expected}.")
            works = lambda: git("status", "--porcelain"), lambda: state.detect(root / "docs")
            peer, bob = timing.least(*works, rounds=ROUNDS, clock=time.perf_counter)
            work = f"The state of {FOLDERS * FILES_EACH:,} files, {case}"
            return within(work, bob, TARGET_SECONDS, f"`git status`: {amount(peer)}")

        for number in range(FOLDERS):
            (inner := root / "node_modules" / f"package{number}").mkdir(parents=True)
            for file in range(FILES_EACH):
                (inner / f"module{file}.js").touch()
        git("init")
        (root / ".gitignore").write_text("node_modules/\n")
        layout.initialize(root, [], folder)
        yield measure("in an ignored `node_modules`", state.GREENFIELD)
        (root / "node_modules").rename(root / "src")
        yield measure("untracked", state.EXISTING_NO_DOCS)
        git("add", "--all")
        git("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid", "commit", "-qm", "Start")
        yield measure("tracked", state.EXISTING_NO_DOCS)
