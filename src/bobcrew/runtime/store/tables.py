"""The base of every table. A table is declared beside the code that owns it, and created by a migration."""

import time
from typing import Annotated, Any, ClassVar

from sqlalchemy import JSON, Double, Text
from sqlalchemy.orm import DeclarativeBase, mapped_column

Serial = Annotated[int, mapped_column(primary_key=True)]
Key = Annotated[str, mapped_column(primary_key=True)]
Now = Annotated[float, mapped_column(default=time.time)]
"""Seconds since the epoch, set when the row is added."""


class Table(DeclarativeBase):
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        str: Text,
        float: Double,
        dict[str, Any]: JSON(none_as_null=True),
        list[str]: JSON,
        list[dict[str, str]]: JSON,
    }
