"""Keeps secrets out of the text that other programs hand to Bob, before it is shown, stored or sent on."""

import os
import re

SHORTEST_SECRET = 8
"""A shorter value, such as `true`, would blank out ordinary words."""
_SECRET_NAME = re.compile(r"(?:KEY|TOKEN|SECRET|PASSWORD)$", re.IGNORECASE)


def redact(text: str, *also: str) -> str:
    """`text` without the value of any variable that is named as a secret, and without `also`."""
    found = [value for name, value in os.environ.items() if _SECRET_NAME.search(name) and len(value) >= SHORTEST_SECRET]
    for secret in sorted(filter(None, (*found, *also)), key=len, reverse=True):
        text = text.replace(secret, "***")
    return text
