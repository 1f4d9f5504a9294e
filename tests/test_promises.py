"""docs/promises.md names only tests that CI runs, and gives the constants' present values."""

import ast
import importlib
import re
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
ROWS = [line for line in (ROOT / "docs/promises.md").read_text().splitlines() if line.startswith("| ")][2:]


@cache
def run_by_ci(path):
    if not (file := ROOT / "docs" / path).exists():
        return set()
    body = ast.parse(file.read_text()).body
    marks = [ast.unparse(node) for node in body if isinstance(node, ast.Assign) and "pytestmark" in ast.unparse(node)]
    functions = (node for node in body if isinstance(node, ast.FunctionDef) and "mark.long" not in "".join(marks))
    return {one.name for one in functions if "pytest.mark.long" not in map(ast.unparse, one.decorator_list)}


def faults(row):
    named = re.findall(r"\[(\w+)\]\((\.\./tests/[\w/]+\.py)\)", row)
    if not (named or row.startswith("| **")):
        yield "It names no test."
    yield from (f"CI runs no test_{name} in {path}." for name, path in named if f"test_{name}" not in run_by_ci(path))
    for module, name, value in re.findall(r"`([\w.]+)\.([A-Z_]+) = ([\d,.]+)`", row):
        within = "workshops." * module.startswith(("software", "minecraft", "writing"))
        if getattr(importlib.import_module(f"bobcrew.{within}{module}"), name, None) != float(value.replace(",", "")):
            yield f"{module}.{name} is not {value}."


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
    ],
)
def test_a_row_that_does_not_hold_is_found(row):
    assert len(list(faults(row))) == 1
