"""Discovery's measuring on 100,000 files, beside `git grep`."""

import subprocess
from collections.abc import Iterator

from benchmarks import homes, timing
from benchmarks.table import Row, amount, within
from bobcrew.workshops.software import measuring
from bobcrew.workshops.software.config import Config
from bobcrew.workshops.software.discovery import surveying
from bobcrew.workshops.software.discovery.reading import Tree
from bobcrew.workshops.software.gates import Baseline
from bobcrew.workshops.software.git import git

FOLDERS, FILES_EACH, LINES = 1000, 100, 40
TARGET_SECONDS = 10.0


def rows() -> Iterator[Row]:
    stream = ["commit refs/heads/main\ncommitter Benchmark <benchmark@example.invalid> 0 +0000\ndata 0\n"]
    for folder in range(FOLDERS):
        for file in range(FILES_EACH):
            text = f"from package{folder // 2} import module{file}\n" + f"value = {folder} * {file}\n" * (LINES - 1)
            stream.append(f"M 100644 inline src/package{folder}/module{file}.py\ndata {len(text)}\n{text}")
    with homes.scratch() as root:
        git(root, "init")
        subprocess.run(["git", "-C", root, "fast-import", "--quiet"], input="".join(stream).encode(), check=True)
        peer, ours = timing.least(
            lambda: git(root, "grep", "-c", "", "main"),
            lambda: surveying.survey(Tree.at(root, "main"), Config(), Baseline()),
            rounds=1,
        )
        files = FOLDERS * FILES_EACH
        yield within(f"{files:,} files of code measured", ours, TARGET_SECONDS, f"`git grep -c`: {amount(peer)}")
        yield Row(f"The estimate of their {files * LINES:,} lines", f"{measuring.measure(root, 'main').lines:,}")
