"""Fetches attachments. Their addresses are signed, so no token goes with them."""

import aiohttp
from yarl import URL

from bobcrew.runtime.errors import BobError

DOWNLOAD_SECONDS = 120.0
_ORIGINS = (URL("https://cdn.discordapp.com"), URL("https://media.discordapp.net"))


def is_discords(address: str, api_url: str) -> bool:
    url = URL(address)
    return any(
        (url.scheme, url.host, url.port) == (own.scheme, own.host, own.port) for own in (*_ORIGINS, URL(api_url))
    )


async def fetch(address: str, api_url: str, most: int) -> bytes:
    """The content, or only its start if that is more than `most` bytes."""
    if not is_discords(address, api_url):
        raise BobError("The file is not on a host of Discord's.")
    data = bytearray()
    async with (
        aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=DOWNLOAD_SECONDS)) as session,
        session.get(address, allow_redirects=False) as response,
    ):
        if response.status != 200:
            raise BobError(f"Discord answered with HTTP {response.status}.")
        while len(data) <= most and (chunk := await response.content.read(most + 1 - len(data))):
            data += chunk
    return bytes(data)
