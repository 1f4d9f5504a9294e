"""All that a running job may use: progress, notes, decisions, spend, cancellation, steering and artifacts."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import Any, TypeVar

from sqlalchemy import delete
from sqlalchemy.orm import Session

from bobcrew.runtime import artifacts, asking, desktop, outbox, processes, reasons, spend, teaching
from bobcrew.runtime.decisions import Decision
from bobcrew.runtime.errors import BobError
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs import notebook, steering
from bobcrew.runtime.jobs.notebook import CHILD, noted, notes
from bobcrew.runtime.jobs.parts import Parts
from bobcrew.runtime.jobs.records import Job, Note
from bobcrew.runtime.leases import Lease
from bobcrew.runtime.progress import Progress
from bobcrew.runtime.store import clock
from bobcrew.runtime.store.database import StoreFailed

T = TypeVar("T")
SENDER = "sender"
"""In `memory`, what a notification is said to come from."""
_LOGGED = "reason for"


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
    draining: threading.Event = field(default_factory=threading.Event)
    """Set while the worker waits for the steps under way, so that one which is only waiting should end."""
    moved: bool = False
    """Whether another home had the job before this run, so that any files of it here are old."""
    parts: Parts = field(default_factory=Parts)
    memory: dict[str, Any] = field(default_factory=dict)
    """What a workshop keeps between steps for as long as this process has the job, such as its parts' locks."""

    @contextmanager
    def write(self) -> Iterator[Session]:
        """A transaction that fails if another process has taken the job over."""
        with self.home.store.write() as session:
            for lease in self.leases:
                lease.fence(session)
            yield session

    def check(self) -> None:
        """Raise if the job must stop. Call it often in long steps, and before any change outside the store."""
        try:
            self._confirm()
        except StoreFailed:
            # The database may have restarted under this one look, which is no reason to end an agent.
            self._confirm()
        if self.closing.is_set() or self.parts.halting.is_set():
            raise Suspended

    def _confirm(self) -> None:
        with self.home.store.read() as session:
            for lease in self.leases:
                lease.confirm(session)
            if session.get_one(Job, self.job.id).cancelling:
                raise Cancelled("The job was cancelled.")

    @property
    def has_turn(self) -> bool:
        """Whether it holds its resource. A job that is cancelled or asked about out of turn does not."""
        return any(lease.resource == self.job.resource for lease in self.leases)

    @property
    def is_away(self) -> bool:
        """Whether another home submitted the job, so that the folders and settings here are not its user's."""
        return self.home.store.is_shared and self.job.home not in (None, self.home.id)

    @property
    def paused(self) -> bool:
        with self.home.store.read() as session:
            return session.get_one(Job, self.job.id).paused

    def steering(self, part: str | None = None) -> Sequence[steering.Steer]:
        with self.home.store.read() as session:
            return steering.sent(session, self.job.id, part)

    def progress(self, text: str, fraction: float | None = None) -> None:
        with self.write() as session:
            session.add(Progress(job=self.job.id, text=text, fraction=fraction))

    def explain(self, step: str) -> None:
        """In educational mode, say what a step does and why, the first time that this run of the job takes it."""
        text, mine = f"{teaching.PREFIX} {teaching.lesson(step)}", object()
        # Parts run side by side, and `setdefault` lets only one of them in.
        if self.home.settings.educational and self.memory.setdefault(text, mine) is mine:
            self.progress(text)

    def reason(self, session: Session, kind: reasons.Kind, what: str, why: str, *, key: str | None = None) -> None:
        """Log a decision for `bob why`. A step that may be repeated gives a `key`, and is logged once."""
        if key is None or self.recall(f"{_LOGGED} {key}", bool, session) is None:
            reasons.record(session, kind, what, why, job=self.job.id)
            if key:
                self.note(session, f"{_LOGGED} {key}", True)

    def veto(self, what: str, why: str, *, key: str) -> None:
        with self.write() as session:
            self.reason(session, reasons.Kind.VETOED, what, why, key=key)

    def act(self, what: str, why: str, *, key: str) -> None:
        with self.write() as session:
            self.reason(session, reasons.Kind.ACTED, what, why, key=key)

    def tell(self, text: str) -> None:
        """Progress that the user must not miss."""
        with self.write() as session:
            session.add(Progress(job=self.job.id, text=text))
            if self.job.room:
                outbox.post(session, self.job.room, outbox.Reply(text=text))
        self.notify(text)

    def notify(self, text: str) -> None:
        if self.home.settings.notify:
            desktop.notify(f"{self.memory.get(SENDER, 'Bob')}: {self.job.title}", text)

    def recall(self, key: str, kind: type[T], session: Session | None = None) -> T | None:
        with nullcontext(session) if session else self.home.store.read() as reading:
            return noted(reading, self.job.id, key, kind)

    def recall_all(self, prefix: str, kind: type[T]) -> dict[str, T]:
        with self.home.store.read() as session:
            return notes(session, self.job.id, prefix, kind)

    def forget(self, session: Session, key: str) -> None:
        session.execute(delete(Note).where(Note.job == self.job.id, Note.key == key))

    def note(self, session: Session, key: str, value: object) -> None:
        notebook.write(session, self.job.id, key, value)

    def once(self, key: str, kind: type[T], step: Callable[[], T]) -> T:
        """The outcome of `step`, which runs only if no earlier run of this job finished it."""
        outcome = self.recall(key, kind)
        if outcome is None:
            outcome = step()
            with self.write() as session:
                self.note(session, key, outcome)
        return outcome

    def decide(self, key: str, question: str, options: Sequence[str] | asking.Step, *, aside: bool = False) -> str:
        """The user's answer. Until there is one the job is suspended, and holds no process.

        Given a step, the rule for asking may take its first option instead. Bare options are always asked.
        With `aside`, for a job that has not touched its resource, it also gives up its place in the line.
        """
        step = options if isinstance(options, asking.Step) else asking.choice("go on", options)
        with self.write() as session:
            decision = session.get(Decision, (self.job.id, key))
            if decision and decision.answer:
                return decision.answer
            if new := decision is None:
                decision = Decision(job=self.job.id, key=key, question=question, aside=aside, asked=time.time())
                decision.options = [option.name for option in step.options]
                decision.trade_offs = {option.name: option.trade_off for option in step.options if option.trade_off}
                session.add(decision)
                ruling = asking.weigh(step, self.home.settings.ask)
                if not ruling.ask:
                    decision.answer, decision.answered = decision.options[0], time.time()
                    self.reason(session, reasons.Kind.ACTED, f"Chose to {step.what}. {question}", ruling.reason)
                    return decision.answer
                self.reason(session, reasons.Kind.ASKED, question, ruling.reason)
                if self.job.room:
                    outbox.post(session, self.job.room, outbox.Reply(text=decision.prompt, offer=decision.offer))
        if new:
            self.notify(question)
        raise Suspended

    def postpone(self) -> None:
        """Have workers leave the job alone for a while once it is suspended, as if it had just been queued."""
        with self.write() as session:
            job = session.get_one(Job, self.job.id)
            job.dispatched, job.worker = clock.now(session), None

    def publish(self, facts: dict[str, Any]) -> None:
        """Say how the job stands, for programs that ask while it waits."""
        with self.write() as session:
            session.get_one(Job, self.job.id).interim = facts

    def spend(self, usage: spend.Usage, purpose: str) -> None:
        spend.record(self.home.store, usage, purpose=purpose, job=self.job.id)

    def keep(self, name: str, data: bytes) -> artifacts.Artifact:
        return artifacts.keep(self.home.store, name, data)

    @property
    def watch(self) -> processes.Watch:
        """Ties a long command to this job: it ends when the job stops, or when a later run finds it still going."""
        return processes.Watch(started=self._note_child, ended=self._forget_child, check=self.check)

    def end_orphans(self) -> None:
        for key, child in self.recall_all(CHILD, str).items():
            processes.end(child)
            with self.write() as session:
                self.forget(session, key)

    def _note_child(self, identity: str) -> None:
        with self.write() as session:
            self.note(session, f"{CHILD} {identity}", identity)

    def _forget_child(self, identity: str) -> None:
        with self.home.store.write() as session:
            self.forget(session, f"{CHILD} {identity}")
