"""Sprints in as many repositories on one worker and on three, with a real PostgreSQL and a home each."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path

from sqlalchemy import func, select

from benchmarks import homes
from benchmarks.homes import BOB
from benchmarks.table import Row, amount
from bobcrew.runtime.home import open_home
from bobcrew.runtime.jobs.records import Job
from support.bob import Bob, Repository, eventually
from support.postgres import Server

SPRINTS, WORKERS, TARGET = 24, 3, 2.5
JOBS, WAIT_SECONDS = 2, 7
"""What a worker runs at once, and how long each sprint's agent waits."""
AGENT = f"command:sleep {WAIT_SECONDS}; echo done > result"
LONGEST_SECONDS = 300


def project(folder: Path) -> tuple[Bob, Repository]:
    """A checkout with one task, and its remote."""
    checkout, remote = Repository.create(folder, homes.PROJECT), Repository(folder.with_suffix(".git"))
    checkout.git("init", "--bare", "--initial-branch=main", str(remote.root))
    checkout.git("remote", "add", "origin", remote.root.as_uri())
    checkout.git("push", "--set-upstream", "origin", "main")
    (bob := Bob(Path(os.environ["BOB_HOME"]), folder))("backlog", "add", "Write the result")
    return bob, remote


def start_workers(stack: ExitStack, folder: Path, count: int, database: dict[str, str]) -> None:
    logs = []
    for number in range(count):
        (own := folder / f"worker{number}").mkdir()
        command = [BOB, "worker", "--jobs", str(JOBS)]
        logs.append(stack.enter_context(homes.running(command, own, homes.environment(own) | database)))
    eventually(lambda: all("worker is ready" in log.read_text() for log in logs))


def seconds(server: Server, workers: int) -> float:
    """From the first submission to the last sprint's end."""
    database = {"BOB_DATABASE_URL": server.database(empty=True)}
    with homes.scratch() as folder, ExitStack() as stack:
        os.environ |= homes.environment(folder) | database
        store = stack.enter_context(closing(open_home().store))
        projects = [project(folder / f"project{number}") for number in range(SPRINTS)]
        start_workers(stack, folder, workers, database)
        began = time.time()
        for bob, _ in projects:
            bob("sprint", "run", "--detach", f"--agent={AGENT}")

        def last_end() -> float | None:
            with store.read() as session:
                ended, last = session.execute(select(func.count(Job.finished), func.max(Job.finished))).one()
            return last if ended == SPRINTS else None

        while not (end := last_end()):
            if time.time() > began + LONGEST_SECONDS:
                sys.exit("The sprints did not end.")
            time.sleep(0.5)
        with store.read() as session:
            carriers = set(session.scalars(select(Job.carrier)))
        if len(carriers) != workers:
            sys.exit(f"{len(carriers)} homes carried the sprints, not {workers}.")
        for _, remote in projects:
            branches = remote.git("for-each-ref", "--format=%(refname)", "refs/heads/bob").split()
            if ["result" in remote.files(branch) for branch in branches] != [True]:
                sys.exit(f"{remote.root} has not one branch with the result, but {branches}.")
    return end - began


def rows() -> Iterator[Row]:
    with closing(Server()) as server:
        several, one = seconds(server, WORKERS), seconds(server, 1)
    yield Row(
        f"{SPRINTS} sprints whose agents wait {WAIT_SECONDS} s, on {WORKERS} workers of {JOBS} jobs each",
        f"{amount(several)}: {one / several:.2f} times the throughput",
        f"one worker: {amount(one)}",
        f"at least {TARGET} times",
        one / several >= TARGET,
    )
