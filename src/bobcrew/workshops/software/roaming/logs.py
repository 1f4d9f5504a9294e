"""The agents' logs of a roaming sprint, which reach the store as each run ends."""

from contextlib import suppress
from pathlib import Path

from bobcrew.runtime import files
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs.context import Context
from bobcrew.runtime.jobs.notebook import notes
from bobcrew.workshops.software.sprint.places import LOGS

SHARED_BYTES = 200_000
"""Of a longer log, other machines get the end."""
_LOG = "log "


def share(context: Context, path: Path) -> None:
    with suppress(OSError):
        text = path.read_bytes()[-SHARED_BYTES:].decode(errors="ignore")
        with context.write() as session:
            context.note(session, f"{_LOG}{path.name}", text)


def bring(home: Home, job: str) -> None:
    """Write them into this home, unless it has as much already."""
    with home.store.read() as session:
        shared = notes(session, job, _LOG, str)
    for key, text in shared.items():
        path = home.path / LOGS / job / Path(key.removeprefix(_LOG)).name
        if not (path.exists() and text.encode() in path.read_bytes()):
            files.write(path, text.encode())
