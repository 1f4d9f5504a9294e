"""Slack's Web API, as strict as its documentation."""

import asyncio
import json
import mimetypes
import time

from aiohttp import web

from support.services import Heard
from support.services.slack import markup
from support.services.slack.app import APP_TOKEN, BOT, TOKEN

SCOPES = {
    "chat.postMessage": "chat:write",
    "files.getUploadURLExternal": "files:write",
    "files.completeUploadExternal": "files:write",
    "files.info": "files:read",
    "users.info": "users:read",
}
KINDS = {"im": "im", "public_channel": "channels", "private_channel": "groups", "mpim": "mpim"}
BURST = 10
"""Messages in a second to one conversation."""


class No(Exception):
    def __init__(self, error, fault=None, **more):
        self.answer, self.fault = {"ok": False, "error": error, **more}, fault


def demand(condition, error, fault):
    if not condition:
        raise No(error, fault)


class WebApi:
    def __init__(self, slack):
        self.slack, self.uploads, self.posted = slack, {}, {}

    def routes(self):
        return [
            web.route("*", "/api/{method}", self.call),
            web.post("/upload/v1/{file}", self.upload),
            web.get("/files-pri/{file}", self.download),
        ]

    async def call(self, request):
        slack, method = self.slack, request.match_info["method"]
        body = await request.json() if request.content_type == "application/json" else await request.post()
        slack.calls.append(method)
        if scripted := slack.scripted.get(method):
            return web.Response(**scripted.pop(0))
        if method == "chat.postMessage" and (refusal := self.unwilling(body.get("channel"))):
            slack.refused += 1
            return refusal
        try:
            given = request.headers.get("Authorization", "").removeprefix("Bearer ")
            if given != (APP_TOKEN if method == "apps.connections.open" else TOKEN):
                raise No("not_allowed_token_type" if given in (TOKEN, APP_TOKEN) else "invalid_auth")
            demand(hasattr(self, name := method.replace(".", "_")), "unknown_method", f"called {method}")
            self.needs(SCOPES.get(method))
            answer = {"ok": True, **getattr(self, name)({**request.query, **body})}
        except No as no:
            answer = no.answer
            slack.faults.extend([no.fault] if no.fault else [])
        return web.json_response(answer, headers={"x-oauth-scopes": ",".join(slack.scopes)})

    def unwilling(self, channel):
        slack, now = self.slack, time.monotonic()
        if slack.outage:
            return web.Response(status=503, text="<h1>Unavailable</h1>", content_type="text/html")
        if now < slack.quiet_until:
            slack.faults.append("sent again before Retry-After was over")
        recent = self.posted[channel] = [then for then in self.posted.get(channel, ()) if then > now - 1] + [now]
        if slack.throttled or len(recent) > BURST:
            slack.throttled, slack.quiet_until = max(0, slack.throttled - 1), now + 0.99
            return web.json_response({"ok": False, "error": "ratelimited"}, status=429, headers={"Retry-After": "1"})
        return None

    def needs(self, scope):
        if scope and scope not in self.slack.scopes:
            raise No("missing_scope", needed=scope)

    def conversation(self, channel, access=None):
        if channel not in self.slack.messages:
            raise No("channel_not_found")
        self.needs(access and f"{'im' if channel.startswith('D') else 'channels'}:{access}")
        return self.slack.messages[channel]

    def auth_test(self, _):
        return {"user": "bob", "user_id": BOT, "bot_id": "B0BOB", "team": "Builders", "team_id": "T0TEAM"}

    def apps_connections_open(self, _):
        return {"url": self.slack.events.ticket()}

    def users_info(self, given):
        return {"user": {"id": given["user"], "profile": {"display_name": given["user"][2:].title()}}}

    def conversations_list(self, given):
        self.needs(f"{KINDS[given['types']]}:read")
        letter = {"im": "D", "public_channel": "C"}.get(given["types"])
        return {"channels": [{"id": channel} for channel in self.slack.messages if channel[0] == letter]}

    users_conversations = conversations_list

    def conversations_history(self, given):
        found = self.conversation(given["channel"], "history")
        return self.page([one for one in reversed(found) if one.get("thread_ts", one["ts"]) == one["ts"]], given)

    def conversations_replies(self, given):
        found = self.conversation(given["channel"], "history")
        if not (thread := [one for one in found if given["ts"] in (one["ts"], one.get("thread_ts"))]):
            raise No("thread_not_found")
        return self.page([thread[0], *(one for one in thread[1:] if one["ts"] > given.get("oldest", ""))], given)

    def page(self, messages, given):
        start, limit = int(given.get("cursor", 0)), int(given.get("limit", 100))
        demand(limit < 1000, "invalid_arguments", "asked for too long a page")
        more = start + limit < len(messages)
        cursor = {"next_cursor": str(start + limit) if more else ""}
        return {"messages": messages[start : start + limit], "has_more": more, "response_metadata": cursor}

    def chat_postMessage(self, given):
        self.conversation(given["channel"])
        text, thread = given.get("text"), given.get("thread_ts")
        demand(text, "no_text", "sent no text")
        demand(len(text) <= 4000, "msg_too_long", "sent a text that Slack would split")
        demand(given.get("unfurl_links") is given.get("unfurl_media") is False, "invalid_arguments", "left previews on")
        try:
            heard = markup.read(text, links_names=bool(given.get("link_names")) or given.get("parse") == "full")
            heard = self.blocks(given["blocks"], given["channel"], thread) if "blocks" in given else heard
        except ValueError as error:
            raise No("invalid_arguments", str(error)) from None
        return {"ts": self.slack.from_bob(given["channel"], thread, heard, text=text)}

    def blocks(self, blocks, channel, thread):
        section, actions = blocks
        text, buttons = section["text"], actions["elements"]
        fits = [
            (section["type"], text["type"], actions["type"]) == ("section", "mrkdwn", "actions"),
            1 <= len(text["text"]) <= 3000,
            1 <= len(buttons) == len({button["action_id"] for button in buttons}) <= 25,
            *(1 <= len(button["text"]["text"]) <= 75 and button["text"]["type"] == "plain_text" for button in buttons),
            *(1 <= len(button["value"]) <= 2000 for button in buttons),
        ]
        demand(all(fits), "invalid_blocks", f"sent blocks past their limits: {fits}")
        heard = markup.read(text["text"], links_names=not text.get("verbatim"))
        heard.buttons = {button["text"]["text"]: (channel, thread, button) for button in buttons}
        return heard

    def files_getUploadURLExternal(self, given):
        demand(int(given["length"]) > 0 and given["filename"], "invalid_arguments", "sent an empty file")
        self.uploads[file := f"F0UP{len(self.uploads)}"] = {"name": given["filename"], "length": int(given["length"])}
        return {"file_id": file, "upload_url": f"{self.slack.url}/upload/v1/{file}"}

    async def upload(self, request):
        upload = self.uploads[request.match_info["file"]]
        upload["data"] = await request.read()
        return web.Response(text="OK", status=200 if len(upload["data"]) == upload["length"] else 400)

    def files_completeUploadExternal(self, given):
        (named,) = json.loads(given["files"])
        self.conversation(given["channel_id"])
        upload = self.uploads[named["id"]]
        demand("data" in upload and "shares" not in upload, "file_not_found", "completed what was not being uploaded")
        is_picture = (mimetypes.guess_type(upload["name"])[0] or "").startswith("image/")
        heard = Heard(pictures=[upload["data"]]) if is_picture else Heard(files={upload["name"]: upload["data"]})

        def show():
            self.slack.from_bob(given["channel_id"], given.get("thread_ts"), heard, subtype="file_share")
            upload["shares"] = {"private": {given["channel_id"]: [{}]}}

        upload["shares"] = {}
        asyncio.get_running_loop().call_later(0.15, show)
        return {"files": [{"id": named["id"], "shares": {}}]}

    def files_info(self, given):
        if upload := self.uploads.get(given["file"]):
            return {"file": {"id": given["file"], "shares": upload["shares"]}}
        return {"file": self.slack.files[given["file"]][0]}

    async def download(self, request):
        slack = self.slack
        slack.calls.append("download")
        if scripted := slack.scripted.get("download"):
            return web.Response(**scripted.pop(0))
        if request.headers.get("Authorization") != f"Bearer {TOKEN}":
            return web.Response(text="<html>Sign in</html>", content_type="text/html")
        while slack.slow_files:
            await asyncio.sleep(0.02)
        described, data = slack.files[request.match_info["file"]]
        return web.Response(body=data, content_type=described["mimetype"])
