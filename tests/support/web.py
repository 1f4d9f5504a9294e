"""A web site and a SearXNG server in one, on loopback, and a kit to call tools with."""

import json
import threading
from dataclasses import dataclass, field
from urllib.parse import parse_qs, urlsplit

from support import loopback


@dataclass
class Answer:
    body: bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    stalls: bool = False
    """Whether it never ends, and sends a byte now and then."""


class Site:
    """A search finds every page that was added with `page`, in that order."""

    def __init__(self):
        self.answers, self.results, self.requests, self.headers, self.queries = {}, [], [], [], []
        self._over = threading.Event()
        site = self

        class Handler(loopback.Handler):
            def do_GET(self):
                try:
                    site._answer(self)
                except OSError:
                    self.close_connection = True

        self._server = loopback.Server(Handler)
        self.port = self._server.server_port
        self.host = f"127.0.0.1:{self.port}"
        self.url = f"http://{self.host}"

    def __enter__(self):
        self._server.__enter__()
        return self

    def __exit__(self, *_):
        self._over.set()
        self._server.__exit__()

    @property
    def variables(self):
        """What has Bob search here, and lets it read the pages."""
        return {"BOB_WEB__SEARCH_URL": f"{self.url}/search", "BOB_WEB__ALLOW_PRIVATE": self.host}

    def page(self, path, title, html, *, snippet=""):
        """Returns its address."""
        self.results.append({"url": self.url + path, "title": title, "content": snippet})
        return self.serve(path, f"<!doctype html><title>{title}</title><body>{html}".encode())

    def serve(self, path, body=b"", *, kind="text/html; charset=utf-8", status=200, stalls=False, **headers):
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        self.answers[path] = Answer(body, status, {"Content-Type": kind, **named}, stalls)
        return self.url + path

    def redirect(self, path, to):
        return self.serve(path, status=302, Location=to)

    def _answer(self, handler):
        self.requests.append(handler.path)
        self.headers.append(handler.headers)
        address = urlsplit(handler.path)
        answer = self.answers.get(address.path, Answer(status=404))
        if address.path == "/search" and "/search" not in self.answers:
            asked = parse_qs(address.query)
            self.queries += asked["q"]
            answer = Answer(json.dumps({"results": self.results}).encode(), 200 if asked["format"] == ["json"] else 400)
        handler.send_response(answer.status)
        for name, value in answer.headers.items():
            handler.send_header(name, value)
        handler.end_headers()
        handler.wfile.write(answer.body)
        while answer.stalls and not self._over.wait(0.02):
            handler.wfile.write(b" ")


def kit_for(home, *, room="general", request="", tools=()):
    from bobcrew.bots.identity import Bot
    from bobcrew.bots.roster import Roster
    from bobcrew.bots.scene import Scene
    from bobcrew.bots.tools.kit import Kit

    bot = Bot(id="researcher", name="Researcher", tools=tools)
    return Kit(scene=Scene(home=home, roster=Roster({bot.id: bot}), room=room, origin=room), bot=bot, request=request)


def by_name(tools):
    return {tool.name: tool.run for tool in tools}
