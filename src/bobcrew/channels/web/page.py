"""The routes that the page alone uses. They change with it."""

from typing import Annotated

from fastapi import APIRouter, Path, Query
from starlette.concurrency import run_in_threadpool
from starlette.responses import Response, StreamingResponse

from bobcrew.bots import roster
from bobcrew.channels.switchboard import Switchboard
from bobcrew.channels.web import failures, listing, talk
from bobcrew.channels.web.counter import Counter
from bobcrew.channels.web.feed import Feed
from bobcrew.channels.web.shapes import MAX_LINES, Answer, Named, Shown, Stored, Typed, Wanted
from bobcrew.crew import directory, pressing, rooms, showing
from bobcrew.runtime.artifacts import ArtifactRow
from bobcrew.runtime.errors import BadInput, Refused
from bobcrew.runtime.home import Home
from bobcrew.workshops import registry, waiting

_BYTES = "application/octet-stream"
_AS_A_DOWNLOAD = {"Content-Disposition": "attachment"}


def routes(counter: Counter, switchboard: Switchboard) -> APIRouter:
    router = APIRouter(prefix="/page")

    @router.get("/feed")
    async def feed(
        room: str, count: Annotated[int, Query(ge=1, le=MAX_LINES)] = 100, between: str | None = None
    ) -> Response:
        for name in (room, between or room):
            rooms.check_name(name)
        lines = Feed(counter=counter, switchboard=switchboard, room=room, between=between, count=count).lines()
        return StreamingResponse(lines, media_type="application/x-ndjson")

    @router.post("/messages")
    async def send(typed: Typed) -> Response:
        await run_in_threadpool(_check, counter.home, typed.room, typed.about)
        if isinstance(done := await counter.obey(typed.room, typed), Answer):
            return failures.response(done)
        return failures.response(Stored(room=typed.room, message=(await counter.take(typed.room, done)).message), 202)

    @router.post("/shown", status_code=204)
    def shown(shown: Shown) -> None:
        rooms.check_name(shown.room)
        talk.mark_shown(counter.home, shown.room, shown.replies)

    @router.post("/reviews", status_code=204)
    def review(wanted: Wanted) -> None:
        home = counter.home
        _check(home, wanted.room, None)
        reply = showing.for_a_chat(home, wait := _waiting(home, wanted.about))
        with home.store.write() as session:
            showing.post(session, wanted.room, reply, [wait])

    @router.post("/rooms")
    def create(named: Named) -> Named:
        home = counter.home
        crew, name = roster.load(home), named.room.strip()
        directory.create(home.store, crew, name)
        return Named(room=directory.find(home.store, crew, name).id)

    @router.get("/files/{digest}")
    def file(digest: Annotated[str, Path(pattern="^[0-9a-f]{64}$")]) -> Response:
        with counter.home.store.read() as session:
            if (row := session.get(ArtifactRow, digest)) is None:
                raise BadInput("Bob has no such file. Reload the page.")
            return Response(row.data, media_type=_BYTES, headers=_AS_A_DOWNLOAD)

    @router.get("/preview")
    def preview(room: str, plan: str) -> Response:
        home = counter.home
        rooms.check_name(room)
        with home.store.read() as session:
            found = rooms.current(session, room).flow.plan
        if not (found and found.hash == plan and talk.has_a_preview(home, found)):
            raise Refused("That brief has been replaced. Open the latest one.")
        made = getattr(registry.named(home, found.workshop), "preview")(found)  # noqa: B009 (an optional member)
        return Response(made, media_type=_BYTES, headers=_AS_A_DOWNLOAD)

    return router


def _check(home: Home, room: str, about: str | None) -> None:
    rooms.check_name(room)
    with home.store.read() as session:
        if listing.is_a_chat(session, rooms.origin_of(session, room)):
            raise Refused("That room belongs to a chat service, and the page only reads it. Write in another.")
    if about is not None:
        _waiting(home, about)


def _waiting(home: Home, about: str) -> waiting.Wait:
    for wait in waiting.everything(home):
        if wait.offer.about == about:
            return wait
    raise Refused(pressing.STALE)
