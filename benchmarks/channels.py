"""Times `bob serve` behind a stand-in for Telegram: .venv/bin/python benchmarks/channels.py [lone]"""

import asyncio
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests"))
from support.model_server import ModelServer  # noqa: E402
from support.services.telegram import StrictTelegram  # noqa: E402

ROOMS, MESSAGES, LONE = 200, 10, 61
ADDED_SECONDS = 0.050
PEOPLE = [str(1000 + number) for number in range(ROOMS)]
CHAT = "Tell me about history, part {}!"
BOB = [str(Path(sys.executable).with_name("bob")), "serve", "--port", "0"]


class Model(ModelServer):
    def next_answer(self, body: dict[str, Any]) -> str:
        self.requests.clear()
        return "Thanks for " + re.findall(r"part \d+", json.dumps(body["messages"][-1]))[-1]


def relay() -> None:
    """The peer: the least that a bot can do with the same two libraries. It stores nothing."""
    from aiogram import Bot, Dispatcher
    from aiogram.client.session.aiohttp import AiohttpSession
    from aiogram.client.telegram import TelegramAPIServer
    from openai import AsyncOpenAI

    model, dispatcher = AsyncOpenAI(base_url=os.environ["BOB_BASE_URL"], api_key=ModelServer.key), Dispatcher()

    @dispatcher.message()
    async def answer(message: Any) -> None:
        asked: Any = [{"role": "user", "content": message.text}]
        stream = await model.chat.completions.create(model="scripted", messages=asked, stream=True)
        text = "".join([chunk.choices[0].delta.content or "" async for chunk in stream if chunk.choices])
        await message.answer(text, link_preview_options={"is_disabled": True})

    session = AiohttpSession(api=TelegramAPIServer.from_base(os.environ["BOB_TELEGRAM__API_URL"]))
    asyncio.run(dispatcher.start_polling(Bot(os.environ["BOB_TELEGRAM__TOKEN"], session=session)))


@contextmanager
def served(command: list[str], model: Model) -> Iterator[StrictTelegram]:
    with tempfile.TemporaryDirectory() as folder, StrictTelegram() as telegram:
        environment = {"PATH": os.environ["PATH"], "HOME": folder, "BOB_HOME": f"{folder}/home", **telegram.variables}
        environment |= {"BOB_MODEL": "scripted", "BOB_BASE_URL": f"{model.url}/v1", "BOB_API_KEY": model.key}
        environment |= {"BOB_TELEGRAM__ALLOW": json.dumps(PEOPLE)}
        encoder = ROOT / ".tools" / "encoder"
        environment |= {"BOB_ENCODER": str(encoder)} if encoder.is_dir() else {}
        with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL) as process:
            try:
                yield telegram
            finally:
                process.terminate()


def until(condition: Callable[[], bool], seconds: float, pause: float) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            sys.exit("The replies did not come.")
        time.sleep(pause)


def lone(telegram: StrictTelegram, text: str = CHAT) -> float:
    """The median seconds from a message's reaching the stand-in to its reply's. The first, a cold one, is left out."""
    times, sent = [], telegram.server.sent
    for number in range(LONE + 1):
        before, began = len(sent), time.perf_counter()
        telegram.say(PEOPLE[number % 10], text.format(number))
        until(lambda before=before: len(sent) > before, 120, 0.0005)
        times.append(time.perf_counter() - began)
        if "{}" in text and sent[-1][1].text != f"Thanks for part {number}":
            sys.exit(f"The model's answer did not come: {sent[-1][1].text}")
        time.sleep(0.2 if number else 3)
    return statistics.median(times[1:])


def crowd(telegram: StrictTelegram) -> tuple[int, float]:
    """How many rooms got each reply once and in order, and the seconds that it all took."""
    sent, began = telegram.server.sent, time.monotonic()
    sent.clear()
    for number in range(MESSAGES):
        for person in PEOPLE:
            telegram.say(person, CHAT.format(number))
    until(lambda: len(sent) >= ROOMS * MESSAGES, 1200, 0.1)
    taken = time.monotonic() - began
    # A repeat would come late.
    time.sleep(5)
    wanted = [f"Thanks for part {number}" for number in range(MESSAGES)]
    return sum([one.text for one in telegram.heard(person)] == wanted for person in PEOPLE), taken


def main() -> bool:
    with Model() as model:
        with served([sys.executable, __file__, "relay"], model) as telegram:
            bare = lone(telegram)
        print(f"A lone message through a bare relay: {1000 * bare:.0f} ms")
        with served(BOB, model) as telegram:
            whole = lone(telegram)
            added = whole - bare
            print(f"Through Bob: {1000 * whole:.0f} ms, {whole / bare:.1f} times that. Bob adds {1000 * added:.0f} ms")
            print(f"One that needs no model, all told: {1000 * lone(telegram, 'cancel'):.0f} ms", flush=True)
        if "lone" in sys.argv:
            return added < ADDED_SECONDS
        # In a new home, or those who have just written would be over their limit of messages a minute.
        with served(BOB, model) as telegram:
            right, taken = crowd(telegram)
    print(f"{right} of {ROOMS} rooms got each of {MESSAGES} replies once and in order, in {taken:.0f} s")
    return added < ADDED_SECONDS and right == ROOMS


if __name__ == "__main__":
    sys.exit(relay() if "relay" in sys.argv else not main())
