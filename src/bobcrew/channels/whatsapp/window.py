"""The 24 hours after a person's message, outside which WhatsApp takes nothing for them but a template."""

import time
from typing import NoReturn

from bobcrew.channels.messaging.service import Desk, Rejected, Unreachable
from bobcrew.channels.whatsapp.failures import CLOSED, TemplateRefused
from bobcrew.channels.whatsapp.graph import Graph
from bobcrew.crew.chats import Chat
from bobcrew.runtime.channel_settings.whatsapp import WhatsApp

WINDOW_SECONDS = 24 * 3600


class Window:
    def __init__(self, settings: WhatsApp, graph: Graph, desk: Desk) -> None:
        self._settings, self._graph, self._desk = settings, graph, desk

    async def is_closed(self, chat: Chat) -> bool:
        return time.time() - chat.heard >= WINDOW_SECONDS or await self._noted("closed", chat.id) >= chat.heard

    async def close(self, chat: str, heard: float) -> None:
        """WhatsApp has said that the window which opened at `heard` is closed."""
        if heard > await self._noted("closed", chat):
            await self._desk.set_bookmark(f"closed {chat}", repr(heard))

    async def ask_to_write(self, chat: Chat) -> NoReturn:
        """Meta charges for a template, so it goes once until they write."""
        name, language = self._settings.template, self._settings.template_language
        if not name:
            raise Unreachable(f"{CLOSED} With whatsapp.template set, Bob asks them to write.")
        if await self._noted("asked", chat.id) < chat.heard:
            try:
                await self._graph.send(chat.id, "template", {"name": name, "language": {"code": language}})
            except (Rejected, TemplateRefused) as refusal:
                raise Unreachable(f"{CLOSED} The template {name} ({language}) did not go. {refusal}") from None
            await self._desk.set_bookmark(f"asked {chat.id}", repr(time.time()))
        raise Unreachable(f"{CLOSED} The template {name} was sent, to ask them to write.")

    async def _noted(self, what: str, chat: str) -> float:
        return float(await self._desk.bookmark(f"{what} {chat}") or 0)
