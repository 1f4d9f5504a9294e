"""A sprint of independent tasks, beside the same work done by `xargs`."""

import json
import sys
from collections.abc import Iterator

from benchmarks import homes, timing
from benchmarks.homes import BOB
from benchmarks.table import Row, amount
from benchmarks.timing import Taken
from support.bob import Repository

TASKS, PARALLEL, TASK_SECONDS = 8, 4, 6
IDEAL_SECONDS = TASKS / PARALLEL * TASK_SECONDS
TARGET = 1.5
AGENT = f'sleep {TASK_SECONDS}; echo done > "$BOB_TASK"'


def rows() -> Iterator[Row]:
    with homes.scratch() as folder:
        repository = Repository.create(folder / "repository", homes.PROJECT)

        def run(*command: str) -> Taken:
            return timing.run(command, repository.root, homes.environment(folder))

        titles = [f"task{number}" for number in range(TASKS)]
        run(BOB, "backlog", "import", str(homes.checklist(folder / "tasks.md", TASKS)))
        bare = f'BOB_TASK=$0; git clone -q . "../$0" && cd "../$0" && {AGENT} && git add --all'
        peer = run("sh", "-c", f'echo {" ".join(titles)} | xargs -P{PARALLEL} -n1 sh -c "$0"', bare)
        bob = run(BOB, "sprint", "run", f"--parallel={PARALLEL}", f"--agent=command:{AGENT}", "--json")
        landed = repository.git("diff", "--name-only", "main", json.loads(bob.printed)["branch"]).split()
    if landed != titles:
        sys.exit(f"The sprint landed only {landed}.")
    yield Row(
        f"{TASKS} tasks of {TASK_SECONDS} s, {PARALLEL} at a time",
        f"{amount(bob.seconds)}: {bob.seconds / IDEAL_SECONDS:.2f} times the ideal {IDEAL_SECONDS:g} s",
        f"`xargs`: {amount(peer.seconds)}",
        f"at most {TARGET} times",
        bob.seconds <= TARGET * IDEAL_SECONDS,
    )
