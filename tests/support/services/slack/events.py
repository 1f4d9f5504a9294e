"""Slack's two ways to deliver. It waits three seconds for an acknowledgement, and gives up after three more tries."""

import asyncio
import hashlib
import hmac
import json
import time
import uuid
from urllib.parse import urlencode

import aiohttp
from aiohttp import web

from support.services.slack.app import SIGNING_SECRET


def signed(body, secret=SIGNING_SECRET, age=0):
    stamp = str(int(time.time() - age))
    digest = hmac.new(secret.encode(), f"v0:{stamp}:".encode() + body, hashlib.sha256).hexdigest()
    return {"X-Slack-Request-Timestamp": stamp, "X-Slack-Signature": f"v0={digest}"}


class Events:
    def __init__(self, slack):
        self.slack, self.in_turn = slack, asyncio.Lock()

    def routes(self):
        return []

    async def deliver(self, payload):
        """An interaction is tried only once."""
        async with self.in_turn:
            if await self.attempt(payload, 0):
                return
        for number in (1, 2, 3) if "event" in payload else ():
            await asyncio.sleep(0.05 * number)
            if await self.attempt(payload, number):
                return
        self.slack.given_up.append(payload)

    async def insist(self, payload):
        while not await self.attempt(payload, 1):
            await asyncio.sleep(0.05)

    async def attempt(self, payload, number):
        if self.slack.cut_off:
            return False
        try:
            async with asyncio.timeout(self.slack.patience):
                acknowledged = await self.send(payload, number)
        except TimeoutError:
            self.slack.timed_out.append(payload)
            return False
        except (aiohttp.ClientError, OSError):
            return False
        self.slack.acknowledged.extend([payload] * acknowledged)
        return acknowledged


class Requests(Events):
    async def send(self, payload, number):
        is_event = "event" in payload
        body = (json.dumps(payload) if is_event else urlencode({"payload": json.dumps(payload)})).encode()
        kind = {"Content-Type": "application/json" if is_event else "application/x-www-form-urlencoded"}
        retry = {"X-Slack-Retry-Num": str(number)} if number else {}
        return (await self.request(body, {**signed(body), **kind, **retry}))[0] == 200

    async def request(self, body, headers, path="/slack/events", method="POST"):
        async with aiohttp.request(
            method, f"http://127.0.0.1:{self.slack.port}{path}", data=body, headers=headers
        ) as r:
            return r.status, await r.text()


class Sockets(Events):
    def __init__(self, slack):
        super().__init__(slack)
        self.tickets, self.open, self.awaited, self.opened = set(), [], {}, 0

    def routes(self):
        return [web.get("/link/", self.link)]

    def ticket(self):
        self.tickets.add(ticket := uuid.uuid4().hex)
        self.slack.secrets += (ticket,)
        return f"{self.slack.url.replace('http', 'ws')}/link/?ticket={ticket}"

    async def link(self, request):
        if request.query["ticket"] not in self.tickets:
            return web.Response(status=401)
        self.tickets.remove(request.query["ticket"])
        await (line := web.WebSocketResponse()).prepare(request)
        self.open.append(line)
        self.opened += 1
        try:
            await line.send_json({"type": "hello", "num_connections": len(self.open)})
            async for frame in line:
                self.awaited[frame.json()["envelope_id"]].set()
        finally:
            self.open.remove(line)
        return line

    async def send(self, payload, number):
        if not self.open:
            return False
        self.awaited[envelope := uuid.uuid4().hex] = asyncio.Event()
        kind = "events_api" if "event" in payload else "interactive"
        line = self.open[-1]
        await line.send_json({"type": kind, "envelope_id": envelope, "payload": payload, "retry_attempt": number})
        return await self.awaited[envelope].wait()
