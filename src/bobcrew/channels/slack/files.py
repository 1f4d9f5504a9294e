"""Files, both ways."""

import asyncio
import json
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import aiohttp
from yarl import URL

from bobcrew.channels.messaging.service import Attachment, File, Rejected
from bobcrew.channels.slack.api import Api, later, proxy_for, reaching
from bobcrew.channels.slack.payloads import Upload
from bobcrew.runtime.errors import BobError

TRANSFER = aiohttp.ClientTimeout(total=120)
MAX_REDIRECTS = 3
SHOWING_WAITS = (0.2, 0.4, 0.8, 1.6, 3.2)
"""Seconds between looks at whether a file has appeared in the chat."""


def unreadable(uploads: Sequence[Upload]) -> str:
    for upload in uploads:
        kind = (upload.mimetype or "").partition("/")[0]
        if upload.subtype == "slack_audio" or kind == "audio":
            return "an audio clip"
        if upload.subtype == "slack_video" or kind == "video":
            return "a video"
        if upload.is_external:
            return "a file that is kept outside Slack"
    return ""


def attachment(api: Api, upload: Upload) -> Attachment:
    fetch = partial(_download, api, upload)
    return Attachment(name=upload.name or "file", media_type=upload.mimetype or "", size=upload.size, fetch=fetch)


def is_slacks(address: str, api_url: str) -> bool:
    """Whether it is at the API's host or under it, as files.slack.com is."""
    try:
        url, home = URL(address), URL(api_url)
        return (url.scheme, url.port) == (home.scheme, home.port) and f".{url.host}".endswith(f".{home.host}")
    except ValueError:
        return False


async def _download(api: Api, upload: Upload, most: int) -> bytes:
    if not (upload.url_private_download or upload.url_private):
        # In a channel that is shared with another organization, an event gives only the id.
        upload = Upload.model_validate((await api.call("files.info", file=upload.id))["file"])
    url, headers = upload.url_private_download or upload.url_private or "", {"Authorization": f"Bearer {api.token}"}
    for redirects in range(MAX_REDIRECTS + 1):
        if not is_slacks(url, api.url):
            raise BobError("The file is not on one of Slack's own hosts.")
        with reaching(url):
            async with api.session.get(
                url, headers=headers, allow_redirects=False, proxy=proxy_for(url), timeout=TRANSFER
            ) as answer:
                if answer.status in (301, 302, 303, 307, 308):
                    url = str(answer.url.join(URL(answer.headers.get("Location", ""))))
                    continue
                if answer.status != 200:
                    raise BobError(f"Slack answered HTTP {answer.status}.")
                if answer.content_type == "text/html" and (redirects or upload.mimetype != "text/html"):
                    raise BobError("Slack gave its sign-in page instead. Check that the app has the scope files:read.")
                try:
                    return await answer.content.readexactly(most + 1)
                except asyncio.IncompleteReadError as ended:
                    return ended.partial
    raise BobError(f"Slack redirected more than {MAX_REDIRECTS} times.")


async def send(api: Api, file: File, channel: str, thread: str | None) -> None:
    if not file.data:
        raise Rejected("Slack takes no empty file.")
    place = await api.call("files.getUploadURLExternal", filename=file.name, length=len(file.data))
    if not is_slacks(url := place["upload_url"], api.url):
        raise Rejected("The address for the upload is not one of Slack's own.")
    with reaching(url):
        async with api.session.post(
            url, data=file.data, allow_redirects=False, proxy=proxy_for(url), timeout=TRANSFER
        ) as answer:
            if answer.status == 429:
                raise later(answer.headers)
            if answer.status != 200:
                failure = Rejected if answer.status == 413 else BobError
                raise failure(f"Slack answered an upload with HTTP {answer.status}.")
    named = json.dumps([{"id": place["file_id"], "title": file.name}])
    done = await api.call("files.completeUploadExternal", files=named, channel_id=channel, thread_ts=thread)
    await _shown(api, place["file_id"], next(iter(done.get("files", ())), {}))


async def _shown(api: Api, file: str, known: dict[str, Any]) -> None:
    """Slack scans a file before it shows it, and meanwhile a brief's buttons would overtake its picture."""
    # The file is sent by now, so a fault here must not have it sent again.
    with suppress(BobError):
        for wait in SHOWING_WAITS:
            if known.get("shares"):
                return
            await asyncio.sleep(wait)
            known = (await api.call("files.info", file=file)).get("file", {})
