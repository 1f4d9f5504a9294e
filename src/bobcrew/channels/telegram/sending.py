"""Sends parcels."""

import re

from aiogram.methods import SendDocument, SendMessage, SendPhoto
from aiogram.types import BufferedInputFile, InlineKeyboardButton, InlineKeyboardMarkup, LinkPreviewOptions

from bobcrew.channels.messaging.service import File, Parcel, Rejected
from bobcrew.channels.telegram import markup, reading
from bobcrew.channels.telegram.answers import Moved
from bobcrew.channels.telegram.api import FILE_SECONDS, Api

ROW_CHARACTERS = 24
"""Buttons whose labels are longer, taken together, each get a row, as a phone would cut them short."""


class Sender:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._moved: dict[int, int] = {}

    async def send(self, to: str, parcel: Parcel) -> None:
        chat, topic = reading.chat_and_topic(to)
        try:
            await self._send(self._moved.get(chat, chat), topic, parcel)
        except Moved as moved:
            self._moved[chat] = moved.to
            await self._send(moved.to, topic, parcel)

    async def _send(self, chat: int, topic: int | None, parcel: Parcel) -> None:
        if parcel.files:
            await self._file(chat, topic, parcel.files[0])
            return
        message = SendMessage(
            chat_id=chat,
            message_thread_id=topic,
            text=parcel.text,
            parse_mode="HTML",
            link_preview_options=LinkPreviewOptions(is_disabled=True),
            reply_markup=_keyboard(parcel),
        )
        try:
            await self._api.call(message)
        except Moved:
            raise
        except Rejected:
            await self._api.call(message.model_copy(update={"text": markup.unpinged(parcel.plain), "parse_mode": None}))

    async def _file(self, chat: int, topic: int | None, file: File) -> None:
        upload = BufferedInputFile(file.data, re.sub(r'[\x00-\x1f\x7f"\\]', "_", file.name))
        if file.is_picture:
            try:
                await self._api.call(SendPhoto(chat_id=chat, message_thread_id=topic, photo=upload), FILE_SECONDS)
                return
            except Moved:
                raise
            except Rejected:
                pass  # Too large or too narrow for a photo.
        await self._api.call(SendDocument(chat_id=chat, message_thread_id=topic, document=upload), FILE_SECONDS)


def _keyboard(parcel: Parcel) -> InlineKeyboardMarkup | None:
    keys = [InlineKeyboardButton(text=button.label, callback_data=button.value) for button in parcel.buttons]
    rows = [keys] if sum(len(key.text) for key in keys) <= ROW_CHARACTERS else [[key] for key in keys]
    return InlineKeyboardMarkup(inline_keyboard=rows) if keys else None
