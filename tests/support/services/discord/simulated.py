"""simcord's Discord: its objects, routes, checks and intents, which others wrote.

Its own way in swaps the client's transport and clock, and waits for the bot to fall idle, which a serving Bob never
does. So its backend stands behind our sockets, and discord.py runs whole.
"""

import io
import json
import time
from types import SimpleNamespace

from support.bob import eventually
from support.services.discord import markup
from support.services.discord.wire import Refusal, Wire

CDN = "https://cdn.simcord.invalid"


class Simcord(Wire):
    can = frozenset({"backlog", "files", "buttons", "groups"})

    def populate(self):
        from simcord.backend import Backend

        self.backend = backend = Backend()
        self._tick()
        self.owner, self.guest, self.stranger = (str(backend.make_user(name).id) for name in ("Olga", "Gus", "Sam"))
        self._guild = backend.create_guild("Home", owner_id=int(self.owner))
        self._general = backend.create_channel(self._guild.id, "general")
        for person in (self.guest, self.stranger):
            backend.add_member(self._guild.id, int(person))

    def say(self, sender, text, group=False, files=()):
        def write():
            self._tick()
            chat, mention = (self._general.id, f"<@{self.backend.bot_user.id}> ") if group else (self._chat(sender), "")
            attachments = self.backend.store_attachments(chat, files)
            return self.backend.create_message(chat, int(sender), mention + text, attachments=attachments)

        self.await_session(sender, group)
        return self.within(write)

    def send_file(self, sender, name, data, text):
        self.say(sender, text, files=[(name, data)])

    def press(self, sender, button):
        from simcord.interactions import base_payload

        def click():
            self._tick()
            message, data = button[0], {"custom_id": button[1], "component_type": 2}
            place = {"channel_id": int(message["channel_id"]), "guild_id": None, "user_id": int(sender)}
            record, payload = base_payload(self.backend, type=3, data=data, **place)
            record.source_message_id = int(message["id"])
            self.backend.emit("INTERACTION_CREATE", payload | {"message": message})
            return record

        record = self.within(click)
        eventually(lambda: record.responded)

    def heard(self, to):
        from simcord.backend.serializers import message_payload

        def read():
            messages = self.backend.messages.get(self._chat(to), {}).values()
            return [message_payload(self.backend, one) for one in messages if one.author_id == self.backend.bot_user.id]

        return [markup.heard(one, self.blob) for one in self.within(read)]

    def blob(self, url):
        return self.backend.cdn.get(url.replace(self.url, CDN))

    def ready(self, intents):
        import discord
        from simcord.backend.serializers import guild_create_payload, user_payload
        from simcord.gateway import FakeGateway

        names = ("MESSAGE_CREATE", "INTERACTION_CREATE")
        parsers = {name: lambda data, name=name: self.emit(name, self._local(data)) for name in names}
        state = SimpleNamespace(intents=discord.Intents._from_value(intents), parsers=parsers)
        self.backend.subscribers[:] = [FakeGateway(self.backend, state).feed]
        return user_payload(self.backend.bot_user), guild_create_payload(self.backend, self._guild)

    def answer(self, method, path, query, body, files, headers):
        import discord
        from simcord.backend.errors import BackendError
        from simcord.http import router

        self._tick()
        files = [discord.File(io.BytesIO(data), name) for name, data in files]
        try:
            request = {"json": body, "params": query, "files": files, "message_content_access": False}
            return self._local(router.dispatch(self.backend, method, path, **request))
        except BackendError as error:
            self.faults.append(f"{method} {path}: {error}")
            raise Refusal(error.status, **error.to_json()) from None

    def _chat(self, to):
        return self._general.id if to == self.GROUP else self.backend.get_dm_channel(int(to)).id

    def _local(self, data):
        return json.loads(json.dumps(data).replace(CDN, self.url))

    def _tick(self):
        self.backend.clock.advance(time.time() - self.backend.clock.now().timestamp())
