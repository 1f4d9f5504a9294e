"""Takes events and presses as signed requests, on a port that serves nothing else."""

import json
import logging
from typing import Any
from urllib.parse import parse_qs

from slack_sdk.signature import SignatureVerifier
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from bobcrew.channels import hosting
from bobcrew.channels.slack.guide import PATH
from bobcrew.channels.slack.intake import Intake

log = logging.getLogger(__name__)


async def listen(secret: str, port: int, intake: Intake) -> None:
    listener = hosting.bound(port, "Choose another with the setting slack.port.")
    log.info("Slack's signed events are taken at http://%s:%d%s.", hosting.LOOPBACK, port, PATH)
    intake.opened()
    await hosting.host(application(secret, intake), listener)


def application(secret: str, intake: Intake) -> ASGIApp:
    verifier, warned = SignatureVerifier(secret), False

    async def take(request: Request) -> Response:
        nonlocal warned
        body = await request.body()
        if not _is_signed(verifier, body, request):
            # Only once, as anyone can send these.
            if not warned:
                log.warning(
                    "A request to Slack's port was refused for its signature. If it was Slack's, check "
                    "slack.signing_secret, and that this machine's clock is right to within 5 minutes."
                )
            warned = True
            return PlainTextResponse("The signature is missing, wrong or too old.", 401)
        if (payload := _payload(body)) is None:
            return PlainTextResponse("The body is neither an event nor an interaction.", 400)
        if payload.get("type") == "url_verification":
            return JSONResponse({"challenge": str(payload.get("challenge", ""))})
        stored = await intake.take(payload)
        return Response(status_code=200 if stored else 503)

    return hosting.webhook(Route(PATH, take, methods=["POST"]))


def _is_signed(verifier: SignatureVerifier, body: bytes, request: Request) -> bool:
    try:
        return verifier.is_valid_request(body, request.headers)
    except OverflowError:
        # A timestamp of hundreds of digits.
        return False


def _payload(body: bytes) -> dict[str, Any] | None:
    """An event is JSON, and an interaction is a form that holds JSON."""
    text = body.decode().lstrip()
    form = {} if text.startswith("{") else parse_qs(text)
    if "ssl_check" in form:
        return {}
    try:
        found = json.loads(form.get("payload", [text])[0])
    except (ValueError, RecursionError):
        return None
    return found if isinstance(found, dict) else None
