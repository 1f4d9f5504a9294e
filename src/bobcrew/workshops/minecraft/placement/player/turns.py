"""A lock that threads get in the order of asking, so that a busy one cannot starve another."""

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from bobcrew.workshops.minecraft.placement.waiting import CHECK_SECONDS
from bobcrew.workshops.minecraft.placement.world import Check


class Turns:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self.waiting: deque[int] = deque()
        """The first has the turn."""

    @contextmanager
    def taken(self, check: Check) -> Iterator[None]:
        me = threading.get_ident()
        with self._changed:
            if not (nested := me in self.waiting):
                self.waiting.append(me)
        if nested:
            yield
            return
        try:
            while not self._has_come(me):
                check()
            yield
        finally:
            with self._changed:
                self.waiting.remove(me)
                self._changed.notify_all()

    def _has_come(self, me: int) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: self.waiting[0] == me, CHECK_SECONDS)
