"""How every command prints: results on standard output, as text or as one JSON object; the rest on standard error."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from bobcrew.runtime.layout import printable
from bobcrew.runtime.layout import table as table

as_json: ContextVar[bool] = ContextVar("as_json", default=False)
_gathered: ContextVar[list[str] | None] = ContextVar("gathered", default=None)
_held: ContextVar[dict[str, object] | None] = ContextVar("held", default=None)


def result(text: str, /, **fields: object) -> None:
    if (texts := _gathered.get()) is not None:
        texts.append(printable(text))
    elif as_json.get() and (kept := _held.get()) is not None:
        kept.update(fields)
    elif as_json.get():
        print(json.dumps(fields, default=str), flush=True)
    elif text:
        print(printable(text), flush=True)


def spoken(speaker: str, text: str, files: Sequence[str]) -> str:
    return "\n".join([f"{speaker}: {text}", *(f"  {file}" for file in files), ""])


def note(text: object) -> None:
    print(printable(str(text)), file=sys.stderr, flush=True)


@contextmanager
def gathered() -> Iterator[list[str]]:
    """Meanwhile the text of each result is put in a list, and not printed."""
    texts: list[str] = []
    gathering, as_text = _gathered.set(texts), as_json.set(False)
    try:
        yield texts
    finally:
        _gathered.reset(gathering)
        as_json.reset(as_text)


@contextmanager
def held() -> Iterator[dict[str, object]]:
    """Meanwhile no JSON is printed. The fields of each result are collected, for one object to hold them all."""
    fields: dict[str, object] = {}
    holding = _held.set(fields)
    try:
        yield fields
    finally:
        _held.reset(holding)


def can_prompt() -> bool:
    return not as_json.get() and sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()
