"""docs/promises.md names only tests that CI runs, and gives the constants' present values."""

import ast
import importlib
import re
from datetime import timedelta
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
ROWS = [line for line in (ROOT / "docs/promises.md").read_text().splitlines() if line.startswith("| ")][2:]
WORKSHOPS = ("software", "minecraft", "writing", "interviews")


@cache
def run_by_ci(path):
    if not (file := ROOT / "docs" / path).exists():
        return set()
    body = ast.parse(file.read_text()).body
    marks = [ast.unparse(node) for node in body if isinstance(node, ast.Assign) and "pytestmark" in ast.unparse(node)]
    functions = (node for node in body if isinstance(node, ast.FunctionDef) and "mark.long" not in "".join(marks))
    return {one.name for one in functions if "pytest.mark.long" not in map(ast.unparse, one.decorator_list)}


def value_of(module, name):
    """Of a constant or of one of its fields. Of a setting it is the default."""
    found = importlib.import_module(f"bobcrew.{'workshops.' * module.startswith(WORKSHOPS)}{module}")
    for part in name.split("."):
        fields = found.model_fields if isinstance(found, type) and hasattr(found, "model_fields") else {}
        found = fields[part].default if part in fields else getattr(found, part)
    return found


def written(value):
    if isinstance(value, timedelta):
        return written(value.total_seconds())
    if isinstance(value, int | float):
        return f"{round(value, 3):,}".removesuffix(".0")
    parts = value if isinstance(value, tuple) else value.values() if isinstance(value, dict) else vars(value).values()
    return f"({', '.join(map(written, parts))})"


def faults(row):
    named = re.findall(r"\[(\w+)\]\((\.\./tests/[\w/]+\.py)\)", row)
    if not (named or row.startswith("| **")):
        yield "It names no test."
    yield from (f"CI runs no test_{name} in {path}." for name, path in named if f"test_{name}" not in run_by_ci(path))
    module = ""
    for constant in re.findall(r"`([^`]+)`", row.split("|")[2]):
        given, name, value = re.fullmatch(r"((?:[a-z]\w*\.)*)(\S+) = (.+)", constant).groups()
        module = given.removesuffix(".") or module
        try:
            if written(value_of(module, name)) != value:
                yield f"{module}.{name} is not {value}."
        except (ImportError, AttributeError):
            yield f"There is no {module}.{name}."


def test_every_row_holds():
    assert ROWS
    assert [fault for row in ROWS for fault in faults(row)] == []


@pytest.mark.parametrize(
    "row",
    [
        "| Words alone | | |",
        "| Gone | | [nothing](../tests/test_promises.py) |",
        "| Moved | | [every_row_holds](../tests/test_elsewhere.py) |",
        "| Changed | `crew.flow.MAX_QUESTIONS = 800` | [every_row_holds](../tests/test_promises.py) |",
        "| Renamed | `crew.flow.NO_SUCH = 8` | [every_row_holds](../tests/test_promises.py) |",
        "| Default | `runtime.settings.Settings.retro_every = 500` | [every_row_holds](../tests/test_promises.py) |",
    ],
)
def test_a_row_that_does_not_hold_is_found(row):
    assert len(list(faults(row))) == 1
