"""`serve.json`, by which other commands find a running `bob serve`. They load little else before they do."""

import hashlib
import json
import os
import secrets
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self
from urllib.parse import quote

from bobcrew.runtime import processes

FILE = "serve.json"


@dataclass(frozen=True, kw_only=True)
class Presence:
    port: int
    pid: int
    process: str
    """Tells it from a later process with the same id."""
    key: str = field(repr=False)
    """Does for the token while this process lives, as a command may lack the BOB_TOKEN that it was started with."""
    variables: dict[str, str]

    @classmethod
    def own(cls, port: int) -> Self:
        key = secrets.token_urlsafe(32)
        return cls(port=port, pid=os.getpid(), process=processes.identity(), key=key, variables=digests())

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def link(self, token: str) -> str:
        """A browser sends no server what follows the #."""
        return f"{self.url}/#token={quote(token, safe='')}"


def digests() -> dict[str, str]:
    """Of this process's settings by variable."""
    ours = {name: value for name, value in os.environ.items() if name.startswith("BOB_") and value}
    return {name: hashlib.sha256(os.fsencode(value)).hexdigest()[:8] for name, value in ours.items()}


def find(home: Path) -> Presence | None:
    """None unless it lives, and on this machine: any other program may have the port that a killed one left."""
    try:
        saved = json.loads((home / FILE).read_bytes())
        found = Presence(**{name: saved[name] for name in Presence.__dataclass_fields__})
        return found if processes.is_here(str(found.process)) else None
    except (OSError, ValueError, LookupError, TypeError):
        return None


def claim(home: Path, own: Presence) -> None:
    """Of several that serve one home, the file names the first, for as long as it runs."""
    from bobcrew.runtime import files

    if find(home) is None:
        files.write(home / FILE, f"{json.dumps(asdict(own))}\n".encode(), mode=0o600)


def withdraw(home: Path, own: Presence) -> None:
    if find(home) == own:
        (home / FILE).unlink(missing_ok=True)
