"""Hands a message to a running `bob serve`, with nothing but the standard library."""

import http.client
import json
import select
from collections.abc import Callable
from contextlib import closing
from typing import Any
from urllib.parse import quote

from bobcrew.channels.web.presence import Presence

CONNECT_SECONDS = 2.0
QUIET_SECONDS = 1.0
"""An answer that takes longer is worth showing the progress of."""
LOOK_SECONDS = 0.2


class Gone(Exception):
    """It stopped before it answered, and may or may not have stored the message."""


def say(serving: Presence, room: str, said: dict[str, Any], meanwhile: Callable[[], None]) -> dict[str, Any]:
    """The API's answer, or its failure."""
    headers = {"Authorization": f"Bearer {serving.key}", "Content-Type": "application/json"}
    with closing(http.client.HTTPConnection("127.0.0.1", serving.port, timeout=CONNECT_SECONDS)) as connection:
        try:
            connection.connect()
            connection.sock.settimeout(None)
            connection.request("POST", f"/api/rooms/{quote(room, safe='')}/messages", json.dumps(said), headers)
        except OSError as error:
            raise Gone from error
        wait = QUIET_SECONDS
        while not select.select([connection.sock], [], [], wait)[0]:
            meanwhile()
            wait = LOOK_SECONDS
        try:
            answer: dict[str, Any] = json.load(connection.getresponse())
        except (OSError, http.client.HTTPException, ValueError) as error:
            raise Gone from error
    return answer
