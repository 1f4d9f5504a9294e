"""A chat service as a channel: one process at a time listens to it, and delivers to it."""

import asyncio
import logging
import threading
from contextlib import ExitStack

from bobcrew.channels import catalog
from bobcrew.channels.messaging.courier import Courier
from bobcrew.channels.messaging.reception import Reception
from bobcrew.runtime import leases
from bobcrew.runtime.errors import BobError, Busy
from bobcrew.runtime.home import Fresh, Home

STOP_LOOK_SECONDS = 0.1
STANDBY_SECONDS = 1.0

log = logging.getLogger(__name__)


def configured(home: Home) -> list["Messaging"]:
    return [Messaging(home, name) for name in catalog.set_up(home.settings)]


class Messaging:
    def __init__(self, home: Home, channel: str) -> None:
        self._fresh, self._channel = Fresh(home), channel
        self.name = catalog.NAMES[channel]

    def run(self, stopping: threading.Event) -> None:
        with ExitStack() as stack:
            if lease := self._take_over(stack, stopping):
                try:
                    asyncio.run(self._serve(lease, stopping))
                except ExceptionGroup as group:
                    raise _first(group) from None

    def _take_over(self, stack: ExitStack, stopping: threading.Event) -> leases.Lease | None:
        told = False
        while not stopping.is_set():
            try:
                return stack.enter_context(leases.hold(self._fresh.home.store, catalog.resource(self._channel)))
            except Busy:
                if not told:
                    log.info("Another `bob serve` has %s. This one stands by, and takes over if it stops.", self.name)
                told = True
                stopping.wait(STANDBY_SECONDS)
        return None

    async def _serve(self, lease: leases.Lease, stopping: threading.Event) -> None:
        async with asyncio.TaskGroup() as tasks:
            working = tasks.create_task(self._work(lease))
            while not stopping.is_set():
                await asyncio.sleep(STOP_LOOK_SECONDS)
            working.cancel()

    async def _work(self, lease: leases.Lease) -> None:
        async with catalog.connect(self._fresh.home.settings, self._channel) as service, asyncio.TaskGroup() as tasks:
            courier = Courier(self._fresh, self._channel, service, lease)
            tasks.create_task(courier.run())
            log.info("Listening on %s as %s.", self.name, service.identity)
            await service.listen(Reception(self._fresh, self._channel, courier.settled))
            raise BobError(f"{self.name} closed the connection.")


def _first(group: ExceptionGroup[Exception]) -> Exception:
    error = group.exceptions[0]
    return _first(error) if isinstance(error, ExceptionGroup) else error
