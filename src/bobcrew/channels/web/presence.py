"""`serve.json`, by which other commands find a running `bob serve`."""

import os
from typing import Self
from urllib.parse import quote

from pydantic import BaseModel

from bobcrew.runtime import files, processes
from bobcrew.runtime.home import Home

FILE = "serve.json"


class Presence(BaseModel, frozen=True):
    port: int
    pid: int
    process: str
    """Tells it from a later process with the same id."""

    @classmethod
    def own(cls, port: int) -> Self:
        return cls(port=port, pid=os.getpid(), process=processes.identity())

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def link(self, token: str) -> str:
        """A browser sends no server what follows the #."""
        return f"{self.url}/#token={quote(token, safe='')}"


def find(home: Home) -> Presence | None:
    """None unless it lives, and on this machine: any other program may have the port that a killed one left."""
    try:
        found = Presence.model_validate_json((home.path / FILE).read_bytes())
        return found if processes.is_here(found.process) else None
    except (OSError, ValueError):
        return None


def claim(home: Home, own: Presence) -> None:
    """Of several that serve one home, the file names the first, for as long as it runs."""
    if find(home) is None:
        files.write(home.path / FILE, f"{own.model_dump_json()}\n".encode(), mode=0o600)


def withdraw(home: Home, own: Presence) -> None:
    if find(home) == own:
        (home.path / FILE).unlink(missing_ok=True)
