"""Puts the routes together, behind the guard."""

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import ASGIApp

from bobcrew import __version__
from bobcrew.channels.switchboard import Switchboard
from bobcrew.channels.web import api, assets, failures, page
from bobcrew.channels.web.counter import Counter
from bobcrew.channels.web.guard import Guard
from bobcrew.runtime.errors import BobError


def made(counter: Counter, switchboard: Switchboard, tokens: tuple[str, ...]) -> ASGIApp:
    # FastAPI's pages of documentation load their scripts from another host.
    app = FastAPI(
        title="bobcrew",
        version=__version__,
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.include_router(api.routes(counter))
    app.include_router(page.routes(counter, switchboard), include_in_schema=False)
    app.include_router(assets.routes(), include_in_schema=False)

    async def failed(_: Request, error: Exception) -> Response:
        return failures.of(error, counter.home.path)

    for kind in (BobError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, failed)
    return Guard(app, tokens, {api.HEALTH, *assets.paths()})
