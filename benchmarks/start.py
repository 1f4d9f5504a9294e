"""The help and one message, beside nanobot. This process stays small, as a child's peak memory starts at its own."""

import fcntl
import json
import socket
import struct
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks import homes, timing
from benchmarks.homes import BOB, CHAT, LINE, Model
from benchmarks.table import Row, against
from benchmarks.timing import Taken
from support import tools

NANOBOT = tools.TOOLS / "nanobot" / "env" / "bin" / "nanobot"
HELP, SERVED, COLD, MEMORY = 0.25, 0.2, 1.25, 1.5
"""The targets, in times nanobot's."""
HELP_ROUNDS, ROUNDS, READY_SECONDS = 5, 3, 60
GREETING = "hello"
_SET_FLAGS, _UP = 0x8914, 1


def loopback_only() -> None:
    """`running` starts this in a network namespace of its own, where loopback is down."""
    if [name for _, name in socket.if_nameindex() if name != "lo"]:
        sys.exit("nanobot must run with no network but loopback. Use scripts/benchmark.")
    with socket.socket() as control:
        fcntl.ioctl(control, _SET_FLAGS, struct.pack("16sH22x", b"lo", _UP))


def medians(rounds: int, **works: Callable[[], Taken]) -> dict[str, Taken]:
    taken = zip(*([work() for work in works.values()] for _ in range(rounds)), strict=True)
    return {
        name: Taken(median(one.seconds for one in runs), median(one.megabytes for one in runs), "")
        for name, runs in zip(works, taken, strict=True)
    }


def answered(command: list[str | Path], folder: Path, model: Model) -> Taken:
    model.requests.clear()
    taken = timing.run(command, folder, homes.environment(folder, model))
    if LINE not in taken.printed or len(model.requests) != 1:
        sys.exit(f"{command} did not print the answer to one request: {taken.printed}")
    return taken


def bob(folder: Path, model: Model, text: str) -> Taken:
    folder.mkdir(exist_ok=True)
    return answered([BOB, "say", text], folder, model)


def nanobot(folder: Path, model: Model, text: str) -> Taken:
    if not (config := folder / ".nanobot" / "config.json").exists():
        config.parent.mkdir(parents=True)
        providers = {"custom": {"apiKey": model.key, "apiBase": f"{model.url}/v1"}}
        agents = {"defaults": {"model": "scripted", "provider": "custom"}}
        config.write_text(json.dumps({"providers": providers, "agents": agents}))
    return answered([NANOBOT, "agent", "-m", text], folder, model)


def cold(work: str, ours: Taken, theirs: Taken) -> Iterator[Row]:
    yield against(work, ours.seconds, "nanobot", theirs.seconds, COLD)
    yield against("Its memory", ours.megabytes, "nanobot", theirs.megabytes, MEMORY, "MB")


def helping(folder: Path) -> Row:
    ours, theirs = (partial(timing.run, [one, "--help"], folder, homes.environment(folder)) for one in (BOB, NANOBOT))
    # Python compiles what each imports.
    medians(1, ours=ours, theirs=theirs)
    taken = medians(HELP_ROUNDS, ours=ours, theirs=theirs)
    return against("`bob --help`", taken["ours"].seconds, "nanobot", taken["theirs"].seconds, HELP)


def await_serve(folder: Path) -> None:
    deadline = time.monotonic() + READY_SECONDS
    while not (folder / "home" / "serve.json").exists():
        if time.monotonic() > deadline:
            sys.exit("`bob serve` did not start.")
        time.sleep(0.1)


def rows() -> Iterator[Row]:
    loopback_only()
    with homes.scratch() as folder, Model() as model:
        yield helping(folder)
        (served := folder / "served").mkdir()
        with homes.running([BOB, "serve", "--port", "0"], served, homes.environment(served, model)):
            await_serve(served)
            works = {
                "served": partial(bob, served, model, CHAT),
                "greeting": partial(bob, folder / "bob", model, GREETING),
                "peer": partial(nanobot, folder / "peer", model, CHAT),
                "chat": partial(bob, folder / "bob", model, CHAT),
            }
            # Each compiles what it imports and makes its home, and `bob serve` finishes loading.
            medians(1, **works)
            taken = medians(ROUNDS, **works)
        peer = taken["peer"]
        yield against("One message, with `bob serve` running", taken["served"].seconds, "nanobot", peer.seconds, SERVED)
        yield from cold("A greeting, from cold", taken["greeting"], peer)
        yield from cold("A chat message, from cold", taken["chat"], peer)
        first = bob(folder / "new", model, CHAT), nanobot(folder / "new peer", model, CHAT)
        yield from cold("A chat message, as a home's first", *first)
