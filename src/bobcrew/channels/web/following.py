"""What the store shows of a message that was handed to `bob serve`, while its answer is awaited."""

from sqlalchemy import select

from bobcrew.bots import roster
from bobcrew.channels import exchanges
from bobcrew.channels.exchanges import Line
from bobcrew.channels.web.intake import Keyed
from bobcrew.runtime.home import Home
from bobcrew.runtime.inbox import Message, Outcome
from bobcrew.runtime.outbox import OutboxRow
from bobcrew.runtime.progress import Progress


class Following:
    def __init__(self, home: Home, room: str, key: str) -> None:
        self._home, self._key = home, (room, key)
        self._reply = self._event = 0

    def message(self) -> Message | None:
        with self._home.store.read() as session:
            keyed = session.get(Keyed, self._key)
            return session.get(Message, keyed.message) if keyed else None

    def news(self) -> tuple[list[tuple[str, Line]], list[Progress]]:
        """Since the last call: the replies ahead of its jobs, each with its speaker's name, and the progress."""
        if not ((message := self.message()) and message.outcome and message.outcome["jobs"]):
            return [], []
        outcome = Outcome.model_validate(message.outcome)
        replies = select(OutboxRow).where(OutboxRow.id.in_(outcome.replies), OutboxRow.id > self._reply)
        events = select(Progress).where(Progress.job.in_(outcome.jobs), Progress.id > self._event)
        with self._home.store.read() as session:
            rows = session.scalars(replies.order_by(OutboxRow.id)).all()
            progress = session.scalars(events.where(Progress.at >= message.received).order_by(Progress.id)).all()
        self._reply, self._event = rows[-1].id if rows else self._reply, progress[-1].id if progress else self._event
        lines = [(roster.load(self._home).name_of(row.bot), exchanges.line(self._home, row.reply)) for row in rows]
        return lines, list(progress)
