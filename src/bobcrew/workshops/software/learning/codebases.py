"""The measures of each repository's code, kept until its commit changes."""

from pathlib import Path

from sqlalchemy import BigInteger, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from bobcrew.runtime.store.database import Store
from bobcrew.runtime.store.tables import Table
from bobcrew.workshops.software import measuring
from bobcrew.workshops.software.learning.advice import Codebase


class CodebaseRow(Table):
    __tablename__ = "codebases"

    repository: Mapped[int] = mapped_column(ForeignKey("repositories.id"), primary_key=True)
    commit: Mapped[str]
    lines: Mapped[int] = mapped_column(BigInteger)
    test_files: Mapped[int]


def measured(store: Store, repository: int, root: Path, commit: str | None) -> Codebase:
    if commit is None:
        return Codebase()
    with store.read() as session:
        row = session.get(CodebaseRow, repository)
    if row is None or row.commit != commit:
        measures = measuring.measure(root, commit)
        row = CodebaseRow(repository=repository, commit=commit, lines=measures.lines, test_files=measures.test_files)
        with store.write() as session:
            session.merge(row)
    return Codebase(row.lines, row.test_files)
