"""Logs in to Telegram, and joins its updates and its sending to Bob's messaging."""

import asyncio
import re
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace

from aiogram.methods import GetMe, GetWebhookInfo
from pydantic import ValidationError

from bobcrew.channels.messaging.service import Desk, Manners, Parcel, Rate, Rejected, Unreachable
from bobcrew.channels.telegram import answers, markup, reading
from bobcrew.channels.telegram.api import Api
from bobcrew.channels.telegram.polling import Poller
from bobcrew.channels.telegram.sending import Sender
from bobcrew.channels.telegram.updates import Message, Update, User
from bobcrew.crew.chats import Chat
from bobcrew.runtime import secrets
from bobcrew.runtime.channel_settings.telegram import Telegram
from bobcrew.runtime.errors import BadInput

MANNERS = Manners(
    style=markup.STYLE,
    buttons=10,
    file_bytes=50_000_000,
    # One a second, with the short bursts that Telegram allows.
    per_chat=Rate(5, 5),
    per_group=Rate(20, 60),
    overall=Rate(30, 1),
)

_TOKEN = re.compile(r"[0-9]{1,20}:([\w-]+)", re.ASCII)


class Connection:
    manners = MANNERS

    def __init__(self, api: Api, me: User) -> None:
        self._api, self._me, self._sender = api, me, Sender(api)
        self.identity = f"@{me.username or me.id}"

    async def listen(self, desk: Desk) -> None:
        async def hand_in(updates: Sequence[Update]) -> None:
            if message := updates[0].message:
                await _note_move(desk, message)
            if incoming := reading.incoming(updates, self._me, self._api.download):
                earlier = None if incoming.direct else await desk.bookmark(f"was {incoming.chat}")
                await desk.receive(replace(incoming, chat=earlier or incoming.chat))
            if press := updates[0].callback_query:
                tasks.create_task(self._api.acknowledge(press.id))

        async with asyncio.TaskGroup() as tasks:
            await Poller(self._api.updates, hand_in).run()

    async def send(self, chat: Chat, parcel: Parcel) -> None:
        await self._sender.send(chat.id, parcel)


async def _note_move(desk: Desk, message: Message) -> None:
    """A group that becomes a supergroup gets a new id, and keeps its room."""
    old, new = message.migrate_from_chat_id or message.chat.id, message.migrate_to_chat_id or message.chat.id
    if old != new:
        await desk.set_bookmark(f"was {new}", str(old))


@asynccontextmanager
async def connect(settings: Telegram) -> AsyncIterator[Connection]:
    for name, people in (("allow", settings.allow), ("guests", settings.guests)):
        if wrong := [one for one in people if not one.isdecimal()]:
            raise BadInput(
                f"The setting telegram.{name} takes the numbers of people, and '{secrets.redact(wrong[0])[:40]}' is "
                "none. Take it out, and have them write to the bot: `bob channel list` then shows their number."
            )
    api = Api(_token(settings), settings.api_url)
    try:
        yield Connection(api, await _log_in(api))
    finally:
        await api.close()


def _token(settings: Telegram) -> str:
    if settings.token is None:
        raise BadInput("Telegram needs a bot's token. Run `bob channel add telegram`, or set BOB_TELEGRAM__TOKEN.")
    if not (token := _TOKEN.fullmatch(settings.token.get_secret_value())):
        raise BadInput(
            "The setting telegram.token is no bot's token, which is digits, a colon and then letters. Copy all of it "
            "from @BotFather, and run `bob channel add telegram`."
        )
    # An address may have the colon encoded.
    secrets.keep(token[0], token[1])
    return token[0]


async def _log_in(api: Api) -> User:
    try:
        me = User.model_validate(await api.call(GetMe()))
    except (Rejected, Unreachable, ValidationError):
        raise BadInput(
            "No Telegram bot answers there. Check the settings telegram.token and telegram.api_url."
        ) from None
    webhook = await api.try_to(GetWebhookInfo())
    if isinstance(webhook, dict) and webhook.get("url"):
        raise BadInput(answers.WEBHOOK)
    return me
