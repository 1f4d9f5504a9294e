"""`fixtures/interface.txt`, which has a line for each thing that programs rely on.

No line may go. To add the new ones, run `tests/interface` with RECORD=1.
"""

import os
from pathlib import Path

SNAPSHOT = Path(__file__).parents[1] / "fixtures" / "interface.txt"
RECORD = bool(os.environ.get("RECORD"))
TYPES = {str: "text", int: "number", float: "number", bool: "boolean", list: "list", dict: "object"}
MAPS = ("tables", "changed", "materials", "stacks", "trade_offs", "names", "affinities", "schema", "logs")
"""Their keys are data."""


def hold(kind, found):
    lines = set(SNAPSHOT.read_text().splitlines())
    kept = {line.removeprefix(f"{kind}: ") for line in lines if line.startswith(f"{kind}: ")}
    assert sorted(kept - found) == [], "Programs rely on these."
    if RECORD:
        SNAPSHOT.write_text("".join(f"{line}\n" for line in sorted(lines | {f"{kind}: {one}" for one in found})))
    else:
        assert sorted(found - kept) == [], "These become a promise. If that is meant, run this with RECORD=1."


def fields(value, path=""):
    if path and value is not None:
        yield f"{path} is {TYPES[type(value)]}"
    if isinstance(value, list):
        for item in value:
            yield from fields(item, f"{path}[]")
    elif isinstance(value, dict) and not path.endswith(MAPS):
        for key, item in value.items():
            yield f"{path}.{key}"
            yield from fields(item, f"{path}.{key}")
