"""Calls the Bot API. The token is in every address, so no text of an HTTP error is passed on."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any
from urllib.parse import quote, urlsplit

from aiogram import Bot
from aiogram.client.session.aiohttp import AiohttpSession
from aiogram.client.telegram import TelegramAPIServer
from aiogram.exceptions import TelegramNetworkError
from aiogram.methods import AnswerCallbackQuery, GetFile, GetUpdates, Response, TelegramMethod
from aiohttp import ClientError, ClientSSLError, ClientTimeout

from bobcrew.channels.messaging.service import Rejected
from bobcrew.channels.telegram import answers
from bobcrew.runtime.errors import BadInput, BobError

CALL_SECONDS = 20
FILE_SECONDS = 150
OPTIONAL_SECONDS = 5


class _Session(AiohttpSession):
    def check_response(self, bot: Bot, method: TelegramMethod[Any], status_code: int, content: str) -> Response[Any]:
        """aiogram's own fails on a result that is not just as it expects, which would send a message twice."""
        return Response[Any](ok=True, result=answers.result(status_code, content))


class Api:
    def __init__(self, token: str, url: str) -> None:
        self._session, self._host = _Session(api=TelegramAPIServer.from_base(url)), urlsplit(url).netloc
        self._bot = Bot(token, self._session)

    async def close(self) -> None:
        await self._session.close()

    async def call(self, method: TelegramMethod[Any], seconds: int = CALL_SECONDS) -> Any:
        """The result as JSON."""
        with self._reaching():
            return await self._bot(method, seconds)

    async def try_to(self, method: TelegramMethod[Any]) -> Any:
        """For what Bob can do without."""
        try:
            return await self.call(method, OPTIONAL_SECONDS)
        except BobError:
            return None

    async def updates(self, offset: int | None, seconds: int) -> Any:
        asking = GetUpdates(offset=offset, timeout=seconds, allowed_updates=["message", "callback_query"])
        return await self.call(asking, seconds + CALL_SECONDS)

    async def acknowledge(self, press: str) -> None:
        await self.try_to(AnswerCallbackQuery(callback_query_id=press))

    async def download(self, file: str, most: int) -> bytes:
        """It stops once it has more than `most` bytes."""
        try:
            found = await self.call(GetFile(file_id=file))
        except Rejected as refusal:
            if "too big" in str(refusal):
                raise BadInput("Telegram gives a bot no file over 20 MB. Send a smaller one.") from None
            raise
        path = found.get("file_path") if isinstance(found, dict) else None
        if not isinstance(path, str) or ".." in path.split("/"):
            raise BobError("Telegram did not say where the file is.")
        url, data = self._session.api.file_url(self._bot.token, quote(path)), bytearray()
        with self._reaching():
            client = await self._session.create_session()
            async with client.get(url, allow_redirects=False, timeout=ClientTimeout(FILE_SECONDS)) as response:
                if response.status != HTTPStatus.OK:
                    raise BobError(f"Telegram answered with HTTP {response.status}.")
                while len(data) <= most and (chunk := await response.content.readany()):
                    data += chunk
        return bytes(data)

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except (TelegramNetworkError, ClientError, OSError, UnicodeError) as error:
            cause = error.__cause__ if isinstance(error, TelegramNetworkError) else error
            if isinstance(cause, TimeoutError):
                why = "it did not answer in time"
            else:
                why = (
                    "no secure connection could be made"
                    if isinstance(cause, ClientSSLError)
                    else "the connection failed"
                )
            raise BobError(
                f"Cannot reach Telegram at {self._host}: {why}. Check the network, and the setting telegram.api_url."
            ) from None
