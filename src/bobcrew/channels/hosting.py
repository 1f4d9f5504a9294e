"""Serves an ASGI application on loopback, within a running event loop."""

import asyncio
import os
import socket
from contextlib import suppress

import uvicorn
from starlette.applications import Starlette
from starlette.routing import Route
from starlette.types import ASGIApp

from bobcrew.runtime.errors import BadInput

LOOPBACK = "127.0.0.1"
CLOSING_SECONDS = 1
MAX_WEBHOOK_BYTES = 3 * 1024 * 1024
"""A body has to be read whole before its signature can be checked."""


def webhook(*routes: Route) -> ASGIApp:
    """For a port that a tunnel opens to anyone: these routes alone, and HTTP 413 for a body past the limit."""
    return Starlette(routes=routes, max_body_size=MAX_WEBHOOK_BYTES)


def bound(port: int, advice: str) -> socket.socket:
    """`advice` says how to choose another port."""
    try:
        return socket.create_server((LOOPBACK, port), backlog=512)
    except (OSError, OverflowError) as error:
        reason = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else error
        raise BadInput(f"Cannot listen on {LOOPBACK}:{port}: {reason}. {advice}") from error


async def host(app: ASGIApp, listener: socket.socket) -> None:
    """Until it is cancelled. It closes `listener`."""
    # Connections inherit this. Without it, a body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    config = uvicorn.Config(
        app,
        log_config=None,
        log_level="critical",
        access_log=False,
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=CLOSING_SECONDS,
    )
    server = uvicorn.Server(config)
    serving = asyncio.ensure_future(server.serve([listener]))
    try:
        await asyncio.shield(serving)
    finally:
        server.should_exit = True
        with listener, suppress(Exception):
            await serving
