"""Discord's two doors on loopback: the REST API, and the gateway with its sessions."""

import asyncio
import json
import threading
import traceback
from contextlib import suppress

from support.bob import eventually
from support.services import Peer

TOKEN = "MTAwMDAwMDAwMDAwMDAwMDAx.a-test.token-that-opens-nothing"
PRIVILEGED_INTENTS = 1 << 1 | 1 << 8 | 1 << 15


class Refusal(Exception):
    def __init__(self, status, code=0, message="", headers=None, **fields):
        self.status, self.body, self.headers = status, {"code": code, "message": message, **fields}, headers or {}


class Wire(Peer):
    """A subclass has `populate`, `ready(intents)`, `answer(method, path, query, body, files, headers)` and `blob`."""

    channel = "discord"
    secrets = (TOKEN,)

    def __enter__(self):
        self.faults, self.requests, self.sessions_left, self.identified, self.resumed = [], [], 1000, 0, 0
        self.closes_with = None
        """A code with which each new connection is closed at once."""
        self._socket, self._session, self._events, self._outgoing = None, None, [], None
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._await(self._open())
        self.variables = {"BOB_DISCORD__TOKEN": TOKEN, "BOB_DISCORD__API_URL": f"{self.url}/api/v10"}
        self.populate()
        return self

    def __exit__(self, *_):
        self._await(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def within(self, act):
        """Call it on the server's own thread."""

        async def call():
            return act()

        return self._await(call())

    def await_session(self, sender, group):
        """Discord lists no direct chats, so a stranger's first message reaches only a Bob that is connected."""
        if sender == self.stranger and not group:
            eventually(lambda: self.identified)

    def emit(self, name, data):
        if self._session:
            self._events.append({"op": 0, "t": name, "s": len(self._events) + 1, "d": data})
            if self._outgoing:
                self._outgoing.put_nowait(self._events[-1])

    def cut(self, meanwhile, *, resumable):
        """Break the connection, and do something before Bob is back."""

        async def cutting():
            self._outgoing, self._session = None, self._session if resumable else None
            meanwhile()
            await self._socket.close(code=4000)

        self._await(cutting())

    def _await(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(30)

    async def _open(self):
        from aiohttp import web

        app = web.Application(client_max_size=32 << 20)
        app.router.add_get("/gateway/", self._gateway)
        app.router.add_get("/attachments/{rest:.*}", self._attachment)
        app.router.add_route("*", "/api/v10{path:.*}", self._rest)
        self._runner = web.AppRunner(app, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self._gateway_url = f"ws{self.url[4:]}/gateway/"

    async def _attachment(self, request):
        from aiohttp import web

        self.requests.append(("GET", request.path))
        if "Authorization" in request.headers:
            self.faults.append("the token went with a download")
        if "to" in request.query:
            raise web.HTTPFound(request.query["to"])
        data = self.blob(f"{self.url}{request.path}")
        return web.Response(body=data, status=404 if data is None else 200)

    async def _rest(self, request):
        from aiohttp import web

        path, headers, status = request.match_info["path"], {"Via": "1.1 google"}, 200
        self.requests.append((request.method, path))
        body, files = await _content(request)
        try:
            if request.headers.get("Authorization") != f"Bot {TOKEN}" and not path.startswith("/interactions/"):
                raise Refusal(401, 0, "401: Unauthorized")
            if path == "/gateway/bot":
                limit = {"total": 1000, "remaining": self.sessions_left, "reset_after": 7e6, "max_concurrency": 1}
                answer = {"url": self._gateway_url, "shards": 1, "session_start_limit": limit}
            else:
                answer = self.answer(request.method, path, dict(request.query), body, files, headers)
        except Refusal as refusal:
            status, answer, headers = refusal.status, refusal.body, headers | refusal.headers
        except Exception:
            self.faults.append(traceback.format_exc())
            raise
        # discord.py reads JSON only if the type names no charset.
        headers = {name: value for name, value in headers.items() if value} | {"Content-Type": "application/json"}
        return web.Response(body=json.dumps(answer).encode(), status=status, headers=headers)

    async def _gateway(self, request):
        from aiohttp import web

        await (socket := web.WebSocketResponse()).prepare(request)
        self.requests.append(("GET", "/gateway/"))
        if self.closes_with:
            await socket.close(code=self.closes_with)
            return socket
        outgoing = asyncio.Queue()
        outgoing.put_nowait({"op": 10, "d": {"heartbeat_interval": 41250}})
        writing = asyncio.create_task(_write(socket, outgoing))
        try:
            async for frame in socket:
                if code := self._obey(json.loads(frame.data), socket, outgoing):
                    await socket.close(code=code)
        finally:
            writing.cancel()
        return socket

    def _obey(self, frame, socket, outgoing):
        """Returns a code, to close the connection."""
        op, data = frame["op"], frame["d"]
        if op == 1:
            outgoing.put_nowait({"op": 11})
        elif op not in (2, 6) or data["token"] != TOKEN:
            return 4004 if op in (2, 6) else 4001
        elif op == 2:
            if data["intents"] & PRIVILEGED_INTENTS:
                return 4014
            self._socket, self._outgoing, self._events = socket, outgoing, []
            self._session, self.sessions_left = f"session-{self.identified}", self.sessions_left - 1
            user, guild = self.ready(data["intents"])
            session = {"session_id": self._session, "resume_gateway_url": self._gateway_url}
            self.emit("READY", {"v": 10, "user": user, "guilds": [{"id": guild["id"], "unavailable": True}], **session})
            self.emit("GUILD_CREATE", guild)
            self.identified += 1
        elif data["session_id"] != self._session:
            outgoing.put_nowait({"op": 9, "d": False})
        else:
            self._socket, self._outgoing, self.resumed = socket, outgoing, self.resumed + 1
            for event in self._events[data["seq"] :]:
                outgoing.put_nowait(event)
            self.emit("RESUMED", {})
        return None


async def _content(request):
    if request.content_type != "multipart/form-data":
        return await request.json() if request.can_read_body else None, []
    form = await request.post()
    files = [part for name, part in form.items() if name.startswith("files[")]
    return json.loads(form["payload_json"]), [(part.filename, part.file.read()) for part in files]


async def _write(socket, outgoing):
    with suppress(ConnectionError):
        while True:
            await socket.send_json(await outgoing.get())
