"""Takes in the files of a message, or says why not. `BadInput` has the words for the sender."""

import asyncio
from collections.abc import Sequence

from bobcrew.channels.messaging.service import Attachment
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.received import names

MAX_FILES = 10
MEGABYTE = 1024 * 1024
MEGABYTES = 20
"""The largest file, where no channel's setting says otherwise."""


def checked(name: str, data: bytes, megabytes: int = MEGABYTES) -> str:
    """The name to keep the file under, if Bob can read it. A long document can take some seconds."""
    from bobcrew.runtime.received import reading

    check_size(name, len(data), megabytes)
    return reading.read(name, data).name


def check_count(count: int) -> None:
    if count > MAX_FILES:
        raise BadInput(f"That is {count} files, and the limit is {MAX_FILES} in a message. Send fewer.")


def check_size(name: str, size: int, megabytes: int = MEGABYTES) -> None:
    if size > megabytes * MEGABYTE:
        raise BadInput(f"{names.safe(name)} is larger than the limit of {megabytes} MB. Send a smaller file.")


async def fetched(attachments: Sequence[Attachment], megabytes: int) -> list[tuple[str, bytes]]:
    """Each file's name and content."""
    check_count(len(attachments))
    files = []
    for attachment in attachments:
        check_size(attachment.name, attachment.size or 0, megabytes)
        data = await attachment.fetch(megabytes * MEGABYTE)
        files.append((await asyncio.to_thread(checked, attachment.name, data, megabytes), data))
    return files
