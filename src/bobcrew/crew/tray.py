"""Keeps a person's files in a room until a flow takes them."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import bindparam, delete, select
from sqlalchemy.orm import Mapped, Session, mapped_column

from bobcrew.bots import needs
from bobcrew.bots.reminding.agenda import SCHEDULE
from bobcrew.crew import enclosing, intent
from bobcrew.crew import flow as flows
from bobcrew.crew.flow import Flow
from bobcrew.runtime.inbox import Message
from bobcrew.runtime.received.kinds import Kind, Received
from bobcrew.runtime.store.tables import Now, Serial, Table

KEPT_SECONDS = 24 * 60 * 60
FRESH_SECONDS = 30 * 60
"""For so long a file that waits goes with the next request, though that does not mention it."""
FOLLOW_UP_SECONDS = 10 * 60
"""For so long a short question may be about a file that was talked over."""


class KeptFile(Table):
    __tablename__ = "kept_files"

    id: Mapped[Serial]
    room: Mapped[str] = mapped_column(index=True)
    sender: Mapped[str]
    file: Mapped[dict[str, Any]]
    since: Mapped[Now]
    """When it came, or was first talked over."""
    waits: Mapped[bool]
    """Whether nothing has been done with it yet."""

    @property
    def received(self) -> Received:
        return Received.model_validate(self.file)

    @property
    def age(self) -> float:
        return time.time() - self.since


_OWN = (
    select(KeptFile)
    .filter_by(room=bindparam("room"), sender=bindparam("sender"))
    .where(KeptFile.since >= bindparam("since"))
    .order_by(KeptFile.id)
)


@dataclass(frozen=True)
class Tray:
    """What the sender of `message` has left in `room`. Nobody else's files are in it."""

    room: str
    message: Message

    def put(self, session: Session, files: Sequence[Received]) -> None:
        session.execute(delete(KeptFile).where(KeptFile.since < time.time() - KEPT_SECONDS))
        held = {row.received: row for row in self._rows(session)}
        after = enclosing.merged(held, files)
        for row in (row for file, row in held.items() if file not in after):
            session.delete(row)
        session.add_all(
            KeptFile(room=self.room, sender=self._sender, file=file.model_dump(mode="json"), waits=True)
            for file in after
            if file not in held
        )

    def waiting(self, session: Session) -> list[Received]:
        return [row.received for row in self._rows(session) if row.waits]

    def meant(self, session: Session, text: str, *, anew: bool) -> list[Received]:
        """Those that go with `text`. Unless it asks for something `anew`, "it" is the work in hand."""
        return self._meant(self._rows(session), text, anew=anew)

    def _meant(self, rows: Sequence[KeptFile], text: str, *, anew: bool) -> list[Received]:
        def is_meant(row: KeptFile) -> bool:
            file, fresh = row.received, row.age < FRESH_SECONDS
            if file.message == self.message.id or enclosing.is_named(file, text):
                return True
            # A schematic would take the place of whatever else was asked for.
            if row.waits and fresh and file.kind is not Kind.SCHEMATIC:
                return True
            return (row.waits or fresh) and (enclosing.is_described(file, text) or (anew and enclosing.points(text)))

        return [row.received for row in rows if is_meant(row)]

    def in_view(self, session: Session, flow: Flow) -> tuple[Received, ...]:
        """What bots are shown as they answer the message, in a room whose flow is `flow`."""
        text, is_open = self.message.text, flow.is_open and not flow.resting
        if self.message.role == SCHEDULE or (needs.is_greeting(text) and not self.message.files):
            return ()
        rows = self._rows(session)
        files = self._meant(rows, text, anew=not is_open)
        asks = intent.inquires(text) or text.endswith("?")
        if asks and not (files or is_open) and len(text.split()) <= needs.MAX_FOLLOW_UP_WORDS:
            files = [row.received for row in rows if not row.waits and row.age < FOLLOW_UP_SECONDS]
        return enclosing.merged(flow.request.files if is_open else (), files)

    def set_aside(self, session: Session, files: Sequence[Received]) -> None:
        """From now on they go only with a message that refers to them."""
        for row in self._holding(session, files):
            row.since, row.waits = time.time() if row.waits else row.since, False

    def remove(self, session: Session, files: Sequence[Received]) -> None:
        for row in self._holding(session, files):
            session.delete(row)

    def release(self, session: Session, flow: Flow) -> None:
        """Call it as `flow` is stored. A project keeps its files to itself."""
        if flow.kind in (flows.Kind.PROJECT, flows.Kind.EXPLORE):
            self.remove(session, flow.request.files)
        elif flow.kind is not flows.Kind.UNSURE:
            self.set_aside(session, flow.request.files)

    @property
    def _sender(self) -> str:
        # One who is on this machine is the same person, whether or not `bob serve` takes the turn.
        return "terminal" if self.message.folder else self.message.sender

    def _holding(self, session: Session, files: Sequence[Received]) -> list[KeptFile]:
        wanted = {(file.hash, file.message) for file in files}
        rows = self._rows(session) if files else ()
        return [row for row in rows if (row.received.hash, row.received.message) in wanted]

    def _rows(self, session: Session) -> Sequence[KeptFile]:
        own = {"room": self.room, "sender": self._sender, "since": time.time() - KEPT_SECONDS}
        return session.scalars(_OWN, own).all()
