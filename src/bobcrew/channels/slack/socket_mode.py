"""Takes events over a WebSocket, which needs no public address."""

import asyncio
import time
from contextlib import suppress

import aiohttp
from slack_sdk.socket_mode.aiohttp import SocketModeClient
from slack_sdk.socket_mode.async_client import AsyncBaseSocketModeClient
from slack_sdk.socket_mode.request import SocketModeRequest
from slack_sdk.socket_mode.response import SocketModeResponse

from bobcrew.channels.slack.api import SILENT, Api, proxy_for
from bobcrew.channels.slack.intake import Intake
from bobcrew.runtime.errors import BobError

PING_SECONDS = 10.0
OPENING_SECONDS = 10.0
CLOSING_SECONDS = 1.0
RENEWAL_SECONDS = 1.0
"""The least time between two connections."""


class _Line(SocketModeClient):
    """One connection. The library would renew it unnoticed, and what came in between would be missed."""

    def __init__(self, api: Api, url: str) -> None:
        super().__init__(api.token, logger=SILENT, web_client=api.client, ping_interval=PING_SECONDS)
        self.wss_uri, self.proxy = url, proxy_for(url)
        self.ended, self.on_request = asyncio.Event(), False

    async def connect_to_new_endpoint(self, force: bool = False) -> None:
        self.on_request |= force
        self.ended.set()

    async def hang_up(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(CLOSING_SECONDS):
                await self.close()  # type: ignore[no-untyped-call]
        for task in filter(None, (self.message_processor, self.message_receiver, self.current_session_monitor)):
            task.cancel()
        await self.aiohttp_client_session.close()


async def address(api: Api) -> str:
    """It serves for one connection. Asking for it takes no message."""
    return str((await api.call("apps.connections.open"))["url"])


async def listen(api: Api, url: str, intake: Intake) -> None:
    """Slack asks for a new connection every few hours."""
    while True:
        soonest = time.monotonic() + RENEWAL_SECONDS
        await _hold(api, url, intake)
        await asyncio.sleep(soonest - time.monotonic())
        url = await address(api)


async def _hold(api: Api, url: str, intake: Intake) -> None:
    async def take(client: AsyncBaseSocketModeClient, request: SocketModeRequest) -> None:
        if await intake.take(request.payload):
            with suppress(aiohttp.ClientError, OSError):
                await client.send_socket_mode_response(SocketModeResponse(request.envelope_id))

    line = _Line(api, url)
    line.socket_mode_request_listeners.append(take)
    try:
        async with asyncio.timeout(OPENING_SECONDS):
            await line.connect()  # type: ignore[no-untyped-call]
        intake.opened()
        await line.ended.wait()
    except TimeoutError:
        raise BobError("Cannot open Slack's socket. Check that a firewall or proxy lets WebSockets through.") from None
    finally:
        await line.hang_up()
    if not line.on_request:
        raise BobError("The connection to Slack broke.")
