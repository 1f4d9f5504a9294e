"""Wakes the threads of this process that wait for a change to the store. Other processes find out by looking."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sqlalchemy.orm import Session

from bobcrew.runtime.store.sessions import afterwards


class Bell:
    def __init__(self) -> None:
        self._listeners: list[Callable[[], object]] = []

    def ring(self) -> None:
        for listener in list(self._listeners):
            listener()

    def ring_after(self, session: Session) -> None:
        """Once the transaction has been committed."""
        afterwards(session).add(self.ring)

    @contextmanager
    def heard_by(self, listener: Callable[[], object]) -> Iterator[None]:
        """`listener` is called on the thread that rings, so it must only wake another."""
        self._listeners.append(listener)
        try:
            yield
        finally:
            self._listeners.remove(listener)
