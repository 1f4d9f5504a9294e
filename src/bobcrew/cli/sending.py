"""The files that `bob say --file` sends."""

import stat
from collections.abc import Sequence
from pathlib import Path

from bobcrew.channels.messaging import attachments
from bobcrew.runtime import artifacts
from bobcrew.runtime.artifacts import Artifact
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.received import names
from bobcrew.runtime.store.database import Store


def read(paths: Sequence[Path]) -> list[tuple[str, bytes]]:
    """Each file's name and content."""
    attachments.check_count(len(paths))
    files = [(names.safe(path.name), _read(path)) for path in paths]
    if sum(len(data) for _, data in files) > attachments.MEGABYTES * attachments.MEGABYTE:
        raise BadInput(f"The files are over the limit of {attachments.MEGABYTES} MB in a message. Send them apart.")
    return files


def kept(store: Store, files: Sequence[tuple[str, bytes]]) -> list[Artifact]:
    """None is stored unless Bob can read them all."""
    readable = [(attachments.checked(name, data), data) for name, data in files]
    return [artifacts.keep(store, name, data) for name, data in readable]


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
