"""The discoveries that landed on a branch."""

from sqlalchemy import ForeignKey, select
from sqlalchemy.orm import Mapped, Session, mapped_column

from bobcrew.runtime.store.tables import Now, Table


class Discovery(Table):
    __tablename__ = "discoveries"

    job: Mapped[str] = mapped_column(ForeignKey("jobs.id"), primary_key=True)
    repository: Mapped[int] = mapped_column(ForeignKey("repositories.id"), index=True)
    branch: Mapped[str]
    commit: Mapped[str]
    question: Mapped[int | None]
    """The id of the question of what to do next, unless Bob chose without asking."""
    created: Mapped[Now]


def latest(session: Session, repository: int) -> Discovery | None:
    theirs = select(Discovery).where(Discovery.repository == repository)
    return session.scalars(theirs.order_by(Discovery.created.desc()).limit(1)).first()
