"""Meta's side of the WhatsApp Cloud API: the Graph API that Bob calls, and the calls to Bob's webhook."""

import email.policy
import hashlib
import hmac
import http.client
import itertools
import json
import mimetypes
import re
import threading
import time
from collections import defaultdict, deque
from contextlib import closing, suppress
from urllib.parse import urlsplit

from support import loopback
from support.services import Peer
from support.whatsapp_rules import FIELDS, UPLOADS, Refusal, require, taken, within

DAY = 24 * 3600


class CloudApi(Peer):
    channel = "whatsapp"
    can = frozenset(
        ("redelivery", "forgery", "backlog", "limits", "markup", "files", "voice", "buttons", "processes"),
    )
    owner, guest, stranger = "447700900001", "447700900002", "447700900003"
    phone_id, template = "106540352242922", "bob_has_news"
    token, app_secret, verify_token = secrets = ("EAAJB-dummy-access-token", "dummy-app-secret", "dummy-verify-token")

    def __enter__(self):
        self.faults, self.refused, self.outage = [], 0, False
        self.refusals = deque()
        """What the next sends are answered with."""
        self.failures = deque()
        """For each of the next sends, None, or the code that it fails with after it is accepted."""
        self.wrote = {}
        """When each person last did, which opens their window."""
        self.templates, self.accepted, self.downloads, self.media, self.addresses = [], [], [], {}, {}
        self.calls = deque()
        """To the webhook, each made until it is answered with 200."""
        self.calling = True
        self._heard, self._numbers, self._over = defaultdict(list), itertools.count(10**15), threading.Event()
        self._server = loopback.Server(type("Handler", (_Handler,), {"api": self}))
        self.url = self._server.url
        self.port = loopback.free_port()
        names = ("token", "phone_id", "app_secret", "verify_token", "port")
        self.variables = {f"BOB_WHATSAPP__{name.upper()}": getattr(self, name) for name in names}
        self.variables["BOB_WHATSAPP__API_URL"] = self.url
        self._server.__enter__()
        threading.Thread(target=self._keep_calling, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._over.set()
        self._server.__exit__()

    def heard(self, sender):
        return list(self._heard[sender])

    def say(self, sender, text, **more):
        return self.send(sender, "text", {"body": text}, **more)

    def send_file(self, sender, name, data, text, kind="document"):
        self.media[media := str(next(self._numbers))] = (mimetypes.guess_type(name)[0], data)
        content = {"id": media, "mime_type": self.media[media][0], "sha256": hashlib.sha256(data).hexdigest()}
        content |= ({"caption": text} if text else {}) | ({"filename": name} if kind == "document" else {})
        return self.send(sender, kind, content)

    def send_voice(self, sender):
        return self.send(sender, "audio", {"id": "1", "mime_type": "audio/ogg; codecs=opus", "voice": True})

    def press(self, sender, button):
        return self.send(sender, "interactive", button)

    def send(self, sender, kind, content, **more):
        return self.redeliver(self.body(self.change(self.message(sender, kind, content, **more))))

    def redeliver(self, body):
        self.calls.append(body)
        return body

    def forge(self, sender, text):
        body = self.body(self.change(self.message(sender, "text", {"body": text})))
        assert self.call(body, signature=self.signature(body, "another secret"))[0] == 403

    def throttle(self, times):
        self.refusals += [Refusal(130429, "Cloud API message throughput has been reached.")] * times

    def message(self, sender, kind, content, *, ago=0, user=None):
        """`sender` is a phone number, or the user id of someone who hides theirs."""
        written = int(time.time() - ago)
        ids = {"from": sender, "from_user_id": user or f"GB.9{sender}"} if sender.isdigit() else {}
        ids = ids or {"from_user_id": sender}
        for one in ids.values():
            self.wrote[one] = max(written, self.wrote.get(one, 0))
        return {**ids, "id": f"wamid.{next(self._numbers)}", "timestamp": str(written), "type": kind, kind: content}

    def change(self, *messages, statuses=(), phone_id=None):
        contacts = [
            {"profile": {"name": "Zoë"}, "user_id": one["from_user_id"]}
            | ({"wa_id": one["from"]} if "from" in one else {})
            for one in messages
        ]
        metadata = {"display_phone_number": "15550783881", "phone_number_id": phone_id or self.phone_id}
        value = {"metadata": metadata, "contacts": contacts, "messages": messages, "statuses": statuses}
        return {"field": "messages", "value": {"messaging_product": "whatsapp"} | {k: v for k, v in value.items() if v}}

    def body(self, *changes):
        entries = [{"id": "102290129340398", "changes": [change]} for change in changes]
        return json.dumps({"object": "whatsapp_business_account", "entry": entries}).encode()

    def signature(self, body, secret=None):
        return "sha256=" + hmac.new((secret or self.app_secret).encode(), body, hashlib.sha256).hexdigest()

    def call(self, body=None, *, signature=None, path="/", headers=()):
        """The webhook's status and text, or nothing if Bob is down."""
        signature = self.signature(body or b"") if signature is None else signature
        headers = {"Content-Type": "application/json", **dict(headers)}
        headers |= {"X-Hub-Signature-256": signature} if signature else {}
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        with closing(connection), suppress(OSError, http.client.HTTPException):
            connection.request("GET" if body is None else "POST", path, body, headers)
            response = connection.getresponse()
            return response.status, response.read().decode()
        return None

    def _keep_calling(self):
        while not self._over.wait(0.02):
            while self.calling and self.calls and self.call(self.calls[0]) == (200, ""):
                self.calls.popleft()

    def answer(self, method, path, headers, body):
        if headers["Authorization"] != f"Bearer {self.token}":
            self.refused += 1
            raise Refusal(190, "Error validating access token: Session has expired.", 401, subcode=463)
        if path.startswith("/whatsapp_business/attachments/"):
            self.downloads.append(media := path.rpartition("/")[2])
            return self.media[media][1]
        require(found := re.fullmatch(r"/v\d+\.0/(\d+)(/messages|/media)?", path), "Unknown path components", 2500)
        if (method, found[2]) == ("GET", None) and found[1] in self.media:
            media_type, data = self.media[found[1]]
            url = self.addresses.get(data, f"{self.url}/whatsapp_business/attachments/{found[1]}")
            return {"url": url, "mime_type": media_type, "file_size": len(data), "id": found[1]}
        if found[1] != self.phone_id:
            raise Refusal(100, f"Unsupported request. Object with ID '{found[1]}' does not exist.", subcode=33)
        require((method == "POST") == bool(found[2]), "Unsupported request.")
        if not found[2]:
            return {"verified_name": "Bob", "display_phone_number": "+1 555-078-3881", "id": self.phone_id}
        if self.outage or self.refusals:
            refusal = Refusal(131016, "Service unavailable", 500) if self.outage else self.refusals.popleft()
            self.refused += 1
            raise refusal
        return self._upload(headers, body) if found[2] == "/media" else self._accept(json.loads(body))

    def _upload(self, headers, body):
        head = f"Content-Type: {headers['Content-Type']}\r\n\r\n".encode()
        form = email.message_from_bytes(head + body, policy=email.policy.HTTP)
        parts = {part.get_param("name", header="content-disposition"): part for part in form.iter_parts()}
        require(parts["messaging_product"].get_payload() == "whatsapp", "The parameter messaging_product is required.")
        media_type, data = parts["file"].get_content_type(), parts["file"].get_payload(decode=True)
        require(media_type in UPLOADS, f"Param file must be a file with one of the following types: {UPLOADS}.")
        self.media[media := str(next(self._numbers))] = (media_type, data)
        return {"id": media}

    def _accept(self, message):
        require(message.get("messaging_product") == "whatsapp", "The parameter messaging_product is required.")
        require(set(message) - FIELDS == {message.get("type")}, "Unexpected key")
        require(message.get("recipient_type", "individual") == "individual", "No such group", 131041)
        require(re.fullmatch(r"\+?\d+", message.get("to", "0")), "Param to is not a valid phone number", 131009)
        require(to := message.get("to", "").lstrip("+") or message.get("recipient"), "The parameter to is required.")
        require("to" in message or re.fullmatch(r"[A-Z]{2}\.\w+", to), "Invalid recipient", 131009)
        tracker = {name: within(message[name], 512, name) for name in message if name == "biz_opaque_callback_data"}
        if message["type"] == "template":
            if message["template"] != {"name": self.template, "language": {"code": "en_US"}}:
                raise Refusal(132001, "Template name does not exist in the translation", 404)
            self.templates.append(to)
            heard, code = None, None
        else:
            heard = taken(message, self.media)
            code = 131047 if time.time() - self.wrote.get(to, 0) > DAY else None if heard else 131053
        code = code or (self.failures.popleft() if self.failures else None)
        status = {"id": f"wamid.{next(self._numbers)}", "timestamp": str(int(time.time())), **tracker}
        status |= {"recipient_id" if to.isdigit() else "recipient_user_id": to, "status": "failed" if code else "sent"}
        if code:
            status["errors"] = [{"code": code, "title": "Failed", "error_data": {"details": "It did not arrive."}}]
        elif heard:
            self._heard[to].append(heard)
        self.accepted.append(self.redeliver(self.body(self.change(statuses=[status]))))
        return {"messaging_product": "whatsapp", "contacts": [{"input": to}], "messages": [{"id": status["id"]}]}


class _Handler(loopback.Handler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        body, status = self.rfile.read(int(self.headers["Content-Length"] or 0)), 200
        try:
            answer = self.api.answer(self.command, urlsplit(self.path).path, self.headers, body)
        except Refusal as refusal:
            self.api.faults += [refusal.details] * refusal.fault
            answer, status = refusal.json, refusal.status
        data = answer if isinstance(answer, bytes) else json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    do_POST = do_GET

    def handle(self):
        with suppress(ConnectionError):
            super().handle()


PEERS = [CloudApi]
