"""Turns through `bob say`, against a scripted model."""

import json
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from sqlalchemy import insert

from benchmarks import homes, timing
from benchmarks.homes import BOB, CHAT, LINE
from benchmarks.table import Row, against, within
from bobcrew.runtime.inbox import OWNER, Message
from bobcrew.runtime.outbox import LEADER, OutboxRow
from bobcrew.runtime.store.database import Store
from support.model_server import ModelServer

GREETING_BYTES, TOGETHER_TARGET, ROOM_TARGET = 6000, 1.3, 1.5
DELAYS = {"leader": 0.5, "researcher": 2.0, "coder": 1.0, "creative": 1.5, "social": 1.0, "auditor": 1.5}
"""Seconds that the model takes for each bot, where `@all` is timed."""
MESSAGES, ROUNDS = 100_000, 2


class Model(ModelServer):
    delayed = False

    def next_answer(self, body: dict[str, Any]) -> Callable[[object], str]:
        opening = body["messages"][0]["content"].partition("\n")[0]
        delay = sum(seconds for bot, seconds in DELAYS.items() if self.delayed and f"(@{bot})" in opening)
        return lambda _: time.sleep(delay) or LINE


def fill(home: Path, room: str) -> None:
    """Half of the messages are the person's. No summary covers any, so the first turn must also write one."""
    times = range(round(time.time()) - MESSAGES, round(time.time()) - 1, 2)
    store = Store(home)
    with store.write() as session:
        said = insert(Message).values(room=room, sender="me", role=OWNER, yes=False, text=LINE)
        session.execute(said, [{"received": at, "handled": at} for at in times])
        told = insert(OutboxRow).values(room=room, bot=LEADER, files=[], text=LINE)
        session.execute(told, [{"created": at + 1, "delivered": at + 1} for at in times])
    store.close()


def measure(folder: Path, model: Model) -> Iterator[Row]:
    def say(text: str, room: str, replies: int = 1) -> float:
        taken = timing.run([BOB, "say", text, "--room", room, "--json"], folder, homes.environment(folder, model))
        if [reply["text"] for reply in json.loads(taken.printed)["replies"]] != [LINE] * replies:
            sys.exit(f"'{text}' was not answered by the model: {taken.printed}")
        return taken.seconds

    def greeting(room: str) -> int:
        model.requests.clear()
        say("@all hello", room, len(DELAYS))
        return max(len(json.dumps(request)) for request in model.requests)

    yield within("A greeting's largest request, in a new room", greeting("general"), GREETING_BYTES, unit="bytes")
    for number in range(ROUNDS):
        fill(folder / "home", f"full{number}")
    yield within("The same in a full room", greeting("full0"), GREETING_BYTES, unit="bytes")
    pairs = [(say(CHAT, f"new{number}"), say(CHAT, f"full{number}")) for number in range(ROUNDS)]
    new, full = map(min, zip(*pairs, strict=True))
    yield against(f"A turn in a room of {MESSAGES:,} messages", full, "a new room", new, ROOM_TARGET)
    model.delayed, slowest = True, max(DELAYS, key=DELAYS.__getitem__)
    pairs = [(say(f"@{slowest} hello", "one"), say("@all hello", "all", len(DELAYS))) for _ in range(ROUNDS)]
    alone, together = map(min, zip(*pairs, strict=True))
    yield against(f"`@all`, to {len(DELAYS)} bots", together, "the slowest alone", alone, TOGETHER_TARGET)


def rows() -> Iterator[Row]:
    with homes.scratch() as folder, Model() as model:
        yield from measure(folder, model)
