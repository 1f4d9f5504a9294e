"""Ten times the usual messages, tasks and blocks. The work is done in this process, so that no start-up hides it."""

import gc
import json
import multiprocessing
import os
import sys
import threading
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import mkdtemp

from benchmarks import homes, timing
from benchmarks.homes import CHAT, LINE, Model
from benchmarks.schematics import build
from benchmarks.table import Row, against
from bobcrew.cli import conversation, main, output
from bobcrew.runtime.home import open_home
from bobcrew.workshops.minecraft import formats
from support.bob import Bob, Repository
from support.game import Game
from support.rcon_server import RconServer

TIMES, TARGET, ROUNDS = 10, 12, 2
Work = Callable[[], object]
Preparing = Callable[[Bob, int], Work]
"""Sets up the work of one size, in a new folder."""


def require(done: object, what: str) -> None:
    if not done:
        sys.exit(f"The work was not done: {what}.")


def turns(model: Model, bob: Bob, count: int) -> Work:
    home = open_home()

    def work() -> None:
        for _ in range(count):
            with output.gathered() as said:
                conversation.take_turn(home, bob.folder.name, CHAT)
            require(LINE in "".join(said), "a reply")
            model.requests.clear()

    return work


def project(bob: Bob, count: int) -> Path:
    """Returns a checklist of so many tasks."""
    Repository.create(bob.folder, homes.PROJECT)
    return homes.checklist(bob.folder.with_suffix(".md"), count)


def backlog(bob: Bob, count: int) -> Work:
    checklist = project(bob, count)

    def work() -> None:
        bob("backlog", "import", checklist)
        require(f"task{count - 1}" in bob.text("backlog", "list").out, "the list")
        bob("status")

    return work


def sprint(bob: Bob, count: int) -> Work:
    bob("backlog", "import", project(bob, count))

    def work() -> None:
        ran = bob("sprint", "run", "--parallel=2", '--agent=command:touch "$BOB_TASK"')
        require([task["status"] for task in ran["tasks"]] == ["done"] * count, "every task")

    return work


def designing(bob: Bob, thousands: int) -> Work:
    steps = [{"op": "box", "start": [0, 0, 0], "end": [thousands - 1, 9, 99], "block": "$primary"}]
    palette = {"primary": {"stone_bricks": 6, "andesite": 2, "cobblestone": 1}}
    (bob.folder / "slab.json").write_text(json.dumps({"name": "slab", "palette": palette, "steps": steps}))
    return partial(bob, "mc", "build", "slab.json", "--out", "slab.schem")


def placing(server: str, sites: Iterator[int], bob: Bob, hundreds: int) -> Work:
    grid = build((10, 10, hundreds), 8, 1, 0)
    (bob.folder / "wall.schem").write_bytes(formats.write(grid, ".schem", name="wall").data)
    return partial(bob, "mc", "build", "wall.schem", "--rcon", server, "--at", f"0,64,{next(sites)}", "--yes")


def _serve(parent: Connection) -> None:
    with RconServer(Game()) as server:
        parent.send((server.address, server.password))
        threading.Event().wait()


@contextmanager
def simulator() -> Iterator[str]:
    """In a process of its own, so that its time and memory are not counted."""
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("spawn").Process(target=_serve, args=[theirs], daemon=True)
    process.start()
    address, os.environ["BOB_RCON_PASSWORD"] = ours.recv()
    try:
        yield address
    finally:
        process.terminate()


def peak(work: Work) -> float:
    gc.collect()
    tracemalloc.start()
    work()
    _, most = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return most / timing.MEGABYTE


def grown(folder: Path, what: str, prepare: Preparing, usual: int, each: int = 1, rounds: int = 1) -> Iterator[Row]:
    """What the work costs at size 1 is taken off the times, as a fixed cost would flatter the larger size."""

    def new(more: int) -> Work:
        return prepare(Bob(folder / "home", Path(mkdtemp(dir=folder))), 1 + more)

    def seconds(more: int) -> float:
        return timing.least(new(more), rounds=1)[0]

    new(usual)()
    sizes = [0, usual] * ROUNDS + [0, usual, TIMES * usual] * rounds
    times = [(more, seconds(more)) for more in sizes]
    fixed, small, large = (min(taken for more, taken in times if more == size) for size in sorted(set(sizes)))
    require(small > fixed, "enough to measure")
    peer = f"{usual * each:,}"
    yield against(what.format(f"{TIMES * usual * each:,}"), large - fixed, peer, small - fixed, TARGET)
    yield against("Their memory", peak(new(TIMES * usual)), peer, peak(new(usual)), TARGET, "MB")


def rows() -> Iterator[Row]:
    gc.set_threshold(main.YOUNG_OBJECTS)
    with homes.scratch() as folder, Model() as model, simulator() as server:
        os.environ |= homes.environment(folder, model)
        yield from grown(folder, "{} messages in one room, each answered", partial(turns, model), 10)
        for name in ("BOB_BASE_URL", "BOB_API_KEY"):
            del os.environ[name]
        os.environ |= homes.environment(folder)
        yield from grown(folder, "{} tasks imported and listed", backlog, 150)
        yield from grown(folder, "{} tasks landed by one sprint", sprint, 3)
        yield from grown(folder, "{} blocks compiled, saved and pictured", designing, 50, 1000)
        sites = iter(range(0, 100_000, 32))
        yield from grown(folder, "{} blocks placed by RCON and read back", partial(placing, server, sites), 10, 100)
