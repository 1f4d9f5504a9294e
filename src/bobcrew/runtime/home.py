"""Bob's home: the folder, its settings and its store, opened together."""

import logging
import os
import tempfile
import uuid
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from sqlalchemy.orm import Session

from bobcrew.runtime import files, settings
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.settings import Settings
from bobcrew.runtime.store.database import Store, StoreFailed
from bobcrew.runtime.store.sessions import HOME, SHARED

ID_FILE = "id"


@dataclass(frozen=True, kw_only=True)
class Home:
    path: Path
    settings: Settings
    store: Store

    @property
    def id(self) -> str:
        """Tells it from the other homes that share a database. It stays with the folder, if that is moved."""
        return id_of(self.path)

    @property
    def backups(self) -> Path:
        """Where a file's content goes before Bob overwrites it."""
        return self.path / "backups"


def id_in(session: Session) -> str:
    """The id of the home that opened the session."""
    return id_of(session.info[HOME])


def is_here(session: Session, home: str | None) -> bool:
    """Whether the paths that `home` has stored are this machine's. None is from before homes had ids."""
    return not session.info[SHARED] or home in (None, id_in(session))


def id_of(home: Path) -> str:
    path = home / ID_FILE
    if not path.exists():
        # Of two processes that make it at once, the first to link its draft wins.
        files.write(draft := home / f".{uuid.uuid4().hex}.id", f"{uuid.uuid4().hex[:12]}\n".encode())
        try:
            os.link(draft, path)
        except OSError:
            if not path.exists():
                draft.replace(path)
        draft.unlink(missing_ok=True)
    return files.read_settings(path).strip()


class Fresh:
    """A home whose settings follow `config.toml`, for a process that runs for days."""

    def __init__(self, home: Home) -> None:
        self._home, self._seen = home, _stamp(home)

    @property
    def home(self) -> Home:
        if (stamp := _stamp(self._home)) != self._seen:
            try:
                self._home = replace(self._home, settings=settings.load(self._home.path))
            except BadInput as error:
                logging.getLogger(__name__).warning("%s Until then the earlier settings hold.", error)
            self._seen = stamp
        return self._home


def _stamp(home: Home) -> tuple[int, ...]:
    try:
        found = (home.path / "config.toml").stat()
    except OSError:
        return ()
    return found.st_mtime_ns, found.st_size, found.st_ino


def open_home(path: Path | None = None) -> Home:
    path = path or settings.home_path()
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path).close()
    except OSError as error:
        reason = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise BadInput(
            f"Cannot write to Bob's home, {path}: {reason}. Set BOB_HOME to a folder that you can write to."
        ) from error
    chosen = settings_of(path)
    url = chosen.database_url.get_secret_value() if chosen.database_url else None
    return Home(path=path, settings=chosen, store=Store(path, url, chosen.lease_seconds))


def settings_of(path: Path) -> Settings:
    """Settings that this release does not know may be a newer one's, and then the user must not be told to cut them."""
    try:
        return settings.load(path)
    except BadInput:
        with suppress(BadInput, StoreFailed):
            url = os.environ.get("BOB_DATABASE_URL") or files.read_toml(path / "config.toml").get("database_url")
            if url or (path / "bob.db").exists():
                Store(path, str(url).strip() if url else None, migrate=False).close()
        raise
