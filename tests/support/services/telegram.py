"""Telegram's stand-ins: Bob's own strict server, and npm's telegram-test-api."""

import itertools
import json
import subprocess
import time
import urllib.request

from support import tools
from support.services import Peer, telegram_html
from support.services.telegram_server import ME, TOKEN, BotApi

GROUP_ID = -4001


def user(sender):
    return {"id": int(sender), "is_bot": False, "first_name": "Ada"}


def message(sender, *, group=False, **content):
    chat = {"id": GROUP_ID, "type": "group"} if group else {"id": int(sender), "type": "private"}
    return {"date": int(time.time()), "chat": chat, "from": user(sender), **content}


class _Telegram(Peer):
    channel, owner, guest, stranger = "telegram", "101", "102", "103"
    secrets = (TOKEN, TOKEN.partition(":")[2])

    def heard(self, to):
        chat = str(GROUP_ID) if to == self.GROUP else to
        return [heard for form, heard in self.sent() if form["chat_id"] == chat]


class StrictTelegram(_Telegram):
    can = frozenset({"redelivery", "backlog", "limits", "markup", "files", "voice", "buttons", "groups", "processes"})

    def __enter__(self):
        self.server, self._numbers = BotApi(), itertools.count(500)
        self.variables = {"BOB_TELEGRAM__TOKEN": TOKEN, "BOB_TELEGRAM__API_URL": self.server.url}
        self.faults = self.server.faults
        self.server.__enter__()
        return self

    def __exit__(self, *_):
        with self.server.changed:
            self.server.polls += 1
            self.server.changed.notify_all()
        self.server.__exit__()

    refused = property(lambda self: self.server.refused)
    outage = property(lambda self: self.server.outage, lambda self, on: setattr(self.server, "outage", on))

    def sent(self):
        return list(self.server.sent)

    def throttle(self, times):
        self.server.throttled = times

    def update(self, **content):
        with self.server.changed:
            self.server.waiting.append(update := {"update_id": next(self._numbers), **content})
            self.server.changed.notify_all()
        return update

    def write(self, sender, **content):
        return self.update(message=message(sender, message_id=next(self._numbers), **content))

    def say(self, sender, text, group=False):
        return self.write(sender, group=group, text=f"@{ME['username']} {text}" if group else text)

    def stored(self, data, **more):
        self.server.files[file := f"file{next(self._numbers)}"] = data
        return {"file_id": file, "file_unique_id": file, **more}

    def send_file(self, sender, name, data, text):
        self.write(sender, caption=text, document=self.stored(data, file_name=name, file_size=len(data)))

    def send_voice(self, sender):
        self.write(sender, voice=self.stored(b"OggS", duration=1))

    def press(self, sender, button):
        shown = message(sender, message_id=1, text="Shall I?") | {"from": ME}
        press = {"id": str(next(self._numbers)), "from": user(sender), "chat_instance": "1", "message": shown}
        return self.update(callback_query=press | {"data": button})

    def redeliver(self, update):
        with self.server.changed:
            self.server.repeats.append(update)
            self.server.changed.notify_all()


class TelegramTestApi(_Telegram):
    """It ignores offsets and limits, answers getUpdates at once, takes no files, and leaves out required fields."""

    can = frozenset({"backlog", "buttons", "groups"})
    _START = """
        const server = new (require('telegram-test-api'))({host: '127.0.0.1', storeTimeout: 600});
        server.config.port = 0;
        server.start().then(() => console.log(server.server.address().port));
        process.stdin.on('end', () => process.exit()).resume();
    """

    def __enter__(self):
        piped = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._node = subprocess.Popen(["node", "-e", self._START], cwd=tools.need("telegram_emulator"), **piped)
        self._url = f"http://127.0.0.1:{int(self._node.stdout.readline())}"
        self.variables = {"BOB_TELEGRAM__TOKEN": TOKEN, "BOB_TELEGRAM__API_URL": self._url}
        return self

    def __exit__(self, *_):
        self._node.communicate()

    def _post(self, path, body):
        request = urllib.request.Request(
            self._url + path, json.dumps(body).encode(), {"Content-Type": "application/json"}
        )
        with urllib.request.urlopen(request) as answer:
            return json.load(answer)["result"]

    def say(self, sender, text, group=False):
        text = f"@TestNameBot {text}" if group else text
        self._post("/sendMessage", message(sender, group=group, text=text, botToken=TOKEN))

    def press(self, sender, button):
        self._post(
            "/sendCallback", {"botToken": TOKEN, "from": user(sender), "message": message(sender), "data": button}
        )

    def sent(self):
        history = [one.get("message", {}) for one in self._post("/getUpdatesHistory", {"token": TOKEN})]
        sent = [
            (form, telegram_html.read(form["text"], form.get("parse_mode"))) for form in history if "chat_id" in form
        ]
        for form, heard in sent:
            rows = form.get("reply_markup", {}).get("inline_keyboard", ())
            heard.buttons = {key["text"]: key["callback_data"] for row in rows for key in row}
        return sent


PEERS = [StrictTelegram, TelegramTestApi]
