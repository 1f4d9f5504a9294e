"""One process's stretch of work on a job: what every step of it needs."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

from bobcrew.runtime.jobs.context import Context
from bobcrew.runtime.minecraft_settings import Minecraft, SavedServer
from bobcrew.runtime.store.database import Store
from bobcrew.workshops.minecraft.boxes import Box
from bobcrew.workshops.minecraft.building import Build
from bobcrew.workshops.minecraft.placement import health, servers, siting
from bobcrew.workshops.minecraft.placement.history import Kind, Placement
from bobcrew.workshops.minecraft.placement.job.standing import CHECKPOINT, Checkpoint
from bobcrew.workshops.minecraft.placement.orders import Order
from bobcrew.workshops.minecraft.placement.waiting import REAL
from bobcrew.workshops.minecraft.placement.world import Forbidden, World

T = TypeVar("T")
CHECK_SECONDS = 0.1
"""Asking the store before every command would take longer than the command."""
STALE_SECONDS = 0.5
"""A check that took this long may have been frozen after it read the lease, which may have passed to another since."""
HEALTH_SECONDS = 60.0


@dataclass
class Shift:
    context: Context
    order: Order
    design: Callable[[], Build]
    """Not called for terrain work or an undo, nor once the change is stored."""
    _checked: float = 0.0
    _examined: float | None = None

    @property
    def store(self) -> Store:
        return self.context.home.store

    @property
    def kind(self) -> Kind:
        return Kind.of(self.order)

    @cached_property
    def rules(self) -> Minecraft:
        """The settings of the home that submitted the job."""
        theirs = self.context.job.settings.get("minecraft") if self.context.is_away else None
        return self.context.home.settings.minecraft if theirs is None else Minecraft.model_validate(theirs)

    @cached_property
    def saved(self) -> SavedServer:
        home = self.context.home
        ruled = replace(home, settings=home.settings.model_copy(update={"minecraft": self.rules}))
        return servers.saved(ruled, self.order.server)

    def require_inside(self, box: Box, heights: range) -> None:
        """The machine whose password or login is used has a say in where Bob builds, too."""
        for entry in (self.saved, servers.saved(self.context.home, self.order.server)):
            siting.require_inside(box, heights, entry.region)

    @cached_property
    def build(self) -> Build:
        return self.watching(self.design)

    @property
    def placement(self) -> Placement | None:
        """None until the job is about to change the world."""
        with self.store.read() as session:
            return session.get(Placement, self.context.job.id)

    @property
    def checkpoint(self) -> Checkpoint:
        return self.context.recall(CHECKPOINT, Checkpoint) or Checkpoint()

    def save(self, checkpoint: Checkpoint) -> None:
        with self.context.write() as session:
            self.context.note(session, CHECKPOINT, checkpoint)

    def check(self) -> None:
        if (began := time.monotonic()) - self._checked >= CHECK_SECONDS:
            self.context.check()
            if time.monotonic() - began >= STALE_SECONDS:
                self.context.check()
            self._checked = time.monotonic()

    def pause(self, seconds: float) -> None:
        REAL.pause(seconds, self.check)

    def watching(self, work: Callable[[], T]) -> T:
        """The outcome of pure work, which may take seconds and is abandoned if the job must stop."""
        outcome = Future[T]()

        def run() -> None:
            try:
                outcome.set_result(work())
            except BaseException as error:
                outcome.set_exception(error)

        threading.Thread(target=run, daemon=True).start()
        while not wait([outcome], CHECK_SECONDS).done:
            self.check()
        return outcome.result()

    def refresh_health(self, world: World) -> None:
        if self._examined is None or time.monotonic() - self._examined >= HEALTH_SECONDS:
            with suppress(Forbidden):
                health.record(self.context.home, self.order.server, health.examine(world))
            self._examined = time.monotonic()
