"""How a channel waits for the store to change: a bell tells of this process's commits, and a look finds the others'."""

import asyncio
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from bobcrew.runtime.bells import Bell

LOOK_SECONDS = 0.5
"""How soon a channel notices what another process has stored."""


class Alarm:
    """Lets a task sleep until a bell rings."""

    def __init__(self) -> None:
        self._loop, self._rung = asyncio.get_running_loop(), asyncio.Event()

    def ring(self) -> None:
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._rung.set)

    @contextmanager
    def set_for(self, *bells: Bell) -> Iterator[None]:
        with ExitStack() as stack:
            for bell in bells:
                stack.enter_context(bell.heard_by(self.ring))
            yield

    async def sleep(self, seconds: float = LOOK_SECONDS) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._rung.wait()
        self._rung.clear()
