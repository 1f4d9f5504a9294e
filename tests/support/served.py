"""`bob serve`'s web channel, and a client for it."""

import http.client
import json
import threading
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from urllib.parse import quote

from support.bob import eventually


@dataclass
class Got:
    status: int
    headers: object
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    def __getitem__(self, key):
        return self.json[key]

    @property
    def texts(self):
        return [reply["text"] for reply in self["replies"]]


@dataclass
class Client:
    port: int
    token: str

    def begin(self, method, path, body=None, **headers):
        """A header given as None is left out."""
        usual = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        headers = usual | {name.replace("_", "-"): value for name, value in headers.items()}
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=90)
        body = json.dumps(body) if isinstance(body, dict) else body
        connection.request(method, path, body, {name: value for name, value in headers.items() if value is not None})
        return connection

    def request(self, method, path, body=None, **headers):
        return finish(self.begin(method, path, body, **headers))

    def say(self, text, room="shed", status=200, **more):
        got = self.request("POST", f"/api/rooms/{quote(room)}/messages", {"text": text, **more})
        assert got.status == status, got.body
        return got


def finish(connection):
    answer = connection.getresponse()
    got = Got(answer.status, answer.headers, answer.read())
    connection.close()
    return got


@contextmanager
def served(port=0, *, worker=False, handling=True):
    """In this process. Without `handling`, messages are stored and left."""
    from bobcrew.channels import serving
    from bobcrew.channels.switchboard import Switchboard
    from bobcrew.channels.web import channel, tokens
    from bobcrew.cli.chat import slash
    from bobcrew.runtime.home import open_home
    from bobcrew.runtime.jobs import engine
    from bobcrew.workshops import registry

    home, before, closing = open_home(), set(threading.enumerate()), threading.Event()
    switchboard = Switchboard(home)
    with ExitStack() as stack:
        web = stack.enter_context(channel.opened(home, port, switchboard, slash.for_the_web))
        stack.enter_context(serving.running(home, [web, *[switchboard] * handling]))
        if worker:
            working = threading.Thread(target=engine.work, args=(home, registry.advance, list, closing))
            working.start()
            stack.callback(working.join)
            stack.callback(closing.set)
        yield Client(web.presence.port, tokens.current(home))
    for thread in set(threading.enumerate()) - before:
        if "_attend" in thread.name:
            thread.join(10)
    home.store.close()
    assert not (crashes := home.path / "logs" / "crash.log").exists(), crashes.read_text()


def started(bob, *flags):
    """A `bob serve` of its own process, and a client."""
    process, file = bob.start("serve", *flags), bob.home / "serve.json"
    eventually(lambda: file.exists() and json.loads(file.read_text())["pid"] == process.pid)
    return process, Client(json.loads(file.read_text())["port"], bob("serve", "link")["token"])
