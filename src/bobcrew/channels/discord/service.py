"""Logs in to Discord, and sends to it."""

import hashlib
import io
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

import discord
from discord.http import Route

from bobcrew.channels.discord import faults
from bobcrew.channels.discord.gateway import Gateway
from bobcrew.channels.discord.listening import Listener
from bobcrew.channels.discord.reading import Reader
from bobcrew.channels.discord.style import STYLE
from bobcrew.channels.messaging.attachments import MEGABYTE
from bobcrew.channels.messaging.service import Button, Desk, Manners, Parcel, Rate
from bobcrew.crew.chats import Chat
from bobcrew.runtime.channel_settings.discord import Discord
from bobcrew.runtime.errors import BadInput, BobError

FILE_BYTES = 10 * MEGABYTE
BUTTONS = 25
LABEL_CHARACTERS = 80
NONCE_CHARACTERS = 25
PER_CHAT = Rate(4, 5.0)
"""Discord allows five, but after the fifth discord.py sleeps before it returns. Until it did, the message would not
count as shown, and a yes to it would be refused."""
OVERALL = Rate(40, 1.0)
"""Of Discord's 50 requests a second. The rest are for history."""

log = logging.getLogger(__name__)


@asynccontextmanager
async def connect(settings: Discord) -> AsyncIterator["DiscordService"]:
    if settings.token is None:
        raise BadInput("Discord needs discord.token (BOB_DISCORD__TOKEN). Run `bob channel add discord`.")
    Route.BASE = settings.api_url
    async with Gateway() as gateway:
        try:
            with faults.in_words():
                await gateway.login(settings.token.get_secret_value())
        except (KeyError, TypeError, ValueError):
            raise BadInput(f"{settings.api_url} does not answer as Discord does. Check discord.api_url.") from None
        yield DiscordService(gateway, settings)


class DiscordService:
    def __init__(self, gateway: Gateway, settings: Discord) -> None:
        assert gateway.user is not None
        assert gateway.application is not None
        self._gateway, self._settings, self._bob = gateway, settings, gateway.user.id
        self.identity = f"{gateway.user.name} (application id {gateway.application.id})"
        if presses_go_elsewhere := bool(gateway.application.interactions_endpoint_url):
            log.warning("Bob shows no buttons on Discord until the application's Interactions Endpoint URL is cleared.")
        self.manners = Manners(
            style=STYLE,
            buttons=0 if presses_go_elsewhere else BUTTONS,
            file_bytes=FILE_BYTES,
            per_chat=PER_CHAT,
            per_group=PER_CHAT,
            overall=OVERALL,
        )

    async def listen(self, desk: Desk) -> None:
        listener = Listener(self._gateway, Reader(self._bob, self._settings.api_url), desk)
        await listener.run([*self._settings.allow, *self._settings.guests])

    async def send(self, chat: Chat, parcel: Parcel) -> None:
        try:
            with faults.in_words():
                await self._post(chat, parcel)
        except RuntimeError:
            if self._gateway.is_closed():
                raise BobError("The connection to Discord has closed.") from None
            raise

    async def _post(self, chat: Chat, parcel: Parcel) -> None:
        try:
            await self._gateway.get_partial_messageable(int(chat.id)).send(
                parcel.text or None,
                files=[discord.File(io.BytesIO(file.data), file.name) for file in parcel.files],
                view=_view(parcel.buttons),
                nonce=hashlib.sha256(f"{chat.id} {parcel.key}".encode()).hexdigest()[:NONCE_CHARACTERS],
                suppress_embeds=True,
            )
        except discord.HTTPException as error:
            raise faults.of_sending(error, parcel) from None


def _view(buttons: Sequence[Button]) -> discord.ui.View:
    """Stopped, so that discord.py keeps nothing of it. A press is read from its id alone, also after a restart."""
    view = discord.ui.View()
    for place, button in enumerate(buttons):
        label = button.label_within(LABEL_CHARACTERS)
        style = discord.ButtonStyle.secondary if place else discord.ButtonStyle.primary
        view.add_item(discord.ui.Button(label=label, custom_id=button.value, style=style))
    view.stop()
    return view
