"""The session of one transaction.

Building a query takes SQLAlchemy longer than running it. So those that every message needs are built once, as
constants with a `bindparam` for each value, and so is the one behind `get`.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from sqlalchemy import Executable, bindparam, select
from sqlalchemy.orm import Session, class_mapper

HOME, SHARED = "home", "shared"
"""In a session's `info`: the folder of the home that opened it, and whether other homes may use its store."""
_AFTERWARDS = "afterwards"


class Transaction(Session):
    def get(self, entity: Any, ident: Any, **options: Any) -> Any:
        values = ident if isinstance(ident, tuple) else (ident,)
        if any(options.values()) or self.identity_key(entity, values) in self.identity_map:
            return super().get(entity, ident, **options)
        return self.scalar(_by_key(entity), {f"key{place}": value for place, value in enumerate(values)})


def afterwards(session: Session) -> set[Callable[[], object]]:
    """What is called once the transaction has been committed."""
    calls: set[Callable[[], object]] = session.info.setdefault(_AFTERWARDS, set())
    return calls


@cache
def _by_key(table: Any) -> Executable:
    columns = enumerate(class_mapper(table).primary_key)
    return select(table).where(*(column == bindparam(f"key{place}") for place, column in columns))
