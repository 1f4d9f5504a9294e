"""A Discord of our own, which refuses what the real one does."""

import re
import time
from collections import defaultdict

from bobcrew.channels.discord.guide import INVITE
from support.services.discord import markup, payloads
from support.services.discord.payloads import BOB
from support.services.discord.wire import Refusal, Wire

EPOCH = 1420070400
SERVER_CHAT, THREAD = "700", "701"
SUPPRESS_EMBEDS, VOICE = 1 << 2, 1 << 13
BUCKET, BUCKET_SECONDS = 5, 5.0


class StrictDiscord(Wire):
    can = frozenset({"redelivery", "backlog", "limits", "markup", "files", "voice", "buttons", "groups", "processes"})
    owner, guest, stranger = "11", "12", "13"

    def populate(self):
        self.messages, self.blobs, self.presses = defaultdict(list), {}, {}
        self.refused, self.outage, self.endpoint, self.file_bytes = 0, False, None, 10 << 20
        self.before = lambda method, path, body, files: None
        """Called with each request. It may raise a `Refusal`."""
        self.loses_answers, self.permissions = 0, int(INVITE.rpartition("permissions=")[2])
        self._throttled, self._nonces, self._buckets, self._count, self._intents = 0, {}, {}, 0, 0

    def chat_of(self, to):
        return {self.GROUP: SERVER_CHAT, THREAD: THREAD}.get(to, f"5{to}")

    def say(self, sender, text, group=False):
        self.await_session(sender, group)
        to, text = (self.GROUP, f"<@{BOB}> {text}") if group else (sender, text)
        return self.within(lambda: self.write(sender, text, to))

    def write(self, sender, text, to=None, *, ago=0, **fields):
        """On the server's thread, or while Bob is down."""
        named = [payloads.user(one) for one in re.findall(r"<@!?(\d+)>", text) if one in payloads.NAMES]
        chat = self.chat_of(to or sender)
        message = payloads.message(self._snowflake(ago), chat, sender, text, **{"mentions": named, **fields})
        self.messages[chat].append(message)
        self._announce(message)
        return message

    def attached(self, name, data):
        self.blobs[url := f"{self.url}/attachments/{len(self.blobs)}/{name}"] = data
        return {"id": str(len(self.blobs)), "filename": name, "size": len(data), "url": url, "proxy_url": url}

    def send_file(self, sender, name, data, text):
        self.within(lambda: self.write(sender, text, attachments=[self.attached(name, data)]))

    def send_voice(self, sender):
        self.within(lambda: self.write(sender, "", flags=VOICE, attachments=[self.attached("voice.ogg", b"OggS")]))

    def press(self, sender, button):
        self.presses[number := self._snowflake()] = False
        pressed = payloads.press(number, sender, *button, direct=_is_direct(button[0]))
        self.within(lambda: self.emit("INTERACTION_CREATE", pressed))

    def redeliver(self, message):
        self.within(lambda: self._announce(message))

    def throttle(self, times):
        self._throttled = times

    def heard(self, to):
        mine = [one for one in list(self.messages[self.chat_of(to)]) if one["author"]["id"] == BOB]
        return [markup.heard(one, self.blob) for one in mine]

    def blob(self, url):
        return self.blobs.get(url)

    def ready(self, intents):
        self._intents = intents
        last = {chat: messages[-1]["id"] for chat, messages in list(self.messages.items()) if messages}
        channel = payloads.channel(SERVER_CHAT, last.get(SERVER_CHAT))
        thread = payloads.thread(THREAD, SERVER_CHAT, last.get(THREAD))
        return payloads.user(BOB), payloads.guild(self.permissions, [channel], [thread])

    def answer(self, method, path, query, body, files, headers):
        self.before(method, path, body, files)
        match method, *path.strip("/").split("/"):
            case "GET", "users", "@me":
                return payloads.user(BOB)
            case "GET", "oauth2", "applications", "@me":
                return payloads.application(self.endpoint)
            case "POST", "users", "@me", "channels":
                if (person := str(body["recipient_id"])) not in payloads.NAMES:
                    raise Refusal(400, 50033, "Invalid Recipient(s)")
                return payloads.direct_chat(self.chat_of(person), person)
            case "GET", "channels", chat, "messages":
                return self._history(chat, query)
            case "POST", "channels", chat, "messages":
                return self._create(chat, body, files, headers)
            case "POST", "interactions", number, token, "callback" if token == f"press-{number}":
                self._require(body["type"] == 6 and self.presses.get(number) is False, "one deferred update")
                self.presses[number] = True
                return {"interaction": {"id": number, "type": 3}}
        self.faults.append(f"{method} {path}")
        raise Refusal(404, 0, "404: Not Found")

    def _history(self, chat, query):
        self._require(1 <= (limit := int(query.get("limit", 50))) <= 100, "limit")
        found = [one for one in self.messages[chat] if int(one["id"]) < int(query.get("before", 1 << 64))]
        found = [one for one in found if int(one["id"]) > int(query["after"])][:limit] if "after" in query else found
        return [_as_bob_sees(one) for one in found[-limit:][::-1]]

    def _create(self, chat, body, files, headers):
        self._limit(chat, headers)
        self._check(body, files)
        if body["nonce"] not in self._nonces:
            fields = {"attachments": [self.attached(*file) for file in files], "components": body.get("components", [])}
            message = payloads.message(self._snowflake(), chat, BOB, body.get("content") or "", **fields)
            self.messages[chat].append(self._nonces.setdefault(body["nonce"], message))
            self._announce(message)
        if self.loses_answers:
            self.loses_answers -= 1
            raise Refusal(503, 0, "upstream connect error")
        return self._nonces[body["nonce"]]

    def _limit(self, chat, headers):
        if self.outage:
            self.refused += 1
            raise Refusal(503, 0, "upstream connect error")
        if self._throttled:
            self._throttled, self.refused = self._throttled - 1, self.refused + 1
            raise Refusal(429, 0, "You are being rate limited.", {"Retry-After": "1"}, retry_after=0.2)
        now = time.monotonic()
        reset, used = self._buckets.get(chat, (0, 0))
        reset, used = self._buckets[chat] = (reset, used + 1) if now < reset else (now + BUCKET_SECONDS, 1)
        limits = {"Bucket": "messages", "Limit": BUCKET, "Remaining": max(BUCKET - used, 0), "Reset-After": reset - now}
        headers |= {f"X-RateLimit-{name}": str(value) for name, value in limits.items()}
        if used > BUCKET:
            raise Refusal(429, 0, "You are being rate limited.", retry_after=reset - now)

    def _check(self, body, files):
        if any(len(data) > self.file_bytes for _, data in files):
            raise Refusal(413, 40005, "Request entity too large")
        content, rows = body.get("content") or "", body.get("components", [])
        buttons = [button for row in rows for button in row["components"]]
        self._require(content.strip() or files, "an empty message")
        self._require(len(content.encode("utf-16-le")) <= 4000, "content over 2000 characters")
        self._require(len(rows) <= 5 and all(1 <= len(row["components"]) <= 5 for row in rows), "rows")
        self._require(all(0 < len(one["label"]) <= 80 and len(one["custom_id"]) <= 100 for one in buttons), "labels")
        self._require(len({one["custom_id"] for one in buttons}) == len(buttons), "a repeated custom id")
        self._require(len(body["nonce"]) <= 25, "nonce")
        # Discord would take a message without these, but Bob must never send one.
        self._require(body["allowed_mentions"] == {"parse": []}, "mentions are allowed")
        self._require(body["enforce_nonce"] and body["flags"] & SUPPRESS_EMBEDS, "repeats or previews are allowed")

    def _require(self, holds, fault):
        if not holds:
            self.faults.append(fault)
            raise Refusal(400, 50035, f"Invalid Form Body: {fault}")

    def _announce(self, message):
        if self._intents & (1 << 12 if _is_direct(message) else 1 << 9):
            self.emit("MESSAGE_CREATE", message if _is_direct(message) else payloads.in_guild(_as_bob_sees(message)))

    def _snowflake(self, ago=0):
        self._count += 1
        return str(int((time.time() - ago - EPOCH) * 1000) << 22 | self._count)


def _is_direct(message):
    return message["channel_id"] not in (SERVER_CHAT, THREAD)


def _as_bob_sees(message):
    """Without the privileged intent for content."""
    readable = _is_direct(message) or BOB in [user["id"] for user in (message["author"], *message["mentions"])]
    return message if readable else message | {"content": "", "attachments": [], "components": []}
