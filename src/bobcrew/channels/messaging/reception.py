"""Takes a chat service's messages in: each once, from those who are admitted, within their limits."""

import asyncio
import logging
import re
import time
from collections.abc import Awaitable, Callable, Sequence

from sqlalchemy.orm import Session

from bobcrew.channels.messaging import arrivals, attachments, bounces, buttons, packing
from bobcrew.channels.messaging.arrivals import Arrival, Bookmark
from bobcrew.channels.messaging.service import Bounce, Incoming
from bobcrew.crew import chats, people, rooms
from bobcrew.crew.chats import Chat
from bobcrew.runtime import artifacts, outbox, secrets
from bobcrew.runtime.artifacts import Artifact
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import Fresh
from bobcrew.runtime.inbox import OWNER, Message
from bobcrew.runtime.outbox import SYSTEM, Reply

HELP = (
    'Say what you want built, such as "build a Minecraft castle". I ask what I need to know, show you a brief, and '
    'build it on your yes. You can also say "how is it going?" or "cancel".'
)
OWNERS_HELP = f'{HELP} "what\'s waiting?" lists the questions that need you.'
NOT_FETCHED = "I could not download your file, so I have not acted on that message. Please send it again."
LATE_SECONDS = 120.0
"""A message that is older was held up on its way, which is likelier than that two clocks differ by so much."""
_UNSEEN = re.compile("[\U000e0000-\U000e01ef]")
"""Letters that a model reads, and that no screen shows to the owner who approves a guest's words."""
_COMMAND = re.compile(r"/([a-z]+)", re.IGNORECASE)
_COMMANDS = {"cancel": "cancel", "status": "what's the status?", "waiting": "what's waiting?"}

log = logging.getLogger(__name__)


