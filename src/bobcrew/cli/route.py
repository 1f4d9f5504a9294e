"""`bob route`: how Bob reads messages, without acting on any."""

import json
import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from bobcrew.cli import output
from bobcrew.runtime import encoder, files
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import Home, open_home
from bobcrew.runtime.unicode import encodable

MAX_BYTES = 20_000_000
MAX_MESSAGES = 20_000
SHOWN_CHARACTERS = 70

_SHAPE = 'Write one object on each line, such as {"text": "hello"}.'


def route(file: Annotated[str, Parameter(allow_leading_hyphen=True)], /, *, reply: bool = False) -> None:
    """Classify messages on this machine. It changes nothing, and calls no model.

    Parameters
    ----------
    file
        JSON Lines of {"text": "..."}, or - for standard input.
    reply
        Read each as an answer to a brief: approve, change, cancel or unclear.
    """
    texts = _messages(file)
    home = open_home()
    if texts:
        # Whoever measures with this command must hear of it each time that the encoder is missing.
        encoder.load(home, insist=True)
    results = [(_verdict if reply else _intent)(home, text) for text in texts]
    rows = [
        (read["label"], f"{read['confidence']:.2f}{' unsure' * (read.get('sure') is False)}", text[:SHOWN_CHARACTERS])
        for read, text in zip(results, texts, strict=True)
    ]
    output.result(output.table(("label", "confidence", "text"), rows) if rows else "No messages.", results=results)


def _intent(home: Home, text: str) -> dict[str, object]:
    from bobcrew.crew.classifying import intents

    guess = intents.guess(home, text)
    return {"label": guess.label.value, "confidence": round(guess.confidence, 4), "sure": guess.sure, "by": guess.by}


def _verdict(home: Home, text: str) -> dict[str, object]:
    from bobcrew.crew.classifying import verdicts
    from bobcrew.crew.replies import Meaning

    verdict = verdicts.read(home, text)
    # A bare no keeps the project open for a change.
    meaning = Meaning.CHANGE if verdict.meaning is Meaning.REJECT else verdict.meaning
    return {"label": meaning.value, "confidence": round(verdict.confidence, 4)}


def _messages(file: str) -> list[str]:
    name = "standard input" if file == "-" else file
    # Not `splitlines`, which also splits at characters that JSON allows inside a string.
    numbered = enumerate(files.decode(_read(file, name)).split("\n"), start=1)
    # Files that were joined end to end have a byte order mark at each seam.
    lines = [(number, kept) for number, line in numbered if (kept := line.lstrip("\ufeff").strip())]
    if len(lines) > MAX_MESSAGES:
        raise BadInput(f"There are over {MAX_MESSAGES:,} messages in {name}. Split it into smaller files.")
    return [_text(line, f"Line {number} of {name}") for number, line in lines]


def _read(file: str, name: str) -> bytes:
    if file == "-" and (sys.stdin is None or sys.stdin.isatty()):
        raise BadInput("Nothing is piped to standard input. Name a file, or pipe one in.")
    try:
        if file == "-":
            data = sys.stdin.buffer.read(MAX_BYTES + 1)
        else:
            with Path(file).open("rb") as opened:
                data = opened.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadInput(f"Cannot read {name}: {error.strerror}. Name a file of JSON Lines.") from error
    if len(data) > MAX_BYTES:
        raise BadInput(f"There are over {MAX_BYTES:,} bytes in {name}. Split it into smaller files.")
    return data


def _text(line: str, place: str) -> str:
    try:
        row = json.loads(line, strict=False)
    except (ValueError, RecursionError) as error:
        fault = f" ({error.msg}, column {error.colno})" if isinstance(error, json.JSONDecodeError) else ""
        raise BadInput(f"{place} is not JSON{fault}. {_SHAPE}") from error
    if not isinstance(row, dict) or not isinstance(text := row.get("text"), str):
        raise BadInput(f'{place} has no "text" that is a string. {_SHAPE}')
    # JSON can spell half of a surrogate pair, which is not text.
    return encodable(text)
