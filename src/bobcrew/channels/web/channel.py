"""The web page and its API as a channel of `bob serve`."""

import asyncio
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from bobcrew.channels import hosting
from bobcrew.channels.switchboard import Switchboard
from bobcrew.channels.web import application, presence, tokens
from bobcrew.channels.web.counter import Commands, Counter
from bobcrew.channels.web.presence import Presence
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import Fresh, Home

DEFAULT_PORT = 8262
CLAIM_SECONDS = 1.0
"""How soon it takes `serve.json` over from another that has stopped."""
_ADVICE = "Choose another port with --port, or 0 for any free one."


@contextmanager
def opened(home: Home, port: int | None, switchboard: Switchboard, commands: Commands) -> Iterator["Web"]:
    """Connections are accepted from here on, and answered once it runs."""
    token = tokens.current(home)
    with _bound(home.settings.port if port is None else port) as listener:
        web = Web(home, listener, token, switchboard, commands)
        try:
            presence.claim(home.path, web.presence)
            yield web
        finally:
            presence.withdraw(home.path, web.presence)


def _bound(port: int | None) -> socket.socket:
    if port is None:
        with suppress(BadInput):
            return hosting.bound(DEFAULT_PORT, _ADVICE)
    return hosting.bound(port or 0, _ADVICE)


class Web:
    name = "The web page"

    def __init__(
        self, home: Home, listener: socket.socket, token: str, switchboard: Switchboard, commands: Commands
    ) -> None:
        self._fresh, self._listener, self._token = Fresh(home), listener, token
        self._switchboard, self._commands = switchboard, commands
        self.presence = Presence.own(listener.getsockname()[1])

    def run(self, stopping: threading.Event) -> None:
        asyncio.run(self._serve(stopping))

    async def _serve(self, stopping: threading.Event) -> None:
        counter = Counter(self._fresh, self._commands)
        app = application.made(counter, self._switchboard, (self._token, self.presence.key))
        serving = asyncio.create_task(hosting.host(app, self._listener.dup()))
        try:
            async with counter.open():
                while not (serving.done() or await asyncio.to_thread(stopping.wait, CLAIM_SECONDS)):
                    presence.claim(self._fresh.home.path, self.presence)
        finally:
            serving.cancel()
            with suppress(asyncio.CancelledError):
                await serving
