"""The base of every table. A table is declared beside the code that owns it, and created by a migration."""

import time
from typing import Annotated, Any, ClassVar

from sqlalchemy import JSON, BigInteger, ColumnElement, Double, Integer, Text
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.orm import DeclarativeBase, QueryableAttribute, mapped_column
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

WHOLE = BigInteger().with_variant(Integer, "sqlite")
"""64 bits on both. SQLite numbers rows by itself only in a column that is declared INTEGER."""
Serial = Annotated[int, mapped_column(primary_key=True)]
Key = Annotated[str, mapped_column(primary_key=True)]
Now = Annotated[float, mapped_column(default=time.time)]
"""Seconds since the epoch, set when the row is added."""


class Table(DeclarativeBase):
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        str: Text,
        int: WHOLE,
        float: Double,
        dict[str, Any]: JSON(none_as_null=True),
        list[str]: JSON,
        list[dict[str, str]]: JSON,
    }


class _Searchable(FunctionElement[Any]):
    type, inherit_cache = JSON(), True


@compiles(_Searchable)
def _as_it_is(element: _Searchable, compiler: SQLCompiler, **how: Any) -> str:
    return compiler.process(element.clauses, **how)


@compiles(_Searchable, "postgresql")
def _without_nul(element: _Searchable, compiler: SQLCompiler, **how: Any) -> str:
    return rf"replace({compiler.process(element.clauses, **how)}::text, E'\\u0000', E'\\ufffd')::json"


def text_at(column: QueryableAttribute[Any], key: str) -> ColumnElement[str]:
    """A field of a JSON column. PostgreSQL keeps a NUL in JSON, but its own operators fail on such a value."""
    field: ColumnElement[str] = _Searchable(column)[key].as_string()
    return field
