"""The one address that Meta calls, and all that a tunnel to its port exposes."""

import hashlib
import hmac
import logging
from collections.abc import Awaitable, Callable

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from bobcrew.channels.whatsapp import events
from bobcrew.channels.whatsapp.events import Batch
from bobcrew.runtime import secrets

log = logging.getLogger(__name__)


class Webhook:
    def __init__(
        self, *, phone_id: str, app_secret: str, verify_token: str, take: Callable[[Batch], Awaitable[None]]
    ) -> None:
        self._phone_id, self._app_secret, self._verify_token, self._take = phone_id, app_secret, verify_token, take
        self._warned: set[str] = set()
        self.routes = (Route("/", self._verify, methods=["GET"]), Route("/", self._receive, methods=["POST"]))

    async def _verify(self, request: Request) -> Response:
        asked = request.query_params
        if asked.get("hub.mode") != "subscribe":
            raise HTTPException(403)
        if not _same(asked.get("hub.verify_token", ""), self._verify_token):
            raise self._refusal("a verify token that is not whatsapp.verify_token")
        return PlainTextResponse(asked.get("hub.challenge", ""), headers={"X-Content-Type-Options": "nosniff"})

    async def _receive(self, request: Request) -> Response:
        try:
            body = await request.body()
        except ClientDisconnect:
            return Response(status_code=400)
        signature = hmac.new(self._app_secret.encode(), body, hashlib.sha256).hexdigest()
        if not _same(request.headers.get("x-hub-signature-256", ""), f"sha256={signature}"):
            raise self._refusal("a signature that was not made with whatsapp.app_secret")
        try:
            batch = events.read(body, self._phone_id)
        except ValueError:
            raise HTTPException(400, "The body is not JSON.") from None
        try:
            await self._take(batch)
        except Exception as error:
            cause = secrets.redact(str(error)).partition("\n")[0]
            log.warning("What WhatsApp sent could not be stored, so it will be sent again: %s", cause)
            return Response(status_code=503)
        return Response()

    def _refusal(self, what: str) -> HTTPException:
        """Told once, as anyone can call."""
        if what not in self._warned:
            self._warned.add(what)
            log.warning("WhatsApp's webhook refused %s. If Meta made the call, correct that setting.", what)
        return HTTPException(403)


def _same(given: str, wanted: str) -> bool:
    # As bytes, because the comparison raises for a string that is not ASCII.
    return hmac.compare_digest(given.encode(errors="replace"), wanted.encode())
