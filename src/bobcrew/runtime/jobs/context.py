"""All that a running job may use: progress, notes, decisions, spend, cancellation and artifacts."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from pydantic import TypeAdapter
from sqlalchemy.orm import Session

from bobcrew.runtime import artifacts, outbox, processes, spend
from bobcrew.runtime.decisions import Decision
from bobcrew.runtime.errors import BobError
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs.records import Job, Note
from bobcrew.runtime.leases import Lease
from bobcrew.runtime.progress import Progress

T = TypeVar("T")
_CHILD = "running process"


class Cancelled(BobError):
    """The user ended the job. A workshop may catch this to put its work away and report on it."""


class Suspended(Exception):
    """The job stops unfinished, to go on later: its process is closing, or it waits for an answer."""


@dataclass(frozen=True, kw_only=True)
class Context:
    home: Home
    """Bob's home, under the settings that the job was approved with."""
    job: Job
    leases: Sequence[Lease]
    closing: threading.Event

    @contextmanager
    def write(self) -> Iterator[Session]:
        """A transaction that fails if another process has taken the job over."""
        with self.home.store.write() as session:
            for lease in self.leases:
                lease.fence(session)
            yield session

    def check(self) -> None:
        """Raise if the job must stop. Call it often in long steps, and before any change outside the store."""
        with self.home.store.read() as session:
            for lease in self.leases:
                lease.fence(session)
            if session.get_one(Job, self.job.id).cancelling:
                raise Cancelled("The job was cancelled.")
        if self.closing.is_set():
            raise Suspended

    def progress(self, text: str, fraction: float | None = None) -> None:
        with self.write() as session:
            session.add(Progress(job=self.job.id, text=text, fraction=fraction))

    def recall(self, key: str, kind: type[T]) -> T | None:
        with self.home.store.read() as session:
            note = session.get(Note, (self.job.id, key))
        return TypeAdapter(kind).validate_json(note.value) if note else None

    def note(self, session: Session, key: str, value: object) -> None:
        session.merge(Note(job=self.job.id, key=key, value=TypeAdapter(object).dump_json(value).decode()))

    def once(self, key: str, kind: type[T], step: Callable[[], T]) -> T:
        """The outcome of `step`, which runs only if no earlier run of this job finished it."""
        outcome = self.recall(key, kind)
        if outcome is None:
            outcome = step()
            with self.write() as session:
                self.note(session, key, outcome)
        return outcome

    def decide(self, key: str, question: str, options: Sequence[str]) -> str:
        """The user's answer. Until there is one the job is suspended, and holds no process."""
        with self.write() as session:
            decision = session.get(Decision, (self.job.id, key))
            if decision and decision.answer:
                return decision.answer
            if decision is None:
                decision = Decision(job=self.job.id, key=key, question=question, options=list(options))
                session.add(decision)
                if self.job.room:
                    outbox.post(session, self.job.room, outbox.Reply(text=decision.prompt))
        raise Suspended

    def spend(self, usage: spend.Usage, purpose: str) -> None:
        spend.record(self.home.store, usage, purpose=purpose, job=self.job.id)

    def keep(self, name: str, data: bytes) -> artifacts.Artifact:
        return artifacts.keep(self.home.store, name, data)

    @property
    def watch(self) -> processes.Watch:
        """Ties a long command to this job: it ends when the job stops, or when a later run finds it still going."""
        return processes.Watch(started=self._note_child, check=self.check)

    def end_orphan(self) -> None:
        if child := self.recall(_CHILD, str):
            processes.end(child)

    def _note_child(self, identity: str) -> None:
        with self.write() as session:
            self.note(session, _CHILD, identity)
