"""Hands a webhook's messages and failures to the desk."""

import asyncio
import logging
import mimetypes
from functools import partial
from weakref import WeakValueDictionary

from pydantic import BaseModel, ValidationError

from bobcrew.channels.messaging.service import Attachment, Bounce, Desk, Incoming
from bobcrew.channels.whatsapp import failures, senders
from bobcrew.channels.whatsapp.events import Batch, Media, Message, Status
from bobcrew.channels.whatsapp.graph import Graph
from bobcrew.channels.whatsapp.window import Window
from bobcrew.runtime import secrets

log = logging.getLogger(__name__)


class Tracker(BaseModel):
    """Goes out with a parcel and comes back with its status, so that a failure is understood after a restart too."""

    parcel: str
    chat: str
    heard: float


class Intake:
    def __init__(self, graph: Graph, desk: Desk, window: Window) -> None:
        self._graph, self._desk, self._window = graph, desk, window
        self._queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def take(self, batch: Batch) -> None:
        # Failures first: a yes in the same batch must not count for a brief that never arrived.
        for status in batch.failed:
            await self._bounce(status)
        for message in batch.messages:
            # Meta calls side by side, and a text must not overtake the file that is being fetched.
            async with self._queues.setdefault(message.user or message.phone, asyncio.Lock()):
                await self._receive(message)

    async def _receive(self, message: Message) -> None:
        chat, sender = await senders.identify(self._desk, message.phone, message.user)
        incoming = Incoming(
            key=message.id,
            chat=chat,
            sender=sender,
            name=message.name,
            text=message.text,
            attachments=[self._attachment(message.media, message.type)] if message.media else (),
            unreadable=message.unreadable,
            pressed=message.pressed,
            written=message.timestamp,
        )
        await self._desk.receive(incoming)

    def _attachment(self, media: Media, kind: str) -> Attachment:
        name = media.filename or f"{kind}-{media.id[-6:]}{mimetypes.guess_extension(media.mime_type) or ''}"
        return Attachment(name=name, media_type=media.mime_type, fetch=partial(self._graph.download, media.id))

    async def _bounce(self, status: Status) -> None:
        why = failures.meaning(status.code, status.detail)
        try:
            sent = Tracker.model_validate_json(status.tracker)
        except ValidationError:
            log.warning("A template, or another program's message, was not delivered. %s", secrets.redact(str(why)))
            return
        if isinstance(why, failures.WindowClosed):
            await self._window.close(sent.chat, sent.heard)
        await self._desk.bounce(Bounce(key=status.id, parcel=sent.parcel, heard=sent.heard, why=why))
