"""A home's store from outside, on whichever database the test runs on."""

import os
from contextlib import contextmanager

from sqlalchemy import create_engine, text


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
