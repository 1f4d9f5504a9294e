"""The page's own files. They hold nothing of the user's, so they need no token."""

from functools import cache
from importlib.resources import files

from fastapi import APIRouter, Request
from starlette.responses import Response

_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_COMMON = "default-src 'none'; base-uri 'none'; form-action 'none'"
_POLICIES = {
    "index.html": f"{_COMMON}; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; "
    "frame-src 'self'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    # Whatever is shown in it has no origin, however it is opened, and can fetch nothing.
    "frame.html": f"{_COMMON}; sandbox allow-scripts; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "
    "img-src data:; font-src data:; frame-ancestors 'self'",
}


@cache
def paths() -> dict[str, str]:
    """Each file's name, by the path that it is served at."""
    names = [file.name for file in (files(__package__) / "static").iterdir() if file.name.rpartition(".")[2] in _TYPES]
    return {"/" if name == "index.html" else f"/static/{name}": name for name in names}


def routes() -> APIRouter:
    router = APIRouter()
    for path in paths():
        router.add_api_route(path, _asset, methods=["GET", "HEAD"])
    return router


async def _asset(request: Request) -> Response:
    name = paths()[request.scope["path"]]
    policy = {"Content-Security-Policy": _POLICIES[name]} if name in _POLICIES else None
    data = (files(__package__) / "static" / name).read_bytes()
    return Response(data, media_type=_TYPES[name.rpartition(".")[2]], headers=policy)
