"""A workspace of our own, with the people in it."""

import asyncio
import json
import mimetypes
import socket
import threading
import time
import uuid

from support.bob import eventually
from support.loopback import free_port
from support.services import Peer
from support.services.slack import app, markup
from support.services.slack.app import APP_TOKEN, BOT, SIGNING_SECRET, TOKEN

CHANNEL = "C0SITE"


class Strict(Peer):
    channel = "slack"
    can = frozenset({"redelivery", "backlog", "limits", "markup", "files", "voice", "buttons", "groups", "processes"})
    owner, guest, stranger = "U0OLGA", "U0GUS", "U0STAN"

    def __init__(self):
        self.secrets, self.scopes = (TOKEN, APP_TOKEN, SIGNING_SECRET), app.scopes()
        self.messages, self.files, self.sent = {CHANNEL: []}, {}, []
        self.faults, self.calls, self.acknowledged, self.timed_out, self.given_up = [], [], [], [], []
        self.scripted = {}
        """By method, the arguments of the next responses."""
        self.outage = self.cut_off = self.slow_files = False
        self.throttled = self.refused = self.quiet_until = self._last = 0
        self.patience, self._stamping = 3, threading.Lock()

    def __enter__(self):
        from aiohttp import web

        from support.services.slack import events, server

        self._loop, listener = asyncio.new_event_loop(), socket.create_server(("127.0.0.1", 0))
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self.url, self.port = f"http://127.0.0.1:{listener.getsockname()[1]}", free_port()
        self.events = getattr(events, self.mode)(self)
        application = web.Application(client_max_size=2**26)
        application.add_routes([*server.WebApi(self).routes(), *self.events.routes()])
        self._runner = web.AppRunner(application, access_log=None, shutdown_timeout=0.1)
        self.run(self._runner.setup())
        self.run(web.SockSite(self._runner, listener).start())
        self.variables = {"BOB_SLACK__TOKEN": TOKEN, "BOB_SLACK__API_URL": f"{self.url}/api/", **self._variables()}
        return self

    def __exit__(self, *_):
        async def close():
            await self._runner.cleanup()
            left = asyncio.all_tasks() - {asyncio.current_task()}
            await asyncio.gather(*(task for task in left if task.cancel()), return_exceptions=True)

        self.run(close())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(60)

    def deliver(self, payload):
        asyncio.run_coroutine_threadsafe(self.events.deliver(payload), self._loop)
        return payload

    def stamp(self):
        with self._stamping:
            self._last = max(self._last + 1, time.time_ns() // 1000)
            return f"{self._last // 10**6}.{self._last % 10**6:06}"

    def write(self, channel, *, age=0, thread_ts=None, **fields):
        """Put a message in the history, and return it as an event would have it."""
        message = {"type": "message", "ts": f"{time.time() - age:.6f}" if age else self.stamp(), **fields}
        history = self.messages.setdefault(channel, [])
        if thread_ts:
            message["thread_ts"], root = thread_ts, next(one for one in history if one["ts"] == thread_ts)
            root.update(thread_ts=thread_ts, reply_count=root.get("reply_count", 0) + 1, latest_reply=message["ts"])
        history.append(message)
        return {**message, "channel": channel, "channel_type": "im" if channel[0] == "D" else "channel"}

    def event(self, event):
        return {"type": "event_callback", "team_id": "T0TEAM", "event_id": f"Ev{uuid.uuid4().hex}", "event": event}

    def from_bob(self, channel, thread, heard, **fields):
        if channel == CHANNEL and not thread:
            self.faults.append("answered outside the thread")
        event = self.write(channel, thread_ts=thread, user=BOT, bot_id="B0BOB", **fields)
        self.sent.append((channel, thread, heard))
        self.deliver(self.event(event))
        return event["ts"]

    def direct(self, sender):
        return f"D{sender[1:]}"

    def say(self, sender, text, group=False, **fields):
        text = f"<@{BOT}> " * group + markup.escaped(text)
        event = self.write(CHANNEL if group else self.direct(sender), user=sender, **{"text": text, **fields})
        first = self.deliver(self.event(event))
        if group:
            self.deliver(self.event({**event, "type": "app_mention"}))
        return first

    def heard(self, to):
        return [heard for where, _, heard in self.sent if where == (CHANNEL if to == self.GROUP else self.direct(to))]

    def file(self, name, data, **fields):
        file, kind = f"F0IN{len(self.files)}", mimetypes.guess_type(name)[0] or "application/octet-stream"
        described = {"id": file, "name": name, "mimetype": kind, "size": len(data)}
        self.files[file] = ({**described, "url_private_download": f"{self.url}/files-pri/{file}", **fields}, data)
        return self.files[file][0]

    def send_file(self, sender, name, data, text, **fields):
        return self.say(sender, text, subtype="file_share", files=[self.file(name, data, **fields)])

    def send_voice(self, sender):
        self.send_file(sender, "audio_message.mp4", b"sound", "", subtype="slack_audio")

    def press(self, sender, button):
        channel, thread, element = button
        return self.deliver(
            {
                "type": "block_actions",
                "user": {"id": sender, "team_id": "T0TEAM"},
                "channel": {"id": channel},
                "message": {"user": BOT, "bot_id": "B0BOB", **({"thread_ts": thread} if thread else {})},
                "actions": [{**element, "action_ts": self.stamp()}],
            }
        )

    def redeliver(self, handle):
        self.run(self.events.insist(handle))

    def throttle(self, times):
        self.throttled = times


class SlackSocket(Strict):
    mode = "Sockets"

    def _variables(self):
        return {"BOB_SLACK__APP_TOKEN": APP_TOKEN}

    def awaits_bob(self):
        eventually(lambda: self.events.open)


class SlackEvents(Strict):
    mode = "Requests"
    can = Strict.can | {"forgery"}

    def _variables(self):
        return {"BOB_SLACK__SIGNING_SECRET": SIGNING_SECRET, "BOB_SLACK__PORT": self.port}

    def awaits_bob(self):
        eventually(lambda: app.is_open(self.port))

    def forge(self, sender, text):
        from support.services.slack.events import signed

        event = {"type": "message", "channel": self.direct(sender), "user": sender, "text": text, "ts": self.stamp()}
        body = json.dumps(self.event(event)).encode()
        for headers in ({}, signed(body, "another secret"), signed(body + b" "), signed(body, age=310)):
            assert self.run(self.events.request(body, headers))[0] == 401
