"""The one progress event, which every channel renders."""

from collections.abc import Sequence

from sqlalchemy import ForeignKey, select
from sqlalchemy.orm import Mapped, mapped_column

from bobcrew.runtime.store.database import Store
from bobcrew.runtime.store.tables import Now, Serial, Table


class Progress(Table):
    __tablename__ = "progress"

    id: Mapped[Serial]
    job: Mapped[str] = mapped_column(ForeignKey("jobs.id"), index=True)
    at: Mapped[Now]
    text: Mapped[str]
    fraction: Mapped[float | None]
    """How much of the job is done, from 0 to 1, where the workshop can tell."""

    def __str__(self) -> str:
        return self.text if self.fraction is None else f"[{self.fraction:4.0%}] {self.text}"


def since(store: Store, job: str, after: int = 0) -> Sequence[Progress]:
    with store.read() as session:
        return session.scalars(
            select(Progress).where(Progress.job == job, Progress.id > after).order_by(Progress.id)
        ).all()
