"""How every command prints: results on standard output, as text or as one JSON object; the rest on standard error."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from contextvars import ContextVar

as_json: ContextVar[bool] = ContextVar("as_json", default=False)

# A model or an agent must not be able to move the cursor over what Bob has printed.
_CONTROL = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def result(text: str, /, **fields: object) -> None:
    if as_json.get():
        print(json.dumps(fields, default=str), flush=True)
    elif text:
        print(_CONTROL.sub("", text), flush=True)


def note(text: object) -> None:
    print(_CONTROL.sub("", str(text)), file=sys.stderr, flush=True)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    cells = [list(header), *([" ".join(str(cell).split()) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def can_prompt() -> bool:
    return not as_json.get() and sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()
