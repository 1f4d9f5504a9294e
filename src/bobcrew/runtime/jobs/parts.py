"""The parts of one job that run side by side. Each is a child workflow."""

import threading
from collections.abc import Callable


class Parts:
    def __init__(self) -> None:
        self.halting = threading.Event()
        """Set while the parts are being stopped."""
        self._changed = threading.Condition()
        self._work: dict[str, Callable[[], None]] = {}
        self._unlaunched: list[str] = []
        self._faults: list[Exception] = []
        self._ended = False

    @property
    def running(self) -> set[str]:
        with self._changed:
            return set(self._work)

    def start(self, name: str, work: Callable[[], None]) -> None:
        """Run `work` once the job's current step has returned. Like a step, it must be safe to repeat."""
        with self._changed:
            self._work[name] = work
            self._unlaunched.append(name)

    def wait(self, seconds: float) -> None:
        """Wait for a part to end, unless one has ended since the last call."""
        with self._changed:
            self._changed.wait_for(lambda: self._ended, seconds)
            self._ended = False

    def raise_fault(self) -> None:
        """Raise what a part ended with, if one has."""
        with self._changed:
            if self._faults:
                raise self._faults.pop(0)

    def finish(self, closing: threading.Event) -> None:
        """Wait for the parts that have been launched to end by themselves, or for `closing`."""
        with self._changed:
            while set(self._work) - set(self._unlaunched) and not closing.is_set():
                self._changed.wait(0.1)

    def halt(self) -> None:
        """Stop every part, and wait until they have stopped."""
        self.halting.set()
        with self._changed:
            for name in self.to_launch():
                del self._work[name]
            self._changed.wait_for(lambda: not self._work)
            self._faults.clear()
        self.halting.clear()

    def to_launch(self) -> list[str]:
        with self._changed:
            names, self._unlaunched = self._unlaunched, []
        return names

    def run(self, name: str) -> None:
        try:
            self._work[name]()
        except Exception as fault:
            self.end(name, fault)
        else:
            self.end(name)

    def end(self, name: str, fault: Exception | None = None) -> None:
        with self._changed:
            self._faults += [fault] if fault else []
            del self._work[name]
            self._ended = True
            self._changed.notify_all()
