"""Times state detection on 100,000 files beside `git status`: .venv/bin/python benchmarks/state.py"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from bobcrew.workshops.software import layout, state

FOLDERS, FILES_EACH, ROUNDS = 1000, 100, 5
TARGET_SECONDS = 0.5


def seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(ROUNDS):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, "repository")
        os.environ |= {"HOME": folder, "GIT_CONFIG_NOSYSTEM": "1"}

        def git(*arguments: str) -> None:
            subprocess.run(["git", "-C", root, "-c", "gc.auto=0", *arguments], check=True, capture_output=True)

        def measure(case: str, expected: state.Stage) -> float:
            if (found := state.detect(root / "docs").state) != expected:
                sys.exit(f"{case}: the state is {found}, not {expected}.")
            peer, bob = seconds(lambda: git("status", "--porcelain")), seconds(lambda: state.detect(root / "docs"))
            print(f"{case}: {bob * 1000:.0f} ms, {bob / peer:.2f} times the {peer * 1000:.0f} ms of git status")
            return bob

        for number in range(FOLDERS):
            (inner := root / "node_modules" / f"package{number}").mkdir(parents=True)
            for file in range(FILES_EACH):
                (inner / f"module{file}.js").touch()
        git("init")
        (root / ".gitignore").write_text("node_modules/\n")
        layout.initialize(root, [], Path(folder))
        print(f"{FOLDERS * FILES_EACH:,} files; the median of {ROUNDS} rounds")
        times = [measure("in an ignored node_modules", state.GREENFIELD)]
        (root / "node_modules").rename(root / "src")
        times.append(measure("untracked", state.EXISTING_NO_DOCS))
        git("add", "--all")
        git("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid", "commit", "-qm", "Start")
        times.append(measure("tracked", state.EXISTING_NO_DOCS))
    sys.exit(max(times) > TARGET_SECONDS)


if __name__ == "__main__":
    main()
