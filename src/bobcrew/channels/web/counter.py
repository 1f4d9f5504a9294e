"""Where requests hand messages in, and wait for their answers."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from starlette.concurrency import run_in_threadpool

from bobcrew.channels.exchanges import Report
from bobcrew.channels.web import answering, intake
from bobcrew.channels.web.answering import Answered
from bobcrew.channels.web.intake import Taken
from bobcrew.channels.web.outcomes import Outcomes
from bobcrew.channels.web.shapes import Answer, Failure, Said
from bobcrew.crew import rooms
from bobcrew.runtime.home import Fresh, Home

JOB_LOOK_SECONDS = 0.2
SETTLE_SECONDS = 5.0

Commands = Callable[[Home, str | None, str], Report | str]
"""Obeys a slash command in a room, or returns the message that the text stands for. No room is where one last was."""


class Counter:
    def __init__(self, fresh: Fresh, commands: Commands) -> None:
        self._fresh, self._commands, self._outcomes = fresh, commands, Outcomes(fresh.home.store)
        self._waiting: list[Taken] = []
        self._sending: set[asyncio.Future[None]] = set()
        self.closed = asyncio.Event()

    @property
    def home(self) -> Home:
        return self._fresh.home

    @asynccontextmanager
    async def open(self) -> AsyncIterator[None]:
        watching = asyncio.create_task(self._outcomes.watch())
        try:
            yield
        finally:
            self.closed.set()
            watching.cancel()

    async def obey(self, room: str, said: Said) -> Answer | Said:
        """A slash command's answer, or else what is to be stored."""
        if not said.text.lstrip().startswith("/"):
            return said
        place = None if said.follow and room == rooms.GENERAL else room
        done = await run_in_threadpool(self._commands, self.home, place, said.text)
        return said.model_copy(update={"text": done}) if isinstance(done, str) else answering.of_report(self.home, done)

    async def take(self, room: str, said: Said) -> Taken:
        # A yes can arrive before the brief that it answers has been recorded as delivered.
        if self._sending:
            await asyncio.wait(self._sending, timeout=SETTLE_SECONDS)
        return await run_in_threadpool(intake.take, self.home, room, said)

    async def answer(self, taken: Taken, key: str | None, send: Callable[[Answer | Failure], Awaitable[None]]) -> None:
        """Wait for the message and the work that it starts. Its replies count as delivered only after `send`."""
        if taken.answer:
            await send((Failure if "error" in taken.answer else Answer).model_validate(taken.answer))
            return
        self._waiting.append(taken)
        try:
            answered = await self._answered(taken)
        except BaseException:
            self._waiting.remove(taken)
            raise
        self._sending.add(sending := asyncio.create_task(self._hand_over(taken, key, answered, send)))
        sending.add_done_callback(self._sending.discard)
        await asyncio.shield(sending)

    async def _answered(self, taken: Taken) -> Answered:
        outcome, status = await self._outcomes.of(taken.message), None
        for job in dict.fromkeys(() if outcome.error else outcome.jobs):
            while (status := await run_in_threadpool(answering.at_rest, self.home, taken, job)) is None:
                await asyncio.sleep(JOB_LOOK_SECONDS)
        others = [other.message for other in self._waiting if other.origin == taken.origin]
        return await run_in_threadpool(answering.answer, self.home, taken, outcome, status, others)

    async def _hand_over(
        self, taken: Taken, key: str | None, answered: Answered, send: Callable[[Answer | Failure], Awaitable[None]]
    ) -> None:
        try:
            await send(answered.body)
            await run_in_threadpool(answering.record, self.home, taken, key, answered)
        finally:
            self._waiting.remove(taken)
