"""WhatsApp as a chat service."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from pydantic import SecretStr

from bobcrew.channels import hosting
from bobcrew.channels.messaging.service import Desk, Manners, Parcel, Rate
from bobcrew.channels.whatsapp import contents, graph
from bobcrew.channels.whatsapp.failures import LoggedOut, WindowClosed
from bobcrew.channels.whatsapp.intake import Intake, Tracker
from bobcrew.channels.whatsapp.style import STYLE
from bobcrew.channels.whatsapp.webhook import Webhook
from bobcrew.channels.whatsapp.window import Window
from bobcrew.crew.chats import Chat
from bobcrew.runtime.channel_settings.whatsapp import WhatsApp
from bobcrew.runtime.errors import BadInput

MANNERS = Manners(
    style=STYLE,
    buttons=contents.MAX_ROWS,
    file_bytes=contents.MAX_DOCUMENT_BYTES,
    # A burst of 45 to one person is allowed, and is then owed at 6 seconds each.
    per_chat=Rate(45, 270),
    overall=Rate(80, 1),
)
_NEEDED = {
    "app_secret": "an app secret: without one, anyone who finds the webhook could write to Bob as an owner",
    "token": "an access token",
    "phone_id": "the ID of its phone number",
    "verify_token": "a verify token, which is any password that you also give to Meta",
}


@asynccontextmanager
async def connect(settings: WhatsApp) -> AsyncIterator["Connected"]:
    for name, what in _NEEDED.items():
        if not getattr(settings, name):
            raise BadInput(
                f"WhatsApp does not start without {what}. Run `bob channel add whatsapp`, or set "
                f"BOB_WHATSAPP__{name.upper()}."
            )
    async with graph.opened(settings.api_url, _value(settings.token), settings.phone_id) as api:
        yield Connected(settings, api, await api.identity())


class Connected:
    manners = MANNERS

    def __init__(self, settings: WhatsApp, api: graph.Graph, identity: str) -> None:
        self._settings, self._api, self.identity = settings, api, identity
        self._window: Window | None = None
        self._listening = asyncio.Event()
        self._logged_out: asyncio.Queue[LoggedOut] = asyncio.Queue()

    async def listen(self, desk: Desk) -> None:
        settings, self._window = self._settings, Window(self._settings, self._api, desk)
        webhook = Webhook(
            phone_id=settings.phone_id,
            app_secret=_value(settings.app_secret),
            verify_token=_value(settings.verify_token),
            take=Intake(self._api, desk, self._window).take,
        )
        with hosting.bound(settings.port, "Choose another with the setting whatsapp.port.") as listener:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(hosting.host(hosting.webhook(*webhook.routes), listener))
                self._listening.set()
                # The channel then starts again, and so takes up a new token from the settings.
                raise await self._logged_out.get()

    async def send(self, chat: Chat, parcel: Parcel) -> None:
        await self._listening.wait()
        assert self._window
        try:
            if await self._window.is_closed(chat) or not await self._is_taken(chat, parcel):
                await self._window.ask_to_write(chat)
        except LoggedOut as error:
            self._logged_out.put_nowait(error)
            raise

    async def _is_taken(self, chat: Chat, parcel: Parcel) -> bool:
        """False if the window is closed."""
        if parcel.files:
            upload = contents.upload_of(file := parcel.files[0])
            media = {"id": await self._api.upload(upload.name, file.data, upload.media_type)}
            kind, content = upload.kind, media | ({"filename": file.name} if upload.kind == "document" else {})
        else:
            kind, content = contents.of_text(parcel)
        tracker = Tracker(parcel=parcel.key, chat=chat.id, heard=chat.heard)
        try:
            await self._api.send(chat.id, kind, content, tracker.model_dump_json())
        except WindowClosed:
            return False
        return True


def _value(secret: SecretStr | None) -> str:
    return secret.get_secret_value() if secret else ""
