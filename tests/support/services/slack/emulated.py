"""npm's `emulate`. It signs its events and enforces scopes, but has no Socket Mode, buttons, limits or redelivery."""

import http.client
import json
import subprocess
from pathlib import Path

from support import tools
from support.bob import eventually
from support.loopback import free_port
from support.services import Heard, Peer
from support.services.slack import app, markup
from support.services.slack.app import BOT, SIGNING_SECRET, TOKEN

PEOPLE = ("owner", "guest", "stranger")
THEIR_SCOPES = ["chat:write", "im:write", "im:history", "channels:read", "channels:history", "channels:write"]


class SlackEmulator(Peer):
    channel = "slack"
    can = frozenset({"backlog", "files", "groups"})
    secrets = (TOKEN, SIGNING_SECRET)

    def __enter__(self):
        self._port, self._events_port = free_port(), free_port()
        theirs = [*THEIR_SCOPES, "channels:manage", "files:read", "files:write"]
        seed = {
            "signing_secret": SIGNING_SECRET,
            "strict_scopes": True,
            "users": [{"name": name} for name in PEOPLE],
            "channels": [{"name": "site"}],
            "oauth_apps": [
                {"client_id": "1", "client_secret": "2", "name": "Bob", "redirect_uris": [], "bot_user_id": BOT}
            ],
            "tokens": [
                {"token": TOKEN, "type": "bot", "user_id": BOT, "scopes": app.scopes()},
                *({"token": f"xoxp-{name}", "type": "user", "user": name, "scopes": theirs} for name in PEOPLE),
            ],
        }
        options = {"seed": seed, "port": self._port, "eventsUrl": f"http://127.0.0.1:{self._events_port}/slack/events"}
        command = ["node", Path(__file__).with_suffix(".mjs"), tools.need("slack_emulator"), json.dumps(options)]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        url = self._process.stdout.readline().strip()
        self._names = {self._call(name, "auth.test")["user_id"]: name for name in PEOPLE}
        self.owner, self.guest, self.stranger = self._names
        self._chats = {
            id: self._call(name, "conversations.open", users=BOT)["channel"]["id"] for id, name in self._names.items()
        }
        (site,) = [one["id"] for one in self._call("owner", "conversations.list")["channels"] if one["name"] == "site"]
        self._call("owner", "conversations.invite", channel=site, users=BOT)
        self._chats[self.GROUP] = site
        self.variables = {
            "BOB_SLACK__TOKEN": TOKEN,
            "BOB_SLACK__API_URL": f"{url}/api",
            "BOB_SLACK__SIGNING_SECRET": SIGNING_SECRET,
            "BOB_SLACK__PORT": self._events_port,
        }
        return self

    def __exit__(self, *_):
        self._process.communicate()

    def _request(self, name, method, url, body=None, kind="application/json"):
        connection = http.client.HTTPConnection("127.0.0.1", self._port, timeout=60)
        path = url.removeprefix(f"http://127.0.0.1:{self._port}")
        connection.request(method, path, body, {"Authorization": f"Bearer xoxp-{name}", "Content-Type": kind})
        data = connection.getresponse().read()
        connection.close()
        return data

    def _call(self, name, method, **given):
        answer = json.loads(self._request(name, "POST", f"/api/{method}", json.dumps(given)))
        assert answer["ok"], answer
        return answer

    def say(self, sender, text, group=False):
        if group:
            # It has no users.conversations, so a mention reaches Bob only as an event.
            eventually(lambda: app.is_open(self._events_port))
        text = f"<@{BOT}> " * group + markup.escaped(text)
        self._call(
            self._names[sender], "chat.postMessage", channel=self._chats[self.GROUP if group else sender], text=text
        )

    def send_file(self, sender, name, data, text):
        who = self._names[sender]
        place = self._call(who, "files.getUploadURLExternal", filename=name, length=len(data))
        self._request(who, "POST", place["upload_url"], data, "application/octet-stream")
        shared = {"files": [{"id": place["file_id"]}], "channel_id": self._chats[sender], "initial_comment": text}
        self._call(who, "files.completeUploadExternal", **shared)

    def heard(self, to):
        who, channel = self._names.get(to, "owner"), self._chats[to]
        messages = self._call(who, "conversations.history", channel=channel)["messages"][::-1]
        if to == self.GROUP:
            threads = (self._call(who, "conversations.replies", channel=channel, ts=one["ts"]) for one in messages)
            messages = [reply for thread in threads for reply in thread["messages"][1:]]
        return [self._read(who, message) for message in messages if message["user"] == BOT]

    def _read(self, who, message):
        for file in message.get("files", ()):
            data = self._request(who, "GET", file["url_private"])
            return (
                Heard(pictures=[data]) if file["mimetype"].startswith("image/") else Heard(files={file["name"]: data})
            )
        return markup.read(message["text"])
