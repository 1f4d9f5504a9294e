"""A WhatsApp chat with a running Bob."""

import time
from contextlib import contextmanager

from sqlalchemy import select, update

from bobcrew.crew.chats import Chat
from bobcrew.runtime import artifacts, outbox
from bobcrew.runtime.outbox import OutboxRow, Reply
from support.bob import eventually
from support.services import rows, serving

HELP = "Say what you want built"
NOTHING = "There is nothing to cancel."


@contextmanager
def chatting(api):
    """The owner has written once, and has been answered."""
    with serving() as home:
        api.say(api.owner, "/help")
        api.awaits(api.owner, HELP)
        at_rest(api, home)
        yield home


def post(home, *texts, files=()):
    kept = [artifacts.keep(home.store, *file) for file in dict(files).items()]
    with home.store.write() as session:
        for text in texts:
            outbox.post(session, session.scalars(select(Chat.room)).one(), Reply(text=text, files=kept))


def at_rest(api, home):
    """Every reply has gone, and Bob has been told what became of it."""

    def sent():
        return all(row.delivered for row in rows(home, OutboxRow))

    eventually(lambda: sent() and not api.calls and sent(), 40)


def held(home):
    return eventually(lambda: rows(home, Chat)[0].held, 40)


def silent_for(home, seconds):
    with home.store.write() as session:
        session.execute(update(Chat).values(heard=time.time() - seconds))


def texts(api):
    """All that the owner has heard since the first answer."""
    return [one.text for one in api.heard(api.owner)[1:]]
