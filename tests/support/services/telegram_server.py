"""A Bot API that keeps Telegram's offsets and limits."""

import email.policy
import io
import json
import threading
from contextlib import suppress
from urllib.parse import parse_qsl

from PIL import Image

from support import loopback
from support.services import Heard, telegram_html

TOKEN = "7000000001:AAmade-up_for_the_tests_0123456789x"
ME = {"id": 7000000001, "is_bot": True, "first_name": "Bob", "username": "Crew_Bot"}


class Refusal(Exception):
    def __init__(self, code, description, **parameters):
        self.answer = {"ok": False, "error_code": code, "description": description, "parameters": parameters}


class BotApi(loopback.Server):
    def __init__(self):
        super().__init__(_Handler)
        self.changed = threading.Condition()
        self.waiting, self.repeats, self.sent, self.calls, self.faults, self.files = [], [], [], [], [], {}
        self.refusals = {}
        """By a chat's id, a method's name or a parse mode: a `Refusal`."""
        self.webhook, self.outage, self.throttled, self.refused, self.polls = "", False, 0, 0, 0

    def call(self, method, form):
        self.calls.append((method, form))
        for key in (form.get("chat_id"), method, form.get("parse_mode")):
            if refusal := self.refusals.get(key):
                raise refusal
        if not hasattr(self, f"_{method}"):
            raise Refusal(404, "Not Found")
        if not method.startswith("send"):
            return getattr(self, f"_{method}")(form)
        if self.outage or self.throttled:
            self.refused, self.throttled = self.refused + 1, max(0, self.throttled - 1)
            raise Refusal(502, "Bad Gateway") if self.outage else Refusal(429, "Too Many Requests", retry_after=1)
        try:
            self.sent.append((form, getattr(self, f"_{method}")(form)))
        except ValueError as fault:
            self.faults.append(str(fault))
            raise Refusal(400, f"Bad Request: {fault}") from None
        return {"message_id": len(self.sent), "date": 1, "chat": {"id": int(form["chat_id"]), "type": "private"}}

    def _getMe(self, _):
        return ME

    def _getWebhookInfo(self, _):
        return {"url": self.webhook, "has_custom_certificate": False, "pending_update_count": len(self.waiting)}

    def _getUpdates(self, form):
        with self.changed:
            self.polls = mine = self.polls + 1
            self.changed.notify_all()
            self.waiting = [one for one in self.waiting if one["update_id"] >= int(form.get("offset", 0))]
            self.changed.wait_for(
                lambda: self.waiting or self.repeats or self.polls != mine, int(form.get("timeout", 0))
            )
            if self.polls != mine:
                raise Refusal(409, "Conflict: terminated by other getUpdates request")
            repeats, self.repeats = self.repeats, []
            return [*repeats, *self.waiting][:100]

    def _answerCallbackQuery(self, _):
        return True

    def _getFile(self, form):
        if form["file_id"] not in self.files:
            raise Refusal(400, "Bad Request: invalid file_id")
        return {"file_id": form["file_id"], "file_unique_id": "u", "file_path": f"documents/{form['file_id']}"}

    def _sendMessage(self, form):
        heard = telegram_html.read(form.get("text", ""), form.get("parse_mode"))
        if not json.loads(form.get("link_preview_options", "{}")).get("is_disabled"):
            self.faults.append("Link previews are on.")
        for row in json.loads(form.get("reply_markup", "{}")).get("inline_keyboard", ()):
            heard.buttons |= {key["text"]: key["callback_data"] for key in row}
        if not all(1 <= len(data.encode()) <= 64 for data in heard.buttons.values()):
            raise ValueError("BUTTON_DATA_INVALID")
        return heard

    def _sendPhoto(self, form):
        _, data = form[form["photo"].removeprefix("attach://")]
        size = Image.open(io.BytesIO(data)).size
        if sum(size) > 10_000 or max(size) > 20 * min(size):
            raise Refusal(400, "Bad Request: PHOTO_INVALID_DIMENSIONS")
        return Heard(pictures=[data])

    def _sendDocument(self, form):
        name, data = form[form["document"].removeprefix("attach://")]
        if not data:
            raise Refusal(400, "Bad Request: file must be non-empty")
        return Heard(files={name: data})


class _Handler(loopback.Handler):
    def do_POST(self):
        token, _, method = self.path.removeprefix("/bot").partition("/")
        form = self._form()
        try:
            if token != TOKEN:
                raise Refusal(401, "Unauthorized")
            answer = {"ok": True, "result": self.server.call(method, form)}
        except Refusal as refusal:
            answer = refusal.answer
        self._answer(answer.get("error_code", 200), json.dumps(answer).encode())

    def do_GET(self):
        """A file that is a string has moved there."""
        self.server.calls.append(("GET", {"path": self.path}))
        file = self.server.files.get(self.path.removeprefix(f"/file/bot{TOKEN}/documents/"))
        if isinstance(file, str):
            self._answer(302, b"", Location=file)
        else:
            self._answer(404 if file is None else 200, file or b"")

    def _form(self):
        kind = self.headers.get("Content-Type", "")
        if self.headers.get("Transfer-Encoding") == "chunked":
            body = b""
            while size := int(self.rfile.readline(), 16):
                body += self.rfile.read(size + 2)[:-2]
            self.rfile.readline()
        else:
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if not kind.startswith("multipart/"):
            return dict(parse_qsl(body.decode()))
        form = {}
        whole = email.message_from_bytes(f"Content-Type: {kind}\r\n\r\n".encode() + body, policy=email.policy.HTTP)
        for part in whole.iter_parts():
            name, data = part.get_filename(), part.get_payload(decode=True)
            form[part.get_param("name", header="content-disposition")] = (name, data) if name else data.decode()
        return form

    def _answer(self, status, body, **headers):
        with suppress(OSError):
            self.send_response(status)
            for name, value in {"Content-Length": len(body), **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)
