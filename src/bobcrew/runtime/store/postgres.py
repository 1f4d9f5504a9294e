"""Connecting to PostgreSQL, so that it takes whatever SQLite would."""

import json
from typing import Any

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from bobcrew.runtime.errors import BadInput

_FORM = "BOB_DATABASE_URL must look like postgresql://user:password@host/database."


def address(url: str) -> URL:
    try:
        parsed = make_url(url).set(drivername="postgresql+psycopg")
    except (ArgumentError, ValueError) as error:
        raise BadInput(_FORM) from error
    # The rest of the password would be shown as the host's name.
    if "@" in f"{parsed.host}{parsed.database}":
        raise BadInput(f"{_FORM} Write an @ in the password as %40.")
    try:
        import psycopg  # noqa: F401
    except ImportError as error:
        raise BadInput("BOB_DATABASE_URL needs PostgreSQL's driver. Install `bobcrew[postgres]`.") from error
    return parsed


def as_text(value: str) -> str:
    """PostgreSQL's text cannot hold NUL."""
    return value.replace("\0", "\ufffd")


def as_json(value: object) -> str:
    """Its JSON has no NaN or Infinity, so they become null."""
    try:
        return json.dumps(value, allow_nan=False)
    except ValueError:
        return json.dumps(json.loads(json.dumps(value), parse_constant=lambda _: None))


def prepare(connection: Any, _: object) -> None:
    from psycopg.adapt import Loader
    from psycopg.types.string import StrDumperUnknown

    class WithoutNul(StrDumperUnknown):
        def dump(self, obj: str) -> Any:
            return super().dump(as_text(obj))

    class PlainNumber(Loader):
        """A sum of whole numbers would come as a Decimal, which neither JSON nor a float's arithmetic takes."""

        def load(self, data: Any) -> int | float:
            digits = bytes(data)
            return int(digits) if digits.lstrip(b"-").isdigit() else float(digits)

    connection.adapters.register_dumper(str, WithoutNul)
    connection.adapters.register_loader("numeric", PlainNumber)
