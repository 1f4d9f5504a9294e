"""One session with a server, on a thread of its own. Whatever the server does, no wait is without an end."""

import asyncio
import atexit
import json
import logging
import re
import threading
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from typing import Any, TypeVar

import anyio
import httpx2
import mcp_types as wire
from mcp import Client, MCPError

from bobcrew import __version__
from bobcrew.runtime.home import Home
from bobcrew.runtime.mcp import transports
from bobcrew.runtime.mcp.offers import Answer, Offer, ServerFault
from bobcrew.runtime.secrets import redact
from bobcrew.runtime.unicode import encodable

T = TypeVar("T")

MAX_TOOLS = 500
CLOSE_SECONDS = 3.0
SAID_CHARACTERS = 300
_CHECK_SECONDS = 0.1
_NO_HANDSHAKE = (wire.UNSUPPORTED_PROTOCOL_VERSION, wire.METHOD_NOT_FOUND)

# The library logs tracebacks, and addresses that may hold a key. Each fault is reported here instead.
for _name in ("mcp", "client"):
    logging.getLogger(_name).setLevel(logging.CRITICAL + 1)


class Connection:
    """It starts to connect when it is made. Each wait calls `check`, which may raise to end it."""

    def __init__(self, home: Home, name: str, check: Callable[[], None] = lambda: None) -> None:
        self._name, self._server, self._check = name, home.settings.mcp[name], check
        self._folder = home.path / "mcp" / (re.sub(r"[^\w-]", "_", name)[:60] or "_")
        self._offers: Future[list[Offer]] = Future()
        self._fault: Future[ServerFault] = Future()
        self._client: Client | None = None
        self._closing, self._started, self._given_up = threading.Event(), time.monotonic(), 0.0
        self._thread = threading.Thread(target=self._run, daemon=True)
        atexit.register(self.close)
        self._thread.start()

    @property
    def is_open(self) -> bool:
        return not self._fault.done() and not self._closing.is_set()

    def offers(self, seconds: float) -> list[Offer]:
        """Its tools, if they come within `seconds` of the start."""
        return self._await(self._offers, self._started, seconds)

    def call(self, tool: str, arguments: dict[str, Any]) -> Answer:
        """Only after `offers`. After a ServerFault, the call may or may not have been carried out."""
        outcome: Future[Answer] = Future()
        if self.is_open:
            with suppress(RuntimeError):
                outcome = asyncio.run_coroutine_threadsafe(self._call(tool, arguments), self._loop)
        return self._await(outcome, time.monotonic(), self._server.timeout)

    def close(self) -> None:
        self._closing.set()
        self._given_up = self._given_up or time.monotonic() + CLOSE_SECONDS
        self._thread.join(max(0, self._given_up - time.monotonic()))
        atexit.unregister(self.close)

    def _await(self, outcome: Future[T], start: float, seconds: float) -> T:
        either: list[Future[Any]] = [outcome, self._fault]
        while not (outcome.done() and not outcome.cancelled()):
            if self._fault.done():
                self.close()
                raise self._fault.result()
            if time.monotonic() - start >= seconds:
                self._fail(ServerFault(f"did not answer in {seconds:g} seconds", slow=True))
            self._check()
            wait(either[outcome.cancelled() :], _CHECK_SECONDS, FIRST_COMPLETED)
        return outcome.result()

    def _fail(self, fault: ServerFault) -> None:
        """The first fault is the cause, and the rest follow from it."""
        said = " ".join(self._redacted(fault.said).split())[:SAID_CHARACTERS]
        with suppress(Exception):
            self._fault.set_result(ServerFault(f"The MCP server '{self._name}' {fault}.", said=said, slow=fault.slow))
        self._closing.set()

    def _redacted(self, text: str) -> str:
        return encodable(redact(text, *self._server.secrets))

    def _run(self) -> None:
        try:
            asyncio.run(self._until_closed())
        except BaseException as error:
            self._fail(_explained(error))
        self._fail(ServerFault("was disconnected"))

    async def _until_closed(self) -> None:
        self._loop = asyncio.get_running_loop()
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._connect)
            while not self._closing.is_set():
                await anyio.sleep(_CHECK_SECONDS / 5)
            tasks.cancel_scope.cancel()

    async def _connect(self) -> None:
        # The handshake comes first, as some older servers meet the newer opening with silence or a crash.
        try:
            await self._hold("legacy")
        except Exception as error:
            cause = _cause(error)
            if self._client or not (isinstance(cause, MCPError) and cause.code in _NO_HANDSHAKE):
                raise
            await self._hold("auto")

    async def _hold(self, mode: str) -> None:
        server, fail = self._server, self._fail
        transport = transports.http(server, fail) if server.url else transports.stdio(server, self._folder, fail)
        bob = wire.Implementation(name="bobcrew", version=__version__)
        async with Client(transport, mode=mode, client_info=bob, validate_tool_results=False, cache=None) as client:
            self._client = client
            self._offers.set_result(await _listed(client))
            await anyio.sleep_forever()

    async def _call(self, tool: str, arguments: dict[str, Any]) -> Answer:
        assert self._client is not None
        try:
            result = await self._client.call_tool(tool, arguments)
        except Exception as error:
            if isinstance(error, MCPError) and error.code != wire.CONNECTION_CLOSED:
                declined = error.code in (wire.INVALID_PARAMS, wire.METHOD_NOT_FOUND)
                return Answer(self._redacted(str(error)), failed=True, unsure=not declined)
            self._fail(_explained(error))
            raise asyncio.CancelledError from error
        text = "\n".join(map(_text, result.content))
        if not text.strip() and result.structured_content is not None:
            text = json.dumps(result.structured_content, ensure_ascii=False)
        return Answer(self._redacted(text), failed=result.is_error)


async def _listed(client: Client) -> list[Offer]:
    offers: dict[str, Offer] = {}
    cursor = None
    for _ in range(MAX_TOOLS):
        page = await client.list_tools(cursor=cursor)
        for tool in page.tools:
            marks = tool.annotations or wire.ToolAnnotations()
            offers[tool.name] = Offer(
                name=tool.name,
                description=tool.description or tool.title or "",
                parameters={"type": "object", "properties": {}} | tool.input_schema,
                marked_read_only=bool(marks.read_only_hint and not marks.destructive_hint and tool.name not in offers),
            )
        if page.next_cursor in (None, "", cursor) or len(offers) >= MAX_TOOLS:
            break
        cursor = page.next_cursor
    return list(offers.values())[:MAX_TOOLS]


def _text(block: wire.ContentBlock) -> str:
    match block:
        case wire.TextContent(text=text) | wire.EmbeddedResource(resource=wire.TextResourceContents(text=text)):
            return text
        case wire.ResourceLink():
            return f"{block.name}: {block.uri}"
    return f"[{block.type}, left out: only text can be read]"


def _cause(error: BaseException) -> BaseException:
    return _cause(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


def _explained(error: BaseException) -> ServerFault:
    match cause := _cause(error):
        case ServerFault():
            return cause
        case httpx2.ConnectError() | httpx2.ConnectTimeout() | httpx2.ProxyError():
            return ServerFault("is unreachable", slow=isinstance(cause, httpx2.ConnectTimeout))
        case httpx2.HTTPError() | MCPError(code=wire.CONNECTION_CLOSED):
            return ServerFault("broke off the connection")
        case MCPError():
            return ServerFault("gave an error", said=str(cause))
    return ServerFault("answered with something that is not MCP")
