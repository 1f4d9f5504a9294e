"""Discord's adapter alone, with a desk that only takes notes."""

import asyncio
from contextlib import asynccontextmanager, suppress

from bobcrew.runtime.channel_settings.discord import Discord


class Notes:
    def __init__(self):
        self.received, self.bookmarks, self.known = [], {}, []
        self.gates = {}
        """By a message's text or a button's value, an event for which its storing waits."""

    @property
    def texts(self):
        return [one.text for one in self.received]

    async def receive(self, incoming):
        if gate := self.gates.get(incoming.pressed or incoming.text):
            await gate.wait()
        self.received.append(incoming)

    async def admits(self, sender):
        return True

    async def chats(self):
        return self.known

    async def bookmark(self, key):
        return self.bookmarks.get(key)

    async def set_bookmark(self, key, value):
        self.bookmarks[key] = value


def connected(peer, **settings):
    from bobcrew.channels.discord.service import connect

    usual = {"token": peer.secrets[0], "api_url": f"{peer.url}/api/v10", "allow": [peer.owner]}
    return connect(Discord(**usual | settings))


@asynccontextmanager
async def listening(peer, desk, **settings):
    """Gives the task that listens, once it has a session."""
    before = peer.identified
    async with connected(peer, **settings) as service:
        task = asyncio.create_task(service.listen(desk))
        try:
            await until(lambda: peer.identified > before or task.done())
            yield task
        finally:
            task.cancel()
            with suppress(asyncio.CancelledError):
                await task


async def until(condition):
    async with asyncio.timeout(40):
        while not condition():
            await asyncio.sleep(0.01)


def taken(peer, write, count, desk=None, **settings):
    """What is handed in when `write` is called during a session, once there is so much."""
    desk = desk or Notes()

    async def run():
        async with listening(peer, desk, **settings) as task:
            peer.within(write)
            await until(lambda: len(desk.received) >= count or task.done())

    asyncio.run(run())
    return desk.received
