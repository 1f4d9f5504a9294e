"""Times discovery's measuring on 100,000 files beside `git grep`: .venv/bin/python benchmarks/discovery.py"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from bobcrew.workshops.software import measuring
from bobcrew.workshops.software.config import Config
from bobcrew.workshops.software.discovery import surveying
from bobcrew.workshops.software.discovery.reading import Tree
from bobcrew.workshops.software.gates import Baseline
from bobcrew.workshops.software.git import git

FOLDERS, FILES_EACH, LINES = 1000, 100, 40
TARGET_SECONDS = 10.0


def processor_seconds(work: Callable[[], object]) -> float:
    """Git's included."""
    began = time.process_time() + sum(os.times()[2:4])
    work()
    return time.process_time() + sum(os.times()[2:4]) - began


def main() -> None:
    stream = ["commit refs/heads/main\ncommitter Benchmark <benchmark@example.invalid> 0 +0000\ndata 0\n"]
    for folder in range(FOLDERS):
        for file in range(FILES_EACH):
            text = f"from package{folder // 2} import module{file}\n" + f"value = {folder} * {file}\n" * (LINES - 1)
            stream.append(f"M 100644 inline src/package{folder}/module{file}.py\ndata {len(text)}\n{text}")
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        git(root, "init")
        subprocess.run(["git", "-C", root, "fast-import", "--quiet"], input="".join(stream).encode(), check=True)
        times = {
            "git grep -c": processor_seconds(lambda: git(root, "grep", "-c", "", "main")),
            "size alone": processor_seconds(lambda: measuring.measure(root, "main")),
            "discovery": processor_seconds(lambda: surveying.survey(Tree.at(root, "main"), Config(), Baseline())),
        }
        print(f"{FOLDERS * FILES_EACH * LINES:,} lines, estimated as {measuring.measure(root, 'main').lines:,}")
    for name, seconds in times.items():
        print(f"{name}: {seconds:.1f} s of processor time")
    sys.exit(times["discovery"] > TARGET_SECONDS)


if __name__ == "__main__":
    main()
