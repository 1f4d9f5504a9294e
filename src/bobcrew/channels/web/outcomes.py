"""Waits for what comes of messages. However many requests wait, the store is asked once for all."""

import asyncio
from collections.abc import Collection

from sqlalchemy import select
from starlette.concurrency import run_in_threadpool

from bobcrew.channels.alarms import Alarm
from bobcrew.runtime import inbox
from bobcrew.runtime.inbox import Message, Outcome
from bobcrew.runtime.store.database import Store


class Outcomes:
    def __init__(self, store: Store) -> None:
        self._store, self._alarm = store, Alarm()
        self._awaited: dict[asyncio.Future[Outcome], int] = {}

    async def of(self, message: int) -> Outcome:
        future = asyncio.Future[Outcome]()
        self._awaited[future] = message
        self._alarm.ring()
        try:
            return await future
        finally:
            del self._awaited[future]

    async def watch(self) -> None:
        with self._alarm.set_for(inbox.HANDLED):
            while True:
                await self._alarm.sleep()
                if self._awaited:
                    await self._settle(dict(self._awaited))

    async def _settle(self, awaited: dict[asyncio.Future[Outcome], int]) -> None:
        try:
            found = await run_in_threadpool(self._look, set(awaited.values()))
        except Exception as error:
            for future in awaited:
                if not future.done():
                    future.set_exception(error)
            return
        for future, message in awaited.items():
            if message in found and not future.done():
                future.set_result(found[message])

    def _look(self, ids: Collection[int]) -> dict[int, Outcome]:
        with self._store.read() as session:
            found = session.execute(select(Message.id, Message.outcome).where(Message.id.in_(ids)))
            return {message: Outcome.model_validate(outcome) for message, outcome in found if outcome}
