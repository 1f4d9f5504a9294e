"""`bob serve` behind a stand-in for Telegram, beside a bare relay."""

import asyncio
import json
import os
import re
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from benchmarks import ROOT, homes
from benchmarks.table import Row, against, amount, within
from support.model_server import ModelServer
from support.services.telegram import StrictTelegram

ROOMS, MESSAGES, LONE = 200, 10, 21
ADDED_SECONDS = 0.050
PEOPLE = [str(1000 + number) for number in range(ROOMS)]
CHAT = "Tell me about history, part {}!"
BOB = [homes.BOB, "serve", "--port", "0"]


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
    with homes.scratch() as folder, StrictTelegram() as telegram:
        variables = homes.environment(folder, model) | telegram.variables
        variables |= {"BOB_TELEGRAM__ALLOW": json.dumps(PEOPLE), "PYTHONPATH": str(ROOT)}
        with homes.running(command, folder, variables):
            yield telegram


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


def rows() -> Iterator[Row]:
    with Model() as model:
        with served([sys.executable, "-m", __name__], model) as telegram:
            bare = lone(telegram)
        with served(BOB, model) as telegram:
            whole = lone(telegram)
            yield against("A lone message through `bob serve`", whole, "a bare relay", bare)
            yield within("What Bob adds to it", whole - bare, ADDED_SECONDS)
            yield Row("A message that needs no model", amount(lone(telegram, "cancel")))
        # In a new home, or those who have just written would be over their limit of messages a minute.
        with served(BOB, model) as telegram:
            right, taken = crowd(telegram)
    result = f"{right} get each reply once and in order, in {amount(taken)}"
    yield Row(f"{ROOMS} rooms with {MESSAGES} messages each", result, target="every room", holds=right == ROOMS)


if __name__ == "__main__":
    relay()
