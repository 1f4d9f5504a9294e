"""The Node process that runs mineflayer, and waiting for what it tells."""

import itertools
import json
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from bobcrew.runtime import processes
from bobcrew.runtime.errors import BobError
from bobcrew.runtime.processes.environment import guarded_environment
from bobcrew.workshops.minecraft.placement.waiting import CHECK_SECONDS
from bobcrew.workshops.minecraft.placement.world import Check, Disconnected

REPLY_SECONDS = 60
EXIT_SECONDS = 0.5
"""For the last words to leave, and the server to see the bot go."""
Event = dict[str, Any]


class Failure(Disconnected):
    """mineflayer could not do what was asked."""

    def __init__(self, text: str, code: str | None = None) -> None:
        super().__init__(f"The bot failed: {text[:300]}. Try again.")
        self.text, self.code = text, code


class Bridge:
    def __init__(self, node: str, packages: Path, told: Callable[[Event], None]) -> None:
        """`told` gets each event on another thread, which holds `changed`."""
        self.changed = threading.Condition()
        self.ending: BobError | None = None
        self._told, self._numbers, self._writing = told, itertools.count(1), threading.Lock()
        self._replies: dict[int, Event | None] = {}
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(
            [node, str(Path(__file__).with_name("bridge.cjs")), str(packages.resolve())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            # With DEBUG set, mineflayer's libraries print the account's tokens.
            env=guarded_environment() | {"DEBUG": ""},
            **processes.own_group(),
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def send(self, request: str, **fields: object) -> None:
        assert self._process.stdin
        # If the process has gone, the reader says why.
        with self._writing, suppress(OSError, ValueError):
            self._process.stdin.write(json.dumps({"request": request, **fields}).encode() + b"\n")
            self._process.stdin.flush()

    def ask(self, request: str, check: Check, **fields: object) -> Any:
        number = next(self._numbers)
        self._replies[number] = None
        try:
            self.send(request, id=number, **fields)
            self.wait(lambda: self._replies[number], REPLY_SECONDS, check)
        finally:
            with self.changed:
                reply = self._replies.pop(number)
        if reply is None:
            raise self.end(Failure(f"it did nothing for {REPLY_SECONDS} s"))
        if "failure" in reply:
            raise Failure(**reply["failure"])
        return reply.get("result")

    def wait(self, done: Callable[[], object], seconds: float, check: Check) -> bool:
        """Whether `done` came true in time. It is called while no event is being handled."""
        deadline = time.monotonic() + seconds
        while True:
            with self.changed:
                left = deadline - time.monotonic()
                self.changed.wait_for(lambda: self.ending or done(), max(0, min(left, CHECK_SECONDS)))
                if done():
                    return True
            self.require_alive()
            if left <= CHECK_SECONDS:
                return False
            check()

    def require_alive(self) -> None:
        if self.ending:
            # A copy, as several threads raise it.
            raise (Disconnected if isinstance(self.ending, Disconnected) else type(self.ending))(str(self.ending))

    def end(self, why: BobError) -> BobError:
        """Leave the server. The first reason stands."""
        assert self._process.stdin
        with self.changed:
            self.ending = self.ending or why
            self.changed.notify_all()
        with self._writing, suppress(OSError):
            self._process.stdin.close()
        return self.ending

    def close(self) -> None:
        self.end(Disconnected("The bot has left the server. Connect again."))
        self._reader.join(EXIT_SECONDS)
        self._process.kill()

    def _read(self) -> None:
        assert self._process.stdout
        with self._process.stdout, self._errors:
            try:
                for line in self._process.stdout:
                    if line.startswith(b'{"event"') and line.endswith(b"\n"):
                        self._handle(json.loads(line))
            finally:
                self._errors.seek(0)
                self.end(Failure(f"Node.js ended. {self._errors.read()[-250:].decode(errors='replace')}".strip()))
                self._process.wait()

    def _handle(self, event: Event) -> None:
        with self.changed:
            if event["event"] != "reply":
                self._told(event)
            elif event["id"] in self._replies:
                self._replies[event["id"]] = event
            self.changed.notify_all()
