"""Writes a backup: a .tar.gz of a snapshot of the store, and of the home's files that cannot be made again."""

import fnmatch
import os
import shutil
import tarfile
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from tempfile import SpooledTemporaryFile

from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import Home, id_of
from bobcrew.runtime.store.database import Store
from bobcrew.runtime.store.moving import rows, snapshots

FORMAT, HOME = "bobcrew.format", "bobcrew.home"
"""Fields of the archive's header."""
VERSION = "1"
_MADE_AGAIN = (
    *("bob.db", "bob.db-*", "jobs.db", "jobs.db-*", "serve.json", f"{snapshots.STAGING}*"),
    *("worktrees", "clones", "scratch", "logs", "minecraft/mineflayer-*", "projects/*/node_modules"),
)
_IN_MEMORY_BYTES = 2**20


def write(home: Home, path: Path) -> tuple[rows.Carried, int, list[str]]:
    """Returns the rows, the number of files, and what an archive cannot hold: sockets, and links out of the home."""
    if path.exists() or path.is_symlink():
        raise BadInput(f"{path} exists. Give the backup a new name.")
    if path.resolve().is_relative_to(home.path.resolve()):
        raise BadInput(f"A backup in {home.path} would be lost with it. Give a path outside Bob's home.")
    id_of(home.path)
    with snapshots.staging(path.parent) as folder:
        snapshots.take(home.store, folder)
        with closing(Store(folder)) as snapshot:
            carried = snapshots.counted(snapshot)
        try:
            with open(folder / "draft", "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                header = {FORMAT: VERSION, HOME: str(home.path)}
                with tarfile.open("", "w:gz", file, compresslevel=1, pax_headers=header) as archive:
                    archive.add(folder / snapshots.FILE, snapshots.FILE)
                    files, left_out = _add_files(archive, home.path)
                file.flush()
                os.fsync(file.fileno())
            (folder / "draft").replace(path)
        except OSError as error:
            cause = f"{error.strerror}{f' ({error.filename})' if error.filename else ''}"
            raise BadInput(f"No backup is written: {cause}. Check the permissions and the free space.") from error
    return carried, files, left_out


def _add_files(archive: tarfile.TarFile, home: Path) -> tuple[int, list[str]]:
    files, left_out = 0, []
    for path in _entries(home, home):
        entry = tarfile.TarInfo(path.relative_to(home).as_posix())
        # Bob may be running, so a file can go, or change its length, at any moment.
        with suppress(FileNotFoundError), SpooledTemporaryFile(_IN_MEMORY_BYTES) as content:
            if _is_link(path, home):
                entry.type, entry.linkname = tarfile.SYMTYPE, str(path.readlink())
                if not _stays_inside(entry):
                    left_out.append(entry.name)
                    continue
            elif path.is_dir():
                entry.type = tarfile.DIRTYPE
            elif path.is_file():
                with path.open("rb") as file:
                    shutil.copyfileobj(file, content)
                entry.size, files = content.tell(), files + 1
                content.seek(0)
            else:
                left_out.append(entry.name)
                continue
            found = path.lstat() if entry.issym() else path.stat()
            entry.mode, entry.mtime = found.st_mode & 0o777, int(found.st_mtime)
            archive.addfile(entry, content)
    return files, left_out


def _entries(folder: Path, home: Path) -> Iterator[Path]:
    with suppress(FileNotFoundError):
        for path in sorted(folder.iterdir()):
            if not any(fnmatch.fnmatchcase(path.relative_to(home).as_posix(), name) for name in _MADE_AGAIN):
                yield path
                if path.is_dir() and not _is_link(path, home):
                    yield from _entries(path, home)


def _is_link(path: Path, home: Path) -> bool:
    """One at the top, as to settings that are kept with other dotfiles, stands for what it leads to."""
    return path.is_symlink() and path.parent != home


def _stays_inside(link: tarfile.TarInfo) -> bool:
    target = Path(os.path.normpath(Path(link.name).parent / link.linkname))
    return not target.is_absolute() and ".." not in target.parts
