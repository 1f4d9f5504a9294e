"""The calls that Bob makes to Meta's Graph API, through pywa."""

import logging
from collections.abc import AsyncIterator, Awaitable, Mapping
from contextlib import asynccontextmanager
from typing import Any

import httpx
from pywa.errors import WhatsAppError
from pywa_async.client import WhatsApp

from bobcrew.channels.whatsapp import failures
from bobcrew.runtime.channel_settings.whatsapp import USER_ID
from bobcrew.runtime.errors import BobError

TIMEOUT_SECONDS = 60.0
_MEDIA_HOSTS = (".fbsbx.com", ".fbcdn.net", ".whatsapp.net")

# At each network fault it would warn that its caller may want another HTTP client.
logging.getLogger("pywa.api").setLevel(logging.ERROR)


def is_metas(url: httpx.URL, api: httpx.URL) -> bool:
    same = (url.scheme, url.netloc) == (api.scheme, api.netloc)
    return same or (url.scheme == "https" and url.port is None and url.host.endswith(_MEDIA_HOSTS))


@asynccontextmanager
async def opened(api_url: str, token: str, phone_id: str) -> AsyncIterator["Graph"]:
    async def guard(request: httpx.Request) -> None:
        """Every request carries the token, and pywa follows redirects."""
        if not is_metas(request.url, httpx.URL(api_url)):
            raise BobError(f"WhatsApp named an address at {request.url.host}, which is not one of its own.")

    async with httpx.AsyncClient(timeout=TIMEOUT_SECONDS, event_hooks={"request": [guard]}) as session:
        client = WhatsApp(phone_id=phone_id, token=token, session=session)
        session.base_url = httpx.URL(api_url + session.base_url.path)
        yield Graph(client, phone_id, api_url)


class Graph:
    def __init__(self, client: WhatsApp, phone_id: str, api_url: str) -> None:
        # The client's own methods take a user id with letters in it for a group's, and know only some languages.
        self._api, self._phone_id, self._url = client.api, phone_id, api_url

    async def identity(self) -> str:
        fields = ("verified_name", "display_phone_number")
        found = await self._answer(self._api.get_business_phone_number(self._phone_id, fields), fields[1])
        return f"{found.get(fields[0], '')} ({found[fields[1]]})".lstrip()

    async def send(self, to: str, kind: str, content: dict[str, Any], tracker: str | None = None) -> None:
        """`tracker` comes back with each status of the message."""
        phone, user = (None, to) if USER_ID.fullmatch(to) else (f"+{to}", None)
        sending = self._api.send_message(
            self._phone_id, phone, user, "individual", kind, content, biz_opaque_callback_data=tracker
        )
        await self._answer(sending, "messages")

    async def upload(self, name: str, data: bytes, media_type: str) -> str:
        return str((await self._answer(self._api.upload_media(self._phone_id, data, media_type, name), "id"))["id"])

    async def download(self, media: str, most: int) -> bytes:
        """It stops once it has more than `most` bytes."""
        url, data = (await self._answer(self._api.get_media_url(media), "url"))["url"], bytearray()
        async with self._api.stream_media_bytes(url) as response:
            if not response.is_success:
                raise BobError(f"WhatsApp answered HTTP {response.status_code} for the file.")
            async for chunk in response.aiter_bytes():
                data += chunk
                if len(data) > most:
                    break
        return bytes(data)

    async def _answer(self, call: Awaitable[Mapping[str, Any]], needed: str) -> Mapping[str, Any]:
        try:
            answer = await call
        except WhatsAppError as error:
            asked = error.raw_response.headers.get("retry-after", "") if error.raw_response else ""
            detail, wait = str(error.details or error.message), float(asked) if asked.isdecimal() else 0
            raise failures.meaning(error.code, detail, subcode=error.subcode, retry_after=wait) from None
        except httpx.HTTPError as error:
            cause = str(error).rstrip(".") or type(error).__name__
            raise BobError(f"Cannot reach WhatsApp at {self._url}: {cause}. Check the connection.") from None
        except (ValueError, KeyError, TypeError, AttributeError):
            # pywa takes the form of an answer on trust.
            answer = {}
        if not (isinstance(answer, dict) and needed in answer):
            raise BobError(f"{self._url} does not answer as WhatsApp does. Check whatsapp.api_url, and any proxy.")
        return answer
