"""As much of an update as Bob reads. aiogram's own types refuse a whole batch over one field that they do not know."""

import re
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")

Text = Annotated[str, BeforeValidator(lambda text: _UNSTORABLE.sub("\ufffd", text) if isinstance(text, str) else text)]


class User(BaseModel):
    id: int
    is_bot: bool = False
    first_name: Text = ""
    last_name: Text | None = None
    username: Text | None = None


class Place(BaseModel):
    id: int
    type: str = ""

    @property
    def is_private(self) -> bool:
        return self.type == "private" if self.type else self.id > 0


class Stored(BaseModel):
    """A document, or one size of a photo."""

    file_id: Text
    file_name: Text | None = None
    mime_type: Text | None = None
    file_size: int | None = None
    width: int = 0
    height: int = 0


class Entity(BaseModel):
    url: Text | None = None


class Quoted(BaseModel):
    sender: User | None = Field(default=None, alias="from")


class Message(BaseModel, extra="allow"):
    message_id: int = 0
    chat: Place
    date: float | None = Field(default=None, allow_inf_nan=False)
    sender: User | None = Field(default=None, alias="from")
    sender_chat: Place | None = None
    text: Text | None = None
    caption: Text | None = None
    entities: list[Entity] | None = None
    caption_entities: list[Entity] | None = None
    photo: list[Stored] | None = None
    document: Stored | None = None
    media_group_id: Text | None = None
    reply_to_message: Quoted | None = None
    is_topic_message: bool | None = None
    message_thread_id: int | None = None
    migrate_to_chat_id: int | None = None
    migrate_from_chat_id: int | None = None

    @property
    def topic(self) -> int | None:
        """A chain of replies has a thread's id too, but is no topic."""
        return self.message_thread_id if self.is_topic_message else None


class Press(BaseModel, coerce_numbers_to_str=True):
    id: Text
    sender: User = Field(alias="from")
    message: Message | None = None
    data: Text | None = None


class Update(BaseModel):
    update_id: int
    message: Message | None = None
    callback_query: Press | None = None

    @property
    def about(self) -> Message | None:
        """The message that came, or the one whose button was pressed."""
        return self.callback_query.message if self.callback_query else self.message
