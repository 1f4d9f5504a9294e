"""A home's store from outside, on whichever database the test runs on."""

import gc
import os
from contextlib import contextmanager

from sqlalchemy import create_engine, inspect, text


@contextmanager
def connected(home):
    """A transaction that migrates nothing."""
    url = os.environ.get("BOB_DATABASE_URL", "").replace("postgresql:", "postgresql+psycopg:")
    engine = create_engine(url or f"sqlite:///{home / 'bob.db'}")
    try:
        with engine.begin() as connection:
            yield connection
    finally:
        engine.dispose()


def sql(home, statement, **values):
    with connected(home) as connection:
        result = connection.execute(text(statement), values)
        return [tuple(row) for row in result] if result.returns_rows else None


def contents(home):
    """Every row of every table, DBOS's too, and the numbers that PostgreSQL would give out next."""
    with connected(home) as connection:
        shared, found = connection.dialect.name == "postgresql", inspect(connection)
        schemas = {"public", "dbos"} & set(found.get_schema_names()) if shared else {"main"}
        names = [f"{schema}.{name}" for schema in schemas for name in found.get_table_names(schema)]
        names += ["pg_sequences"] * shared
        return {name: sorted(map(repr, connection.execute(text(f"SELECT * FROM {name}")))) for name in names}


def files_of(folder):
    """This process lets go of its connections first, as reading a file would cost them their locks."""
    gc.collect()
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in folder.rglob("*")}
