"""Owners and guests in chats, with no service between them and Bob's reception."""

import asyncio
import itertools
from dataclasses import dataclass
from functools import partial

from sqlalchemy import select

from bobcrew.channels.messaging import buttons
from bobcrew.channels.messaging.reception import Reception
from bobcrew.channels.messaging.service import Attachment, Incoming
from bobcrew.crew import chat_wording, notices, petitions, rooms, turns
from bobcrew.runtime import artifacts, outbox
from bobcrew.runtime.home import Fresh, open_home
from bobcrew.runtime.jobs.records import Job
from bobcrew.workshops import registry

OWNER, OTHER_OWNER, GUEST, GROUP = "1", "2", "3", "-9"
VARIABLES = {
    "BOB_TELEGRAM__TOKEN": "123456:never-used-by-these-tests",
    "BOB_TELEGRAM__ALLOW": f"[{OWNER}, {OTHER_OWNER}]",
    "BOB_TELEGRAM__GUESTS": f"[{GUEST}]",
    "BOB_TELEGRAM__MESSAGES_PER_MINUTE": "1000",
}


@dataclass
class Heard:
    """Some replies. Of several buttons with one label, it has the last."""

    texts: list
    buttons: dict
    files: dict

    def __contains__(self, words):
        return any(words in text for text in self.texts)

    def __len__(self):
        return len(self.texts)


class Chats:
    def __init__(self):
        self._keys, self.home = itertools.count(), None
        self.restart()

    def restart(self):
        """With the settings as they now are."""
        self.close()
        self.home = open_home()

    def close(self):
        if self.home:
            self.home.store.close()

    def write(self, sender, text="", *, to=None, pressed=None, files=()):
        """Store a message, and leave it unhandled."""

        async def settled(room):
            pass

        async def fetch(data, most):
            return data

        said = {"sender": sender, "name": f"Person {sender}", "text": text, "pressed": pressed}
        said["attachments"] = [Attachment(name=name, fetch=partial(fetch, data)) for name, data in files]
        incoming = Incoming(key=str(next(self._keys)), chat=to or sender, direct=to is None, **said)
        asyncio.run(Reception(Fresh(self.home), "telegram", settled).receive(incoming))

    def handle(self, chat):
        with turns.turn(self.home, f"telegram_{chat}") as turn:
            turn.handle_inbox()
        return self.hear(chat)

    def say(self, sender, *texts, to=None):
        """Returns the replies to the last."""
        for text in texts:
            self.write(sender, text, to=to)
            heard = self.handle(to or sender)
        return heard

    def press(self, sender, button, *, to=None):
        self.write(sender, pressed=button, to=to)
        return self.handle(to or sender)

    def hear(self, chat):
        room, home = f"telegram_{chat}", self.home
        with home.store.read() as session:
            rows = outbox.waiting(session, *rooms.family(session, room))
            texts = [chat_wording.worded(session, home, room, row.reply) for row in rows]
        outbox.mark_delivered(home.store, [row.id for row in rows])
        assert not [text for text in texts if "fault of its own" in text]
        offered = {button.label: button.value for row in rows for button in buttons.of(row)}
        return Heard(texts, offered, {f.name: artifacts.read(home.store, f) for row in rows for f in row.reply.files})

    def look(self, chat):
        """What a chat hears once Bob has done what it does unasked."""
        with self.home.store.read() as session:
            origins = {*petitions.answered(session), f"telegram_{chat}"}
            behind = [room for origin in origins for room in rooms.family(session, origin)]
        for room in behind:
            with turns.turn(self.home, room) as turn:
                turn.catch_up(room)
        notices.send(self.home)
        return self.hear(chat)

    def rows(self, table):
        with self.home.store.read() as session:
            return session.scalars(select(table).order_by(*table.__table__.primary_key)).all()

    @property
    def jobs(self):
        return sorted(self.rows(Job), key=lambda job: job.created)

    def work(self):
        """Carry the latest job as far as it goes, as the worker would."""
        assert self.jobs[-1].detached
        return registry.carry(self.home, self.jobs[-1].id, lambda event: None)[1]
