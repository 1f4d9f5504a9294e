"""Files in the room's own folder."""

import hashlib
import re
import threading
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from bobcrew.bots import folders
from bobcrew.bots.scene import Rights
from bobcrew.bots.tools import documents, outside
from bobcrew.bots.tools.kit import Kit
from bobcrew.runtime import artifacts, files
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.models.tools import Tool, ToolRefused

MAX_FILES = 200
MAX_WRITTEN_BYTES = 500_000
MAX_READ_BYTES = 10_000_000
MAX_NAME_BYTES = 150
NOT_TEXT = (".docx", ".doc", ".pdf", ".xlsx", ".pptx", ".odt", ".zip", ".png", ".jpg", ".jpeg", ".gif", ".exe")
_UNSAFE = re.compile(r'[<>:"|?*]|^\.|[. ]$')
# Bots work side by side, and one must not overwrite what another wrote after the copy was taken.
_WRITING = threading.Lock()


def tools(kit: Kit) -> list[Tool]:
    folder = _Folder(kit, folders.of(kit.scene.home, kit.scene.room).resolve())
    return [
        Tool(name="list_files", description="List this room's files.", run=folder.list),
        Tool(name="read_file", description="Read one of this room's files.", run=folder.read),
        Tool(name="write_file", description="Save a text file, whole. The user gets it.", run=folder.write),
    ]


@dataclass(frozen=True)
class _Folder:
    kit: Kit
    root: Path

    def list(self) -> str:
        found = sorted(islice(_files_in(self.root), MAX_FILES + 1))
        lines = [f"{path.relative_to(self.root).as_posix()} ({path.stat().st_size:,} bytes)" for path in found]
        more = ["There are more."] if len(lines) > MAX_FILES else []
        place = [f"The user can add files to {self.root}"] * (self.kit.scene.rights is Rights.OWNER)
        return outside.visible("\n".join([*(lines[:MAX_FILES] or ["There are no files."]), *more, *place]))

    def read(self, name: str, part: int = 1) -> str:
        try:
            path = self._path(name)
            if not path.is_file():
                raise ToolRefused(f"There is no file {name}. See list_files.")
            with path.open("rb") as file:
                data = file.read(MAX_READ_BYTES + 1)
        except OSError as error:
            raise ToolRefused(f"Cannot read {name}: {error.strerror}.") from error
        if len(data) > MAX_READ_BYTES:
            raise ToolRefused(f"{name} is over {MAX_READ_BYTES:,} bytes, too large to read.")
        text, which = outside.part_of(documents.text_of(name, data), part)
        if not self._is_bobs(data):
            outside.offer(self.kit, text)
        return outside.fenced(self.kit, text) + which

    def write(self, name: str, text: str) -> str:
        home, data = self.kit.scene.home, text.encode(errors="replace")
        if len(data) > MAX_WRITTEN_BYTES:
            raise ToolRefused(f"A file may hold {MAX_WRITTEN_BYTES:,} bytes. Split it.")
        try:
            with _WRITING:
                path = self._path(name)
                self._admit(path)
                artifact = artifacts.keep(home.store, path.name, data)
                kept = files.write(path, data, backups=home.backups)
                self.kit.files[:] = [*(file for file in self.kit.files if file.name != artifact.name), artifact]
        except (BadInput, OSError) as error:
            raise ToolRefused(str(error)) from error
        tells_where = kept and self.kit.scene.rights is Rights.OWNER
        return f"Saved {path.name}." + (f" What it held before is kept at {kept}" if tells_where else "")

    def _admit(self, path: Path) -> None:
        if path.suffix.lower() in NOT_TEXT:
            raise ToolRefused(f"Only text can be saved. Name it {path.stem}.md.")
        if path.exists():
            if not path.is_file() or path.stat().st_size > MAX_READ_BYTES:
                raise ToolRefused(f"{path.name} cannot be replaced. Choose another name.")
        elif path.parent != self.root:
            raise ToolRefused(f"A new file goes in no subfolder. Name it {path.name}.")
        elif len([*islice(_files_in(self.root), MAX_FILES)]) == MAX_FILES:
            raise ToolRefused(f"This room has {MAX_FILES} files, the most it may. The user can remove some.")

    def _path(self, name: str) -> Path:
        path = self.root
        for step in name.strip().replace("\\", "/").removeprefix("./").split("/"):
            # The user may have saved it under a name that a bot could not choose, or in another case.
            present = {child.name: child for child in path.iterdir() if _is_own(child)} if path.is_dir() else {}
            known = present.get(step) or next((present[one] for one in present if _same(one, step)), None)
            if known is None and (not _is_safe(step) or (path / step).is_symlink() or (path / step).exists()):
                raise ToolRefused("That is no name of a file in this room's folder. Use one such as notes.md.")
            path = known or path / step
        return path

    def _is_bobs(self, data: bytes) -> bool:
        with self.kit.scene.home.store.read() as session:
            return session.get(artifacts.ArtifactRow, hashlib.sha256(data).hexdigest()) is not None


def _files_in(folder: Path) -> Iterator[Path]:
    try:
        children = sorted(filter(_is_own, folder.iterdir()))
    except OSError:
        return
    for child in children:
        if child.is_file():
            yield child
        elif child.is_dir():
            yield from _files_in(child)


def _is_own(path: Path) -> bool:
    """Neither hidden nor a link. Only resolving it shows a junction on Windows."""
    return not path.name.startswith(".") and not path.is_symlink() and path.resolve() == path


def _is_safe(name: str) -> bool:
    fits = name.isprintable() and 0 < len(name.encode()) <= MAX_NAME_BYTES
    return fits and not _UNSAFE.search(name) and not folders.DEVICE.fullmatch(name)


def _same(one: str, other: str) -> bool:
    return unicodedata.normalize("NFKC", one).casefold() == unicodedata.normalize("NFKC", other).casefold()