class Reception:
    def __init__(self, fresh: Fresh, channel: str, settled: Callable[[str], Awaitable[None]]) -> None:
        """`settled` waits for a reply that is on its way to a room to be recorded as delivered."""
        self._fresh, self._channel, self._settled = fresh, channel, settled
        self._store, self._since = fresh.home.store, time.time()

    async def receive(self, incoming: Incoming) -> None:
        await self._settled(self._room(incoming))
        files, refusal = list[Artifact](), NOT_FETCHED if incoming.attachments else ""
        if len(incoming.attachments) > 0 and await asyncio.to_thread(self._is_wanted, incoming):
            files, refusal = await self._fetch(incoming)
        await asyncio.to_thread(self._take, incoming, files, refusal)

    async def bounce(self, bounce: Bounce) -> None:
        def keep() -> None:
            with self._store.write() as session:
                bounces.note(session, self._channel, bounce)

        await asyncio.to_thread(keep)

    async def admits(self, sender: str) -> bool:
        def look() -> bool:
            with self._store.read() as session:
                return self._role(session, sender) is not None

        return await asyncio.to_thread(look)

    async def chats(self) -> Sequence[Chat]:
        def look() -> Sequence[Chat]:
            with self._store.read() as session:
                return chats.of_channel(session, self._channel)

        return await asyncio.to_thread(look)

    async def bookmark(self, key: str) -> str | None:
        def look() -> str | None:
            with self._store.read() as session:
                found = session.get(Bookmark, (self._channel, key))
            return found.value if found else None

        return await asyncio.to_thread(look)

    async def set_bookmark(self, key: str, value: str) -> None:
        def keep() -> None:
            with self._store.write() as session:
                session.merge(Bookmark(channel=self._channel, key=key, value=value))

        await asyncio.to_thread(keep)

    def _is_wanted(self, incoming: Incoming) -> bool:
        with self._store.read() as session:
            new = session.get(Arrival, (self._channel, incoming.key)) is None
            return new and self._role(session, incoming.sender) is not None and not self._pace(session, incoming)[0]

    async def _fetch(self, incoming: Incoming) -> tuple[list[Artifact], str]:
        megabytes = people.account(self._fresh.home.settings, self._channel).file_megabytes
        try:
            found = await attachments.fetched(incoming.attachments, megabytes)
        except BadInput as refusal:
            return [], f"{refusal} I have not acted on that message."
        except Exception as error:
            # Left unacknowledged, a file that can never be fetched would hold up every later message.
            log.warning("A file could not be fetched from %s: %s", self._channel, secrets.redact(repr(error)))
            return [], NOT_FETCHED
        return [await asyncio.to_thread(artifacts.keep, self._store, name, data) for name, data in found], ""

    def _take(self, incoming: Incoming, files: Sequence[Artifact], refusal: str) -> None:
        with self._store.write() as session:
            if session.get(Arrival, (self._channel, incoming.key)):
                return
            role = self._role(session, incoming.sender)
            if role is None:
                self._turn_away(session, incoming)
                return
            too_fast, warning = self._pace(session, incoming)
            self._note(session, incoming, too_fast=too_fast)
            try:
                told = warning if too_fast else refusal or self._admit(session, incoming, role, files)
            except BadInput as fault:
                told = str(fault)
            if told:
                outbox.post(session, self._room(incoming), Reply(bot=SYSTEM, text=told))

    def _admit(self, session: Session, incoming: Incoming, role: str, files: Sequence[Artifact]) -> str:
        """Returns what to say at once, if the crew is not to see it."""
        room, text, pressed = self._room(incoming), incoming.text, None
        help_text = OWNERS_HELP if role == OWNER else HELP
        text = text if role == OWNER else _UNSEEN.sub("", text)
        if incoming.unreadable:
            return f"I cannot read {incoming.unreadable}, so I have not acted on that message. {incoming.instead}"
        if incoming.pressed is not None:
            pressed, text = buttons.read(session, room, incoming.pressed)
        elif (command := _COMMAND.fullmatch(text.strip())) and not (text := _COMMANDS.get(command[1].lower(), "")):
            return help_text
        if not (text.strip() or files):
            return help_text
        message = Message(
            room=room,
            follows=True,
            channel=self._channel,
            home=self._fresh.home.id,
            sender=people.signature(incoming.name, incoming.sender),
            role=role,
            text=text,
            yes=False,
            files=[file.model_dump() for file in files],
            pressed=pressed,
        )
        while_down = self._since if self._written(incoming) < self._since else None
        heard_until = incoming.written if _is_late(incoming) else while_down
        if incoming.answers is not None:
            heard_until = packing.delivered(session, room, incoming.answers)
        rooms.admit(session, message, written=heard_until)
        return ""

    def _turn_away(self, session: Session, incoming: Incoming) -> None:
        """Nothing that a stranger wrote is stored."""
        if not (incoming.direct and people.account(self._fresh.home.settings, self._channel).pairing):
            return
        if (chat := session.get(Chat, self._room(incoming))) and chat.held == people.SHUT_OUT:
            return
        if code := people.knock(session, self._channel, incoming.sender, incoming.name):
            self._note(session, incoming, too_fast=False)
            outbox.post(session, self._room(incoming), people.code_in_words(code))
            log.info("A stranger on %s has been given a pairing code. `bob channel list` shows it.", self._channel)

    def _pace(self, session: Session, incoming: Incoming) -> tuple[bool, str]:
        """Whether the sender is over the rate, and the warning, which is given once for a run of such messages."""
        most = people.account(self._fresh.home.settings, self._channel).messages_per_minute
        taken, warned = arrivals.in_the_minute_before(session, self._channel, incoming.sender, self._written(incoming))
        warning = (
            f"That is more than the limit of {most} messages a minute, so I have not read it, nor will I read others "
            "until the minute is over. Wait, then send it again."
        )
        return taken >= most, "" if warned else warning

    def _note(self, session: Session, incoming: Incoming, *, too_fast: bool) -> None:
        channel, written, room = self._channel, self._written(incoming), self._room(incoming)
        session.add(
            Arrival(channel=channel, key=incoming.key, sender=incoming.sender, written=written, too_fast=too_fast)
        )
        if (chat := session.get(Chat, room)) is None:
            session.add(chat := Chat(room=room, channel=channel, id=incoming.chat, thread={}, heard=written))
        if chat.held:
            outbox.POSTED.ring_after(session)
        chat.person, chat.held = incoming.sender if incoming.direct else None, None
        chat.thread, chat.heard = dict(incoming.thread) or chat.thread, max(chat.heard, written)

    def _written(self, incoming: Incoming) -> float:
        """The service's time counts only for what is late or came while Bob was down, as the two clocks may differ."""
        held_up = _is_late(incoming) or (incoming.written is not None and incoming.written + 1 < self._since)
        return incoming.written if held_up and incoming.written else time.time()

    def _role(self, session: Session, sender: str) -> str | None:
        return people.role_of(session, self._fresh.home.settings, self._channel, sender)

    def _room(self, incoming: Incoming) -> str:
        return rooms.of_chat(self._channel, incoming.chat)


def _is_late(incoming: Incoming) -> bool:
    return incoming.written is not None and time.time() - incoming.written > LATE_SECONDS
