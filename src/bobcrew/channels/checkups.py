"""What `bob doctor` and `bob channel add` find out about a chat service, by logging in to it."""

import asyncio

from sqlalchemy import func, select

from bobcrew.channels import catalog
from bobcrew.crew import people
from bobcrew.crew.chats import Chat
from bobcrew.runtime import crashes
from bobcrew.runtime.errors import BobError
from bobcrew.runtime.findings import Finding
from bobcrew.runtime.home import Home
from bobcrew.runtime.inbox import OWNER
from bobcrew.runtime.settings import Settings

LOG_IN_SECONDS = 30.0


def identity(settings: Settings, channel: str) -> str:
    """Whom Bob logs in as."""

    async def log_in() -> str:
        async with asyncio.timeout(LOG_IN_SECONDS), catalog.connect(settings, channel) as service:
            return service.identity

    try:
        return asyncio.run(log_in())
    except TimeoutError as error:
        late = f"{catalog.NAMES[channel]} did not answer in {LOG_IN_SECONDS:.0f} seconds. Check the connection."
        raise BobError(late) from error


def examine(home: Home) -> list[Finding]:
    return [_examine(home, channel) for channel in catalog.set_up(home.settings)]


def _examine(home: Home, channel: str) -> Finding:
    try:
        found = f"logs in as {identity(home.settings, channel)}"
    except Exception as error:
        return Finding(channel, "failed", crashes.in_words(error, home.path))
    with home.store.read() as session:
        roles = people.admitted(session, home.settings, channel).values()
        held = select(func.count(), func.max(Chat.held)).where(Chat.channel == channel, Chat.held != people.SHUT_OUT)
        count, why = session.execute(held).one()
    if OWNER not in roles:
        return Finding(channel, "note", f"{found}, but has no owner. {first_owner(home.settings, channel)}")
    if count:
        return Finding(channel, "note", f"{found}. Replies wait in {count} of its chats until those write again. {why}")
    return Finding(channel, "ok", found)


def first_owner(settings: Settings, channel: str) -> str:
    """How to let the first person in."""
    if not people.account(settings, channel).pairing:
        return f"Name yourself with `bob channel add {channel} --owner YOUR_ID`."
    return "With `bob serve` running, write to Bob there, then run `bob channel approve CODE --as owner`."
