"""The files that `bob say --file` sends."""

import stat
from collections.abc import Sequence
from pathlib import Path

from bobcrew.channels.messaging import attachments
from bobcrew.runtime import artifacts
from bobcrew.runtime.artifacts import Artifact
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.store.database import Store


def kept(store: Store, paths: Sequence[Path]) -> list[Artifact]:
    """None is stored unless Bob can read them all."""
    attachments.check_count(len(paths))
    contents = [_read(path) for path in paths]
    names = [attachments.checked(path.name, data) for path, data in zip(paths, contents, strict=True)]
    return [artifacts.keep(store, name, data) for name, data in zip(names, contents, strict=True)]


def _read(path: Path) -> bytes:
    try:
        status = path.stat()
        # Opening a named pipe would wait for ever.
        if not stat.S_ISREG(status.st_mode):
            raise BadInput(f"{path} is not a file. Give each file with a --file of its own.")
        attachments.check_size(path.name, status.st_size)
        return path.read_bytes()
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. Check the path and its permissions.") from error
