"""The routes that scripts may rely on."""

import asyncio
from typing import Any

from fastapi import APIRouter, Depends
from fastapi.security import HTTPBearer
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from bobcrew.channels.web import failures
from bobcrew.channels.web.counter import Counter
from bobcrew.channels.web.intake import Taken
from bobcrew.channels.web.shapes import Answer, Failure, Health, Said, Stored
from bobcrew.runtime.errors import BobError

HEALTH = "/api/health"
STOPPING = "`bob serve` is stopping. Your message is stored, and its work goes on when that is started again."
_BEARER = Depends(HTTPBearer(auto_error=False))
"""Only for the OpenAPI document: the guard has checked the token."""
_RESPONSES: dict[int | str, dict[str, Any]] = {
    202: {"model": Stored, "description": "Stored, for a request that does not wait."},
    "4XX": {"model": Failure, "description": "400 bad input, 401 token, 403 Host or Origin, 409 refused, 413 size."},
    "5XX": {"model": Failure, "description": "500 the turn failed, 503 Bob is stopping."},
}


def routes(counter: Counter) -> APIRouter:
    router = APIRouter()

    @router.get(HEALTH, operation_id="health")
    async def health() -> Health:
        """Whether `bob serve` is up. It needs no token."""
        return Health()

    @router.post(
        "/api/rooms/{room:path}/messages",
        operation_id="say",
        response_model=Answer,
        responses=_RESPONSES,
        dependencies=[_BEARER],
    )
    async def say(room: str, said: Said) -> Response:
        """Take one turn in a room, waiting for any work that it starts, as `bob say --room ROOM --json` does."""
        if isinstance(done := await counter.obey(room, said), Answer):
            return failures.response(done)
        taken = await counter.take(room, done)
        if not said.wait:
            return failures.response(Stored(room=room, message=taken.message), 202)
        return _Awaited(counter, taken, said.key)

    return router


class _Awaited(Response):
    """An answer that is yet to come. If the client goes first, the work goes on and its replies stay undelivered."""

    def __init__(self, counter: Counter, taken: Taken, key: str | None) -> None:
        super().__init__()
        self._counter, self._taken, self._key = counter, taken, key

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        begun = False

        async def give(body: Answer | Failure) -> None:
            nonlocal begun
            begun = True
            await failures.response(body)(scope, receive, send)

        answering = asyncio.ensure_future(self._counter.answer(self._taken, self._key, give))
        rivals = [asyncio.ensure_future(receive()), asyncio.ensure_future(self._counter.closed.wait())]
        try:
            await asyncio.wait([answering, *rivals], return_when=asyncio.FIRST_COMPLETED)
            if begun or answering.done():
                await answering
            else:
                answering.cancel()
                stopping = failures.response(Failure(error=STOPPING, exit_code=BobError.exit_code), 503)
                await stopping(scope, receive, send)
        finally:
            for task in (answering, *rivals):
                task.cancel()
