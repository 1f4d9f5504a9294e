"""Wakes the threads of this process that wait for a change to the store. Other processes find out by looking."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sqlalchemy import event
from sqlalchemy.orm import Session


class Bell:
    def __init__(self) -> None:
        self._listeners: list[Callable[[], object]] = []

    def ring(self) -> None:
        for listener in list(self._listeners):
            listener()

    def ring_after(self, session: Session) -> None:
        """Once the transaction has been committed."""
        if self._listeners and not session.info.get(self):
            session.info[self] = True
            event.listen(session, "after_commit", lambda _: self.ring(), once=True)

    @contextmanager
    def heard_by(self, listener: Callable[[], object]) -> Iterator[None]:
        """`listener` is called on the thread that rings, so it must only wake another."""
        self._listeners.append(listener)
        try:
            yield
        finally:
            self._listeners.remove(listener)
