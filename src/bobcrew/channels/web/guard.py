"""Stands before every route: the Host, the Origin, the token and the body's size, and the headers of every answer."""

import hmac
import re
from collections.abc import Collection

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bobcrew.channels.messaging.attachments import MEGABYTE
from bobcrew.runtime.errors import BadInput

MAX_BODY_BYTES = 30 * MEGABYTE
TOO_LARGE = f"The request is over the limit of {MAX_BODY_BYTES // MEGABYTE} MB. Send less."
_HOST = re.compile(r"(?:127\.0\.0\.1|localhost|\[::1\])(?::[0-9]{1,5})?")
"""With any port, as a tunnel may have another."""
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'; sandbox",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, tokens: Collection[str], open_paths: Collection[str]) -> None:
        self._app, self._tokens, self._open = app, [token.encode() for token in tokens], open_paths

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        taken = 0

        async def counted() -> Message:
            nonlocal taken
            message = await receive()
            if (taken := taken + len(message.get("body", b""))) > MAX_BODY_BYTES:
                raise HTTPException(413, TOO_LARGE)
            return message

        async def headed(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await (self._refusal(scope) or self._app)(scope, counted, headed)

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        if not _HOST.fullmatch(host):
            return refusal(403, "The Host header must name 127.0.0.1 or localhost. Use one of those in the address.")
        if any(origin != f"http://{host}" for origin in headers.getlist("origin")):
            return refusal(403, "Requests from other web sites are refused. Use Bob's own page, or send no Origin.")
        scheme, _, given = headers.get("authorization", "").partition(" ")
        bearer = given.strip().encode("latin-1") if scheme.lower() == "bearer" else b""
        signed = any(hmac.compare_digest(bearer, token) for token in self._tokens)
        if not (signed or (scope["path"] in self._open and scope["method"] in ("GET", "HEAD"))):
            told = "The token is missing or wrong. Send `Authorization: Bearer TOKEN`; `bob serve link --json` has it."
            return refusal(401, told, {"WWW-Authenticate": "Bearer"})
        return refusal(413, TOO_LARGE) if int(headers.get("content-length", 0)) > MAX_BODY_BYTES else None


def refusal(status: int, error: str, headers: dict[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"error": error, "exit_code": BadInput.exit_code}, status, headers)
