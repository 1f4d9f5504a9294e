"""Carries every row from one store to another, a few at a time, and reads them back."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import JSON, Column, Connection, MetaData, Table, Text, cast, column, func, select, table, text
from sqlalchemy.exc import IntegrityError

from bobcrew.runtime.errors import Refused
from bobcrew.runtime.store import postgres
from bobcrew.runtime.store.database import Store, StoreFailed

ROWS_AT_ONCE = 200
_LARGE = ("artifacts", "approvals", "job_notes", "jobs")
"""One row of these can take megabytes."""
LARGE_ROWS_AT_ONCE = 4


@dataclass
class Carried:
    rows: dict[str, int] = field(default_factory=dict)
    """By table."""
    changed: Counter[str] = field(default_factory=Counter)
    """By column, how many values PostgreSQL could not hold as they were."""


def tables_of(embedded: Store) -> list[Table]:
    """Each after those that it refers to. SQLite is asked, as a PostgreSQL database may have others' tables too."""
    with embedded.read() as session:
        (found := MetaData()).reflect(session.connection())
    return [each for each in found.sorted_tables if each.name != "alembic_version"]


def carry(source: Store, target: Store, last_check: Callable[[], None] = lambda: None) -> Carried:
    """All in one transaction, between a SQLite store and a PostgreSQL one. `last_check` may still undo it."""
    tables, carried = tables_of(source if target.is_shared else target), Carried()
    with target.write() as writing:
        into = writing.connection()
        _refuse_if_used(into, tables, target.place)
        with source.read() as reading:
            sent = [_send(reading.connection(), into, each, carried) for each in tables]
        for each, digest in zip(tables, sent, strict=True):
            if sum(_digest(row) for batch in _batches(into, each) for row in batch) != digest:
                raise StoreFailed(f"{target.place} gave other rows of {each.name} back, so nothing is kept there.")
        last_check()
    return carried


def _refuse_if_used(into: Connection, tables: Sequence[Table], place: str) -> None:
    if used := [each.name for each in tables if into.scalar(select(1).select_from(each).limit(1))]:
        message = f"{place} already holds data ({', '.join(used[:3])}). Set BOB_DATABASE_URL to a new, empty database."
        raise Refused(message).as_logged()


def _send(source: Connection, into: Connection, each: Table, carried: Carried) -> int:
    # Columns without types take JSON as the text that it is.
    adding = table(each.name, *(column(name) for name in each.c.keys())).insert()  # noqa: SIM118
    digest = carried.rows[each.name] = 0
    for batch in _batches(source, each):
        if into.dialect.name == "postgresql":
            batch = [[_held(*pair, carried) for pair in zip(each.c, row, strict=True)] for row in batch]
        try:
            into.execute(adding, [dict(zip(each.c.keys(), row, strict=True)) for row in batch])
        except IntegrityError as error:
            reason = str(error.orig).splitlines()[0]
            raise StoreFailed(f"A row of {each.name} does not fit: {reason}. Nothing is copied.") from None
        digest += sum(map(_digest, batch))
        carried.rows[each.name] += len(batch)
    _continue_numbering(source, into, each)
    return digest


def _batches(source: Connection, each: Table) -> Iterator[Sequence[Sequence[Any]]]:
    query = select(*(cast(part, Text) if isinstance(part.type, JSON) else part for part in each.c))
    query = query.order_by(*([text("rowid")] if source.dialect.name == "sqlite" else each.primary_key))
    size = LARGE_ROWS_AT_ONCE if each.name in _LARGE else ROWS_AT_ONCE
    with source.execute(query, execution_options={"yield_per": size}) as result:
        yield from result.partitions(size)


def _held(place: Column[Any], value: Any, carried: Carried) -> Any:
    if not isinstance(value, str):
        return value
    held = postgres.as_text(value)
    if isinstance(place.type, JSON) and ("NaN" in value or "Infinity" in value):
        odd: list[str] = []
        without = json.loads(value, parse_constant=odd.append)
        held = json.dumps(without) if odd else held
    if held != value:
        carried.changed[f"{place.table.name}.{place.name}"] += 1
    return held


def _digest(row: Sequence[Any]) -> int:
    """Their sum does not depend on the order of the rows."""
    short = [hashlib.sha256(value).digest() if isinstance(value, bytes) else value for value in row]
    return int.from_bytes(hashlib.sha256(ascii(short).encode()).digest())


def _continue_numbering(source: Connection, into: Connection, each: Table) -> None:
    """A deleted reminder's or memory's number is not given out again."""
    if (key := each.autoincrement_column) is None:
        return
    sequence, name = func.pg_get_serial_sequence(each.name, key.name), {"name": each.name}
    if into.dialect.name == "postgresql":
        given = source.scalar(text("SELECT seq FROM sqlite_sequence WHERE name = :name"), name)
        if last := max(given or 0, source.scalar(select(func.max(key))) or 0):
            into.execute(select(func.setval(sequence, last)))
    elif last := source.scalar(select(func.pg_sequence_last_value(sequence))):
        into.execute(text("DELETE FROM sqlite_sequence WHERE name = :name"), name)
        into.execute(text("INSERT INTO sqlite_sequence VALUES (:name, :last)"), {**name, "last": last})
