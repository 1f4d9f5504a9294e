"""Loads at the start of `bob serve` what the first message would otherwise wait seconds for."""

import gc
import threading
from contextlib import suppress

from bobcrew.runtime.errors import BobError
from bobcrew.runtime.home import Home


class Warming:
    name = "Warming up"

    def __init__(self, home: Home) -> None:
        self._home = home

    def run(self, stopping: threading.Event) -> None:
        for step in (self._encoder, self._model):
            if stopping.is_set():
                return
            # The message that needs it meets the same fault, and tells of it.
            with suppress(BobError):
                step()
        # What is loaded stays, and each full collection would stop every room for a third of a second to see that.
        gc.freeze()
        stopping.wait()

    def _encoder(self) -> None:
        from bobcrew.crew.classifying import intents
        from bobcrew.runtime import encoder

        if encoder.is_at_hand(self._home):
            intents.guess(self._home, "Hello")

    def _model(self) -> None:
        if self._home.settings.has_model:
            from bobcrew.runtime.models import client

            client.prepare(self._home.settings)
