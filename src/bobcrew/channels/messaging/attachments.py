"""Takes in the files of a message, or says why not."""

from collections.abc import Sequence
from pathlib import PureWindowsPath

from bobcrew.channels.messaging.service import Attachment
from bobcrew.runtime.errors import BadInput

MAX_FILES = 10
MEGABYTE = 1024 * 1024


async def fetched(attachments: Sequence[Attachment], megabytes: int) -> list[tuple[str, bytes]]:
    """Each file's name and content. `BadInput` has the words for the sender."""
    if len(attachments) > MAX_FILES:
        raise BadInput(f"That is {len(attachments)} files, and the limit is {MAX_FILES} in a message. Send fewer.")
    files, most = [], megabytes * MEGABYTE
    for attachment in attachments:
        name = PureWindowsPath(attachment.name).name or "file"
        if (attachment.size or 0) > most or len(data := await attachment.fetch(most)) > most:
            raise BadInput(f"{name} is larger than the limit of {megabytes} MB. Send a smaller file.")
        files.append((name, data))
    return files
