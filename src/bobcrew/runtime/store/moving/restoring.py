"""Puts a backup into an empty home: on PostgreSQL if BOB_DATABASE_URL is set, and otherwise on SQLite."""

import gzip
import json
import tarfile
import zlib
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import tomlkit

from bobcrew.runtime import files
from bobcrew.runtime.autostart import variables
from bobcrew.runtime.errors import BadInput, Refused
from bobcrew.runtime.home import id_of, settings_of
from bobcrew.runtime.store import untouched
from bobcrew.runtime.store.database import Newer, Store, known
from bobcrew.runtime.store.moving import backups, rows, snapshots


@dataclass(frozen=True, kw_only=True)
class Restored:
    place: str
    carried: rows.Carried
    former_home: str
    unset: list[str]
    """The files that named another database, and no longer do."""


def restore(path: Path, home: Path) -> Restored:
    secret = settings_of(home).database_url
    url = secret.get_secret_value() if secret else None
    if url:
        Store(home, url, migrate=False).close()
    known(untouched.revision(home / snapshots.FILE), str(home / snapshots.FILE))
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    if held := sorted(entry.name for entry in home.iterdir() if not entry.name.startswith(snapshots.STAGING)):
        raise Refused(f"{home} is not empty: it has {held[0]}. Set BOB_HOME to a new folder.").as_logged()
    home.chmod(0o700)
    with snapshots.staging(home) as folder:
        former = _unpack(path, folder)
        unset = _forget_other_database(folder, url)
        with closing(Store(folder)) as snapshot:
            snapshots.hand_on(snapshot, id_of(folder))
            if url:
                with closing(Store(home, url)) as target:
                    place, carried = target.place, rows.carry(snapshot, target)
            else:
                place, carried = str(home / snapshots.FILE), snapshots.counted(snapshot)
        for entry in list(folder.iterdir()):
            if not (url and entry.name == snapshots.FILE):
                entry.rename(home / entry.name)
    return Restored(place=place, carried=carried, former_home=former, unset=unset)


def _unpack(path: Path, folder: Path) -> str:
    """Returns where the home was."""
    stranger = BadInput(f"{path} is not a backup of Bob's. Give a file that `bob store backup` wrote.")
    if not path.is_file():
        raise BadInput(f"There is no file {path}. Give one that `bob store backup` wrote.")
    if not hasattr(tarfile, "data_filter"):
        raise BadInput("This Python cannot unpack an archive safely. Restore with Python 3.11.4 or newer.")
    try:
        with gzip.open(path) as stream, tarfile.open(fileobj=stream, mode="r|") as archive:
            header = dict(archive.pax_headers)
            if backups.FORMAT not in header:
                raise stranger
            if header[backups.FORMAT] != backups.VERSION:
                raise Newer(str(path))
            archive.extractall(folder, filter="data")
            # The checksum is at the very end.
            while stream.read(2**20):
                pass
    except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise BadInput(f"{path} is damaged, or not a backup of Bob's: {error}. Nothing is restored.") from error
    if known(untouched.revision(folder / snapshots.FILE), str(path)) is None:
        raise stranger
    return header.get(backups.HOME, "")


def _forget_other_database(folder: Path, url: str | None) -> list[str]:
    """Otherwise the restored home would work on the store that the backup was made of."""
    unset, settings, service = [], folder / "config.toml", folder / variables.FILE
    document = files.read_toml(settings)
    if document.pop("database_url", url) != url:
        files.write(settings, tomlkit.dumps(document).encode(), mode=0o600)
        unset.append(settings.name)
    kept = variables.load(folder) if service.exists() else {}
    if kept.pop("BOB_DATABASE_URL", url) != url:
        files.write(service, json.dumps(kept, indent=2).encode(), mode=0o600)
        unset.append(service.name)
    return unset
