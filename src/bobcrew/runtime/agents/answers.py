"""Finding the JSON in what an agent printed."""

import json
from typing import Any

MAX_SEARCHED_CHARACTERS = 200_000
MAX_FALSE_STARTS = 1000


def last_object(text: str) -> dict[str, Any] | None:
    """The last whole JSON object in `text`, which may have prose or a code fence around it."""
    text, decoder = text[-MAX_SEARCHED_CHARACTERS:], json.JSONDecoder()
    found, position, false_starts = None, 0, 0
    while false_starts < MAX_FALSE_STARTS and (start := text.find("{", position)) >= 0:
        try:
            found, position = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            position, false_starts = start + 1, false_starts + 1
    return found
