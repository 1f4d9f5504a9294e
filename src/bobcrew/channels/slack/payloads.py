"""What Slack delivers, and which of it is meant for Bob."""

from typing import Annotated, Any

from pydantic import AliasPath, BaseModel, Field, StringConstraints, ValidationError

from bobcrew.channels.slack import mrkdwn
from bobcrew.crew.chats import Chat

SLACKBOT = "USLACKBOT"
_WRITTEN_BY_PEOPLE = (None, "file_share", "thread_broadcast", "me_message")

Id = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_]{1,40}$")]
Stamp = Annotated[str, StringConstraints(pattern=r"^[0-9]{1,12}(\.[0-9]{1,9})?$")]
"""A time, which is also a message's id within its conversation."""


class Upload(BaseModel, frozen=True):
    id: str = ""
    name: str | None = None
    mimetype: str | None = None
    subtype: str | None = None
    size: int | None = None
    is_external: bool = False
    url_private: str | None = None
    url_private_download: str | None = None


class Post(BaseModel, frozen=True):
    channel: Id
    ts: Stamp
    user: Id | None = None
    bot_id: str | None = None
    subtype: str | None = None
    text: str | None = None
    files: tuple[Upload, ...] = ()
    thread_ts: Stamp | None = None
    reply_count: int = 0
    latest_reply: Stamp | None = None

    @property
    def is_direct(self) -> bool:
        return self.channel.startswith("D")

    @property
    def chat(self) -> str:
        """Each thread of a channel is a chat, so that an answer never lands in another's thread."""
        return self.channel if self.is_direct else f"{self.channel}-{self.thread_ts or self.ts}"

    def is_for(self, bot: str) -> bool:
        by_a_person = self.user not in (None, bot, SLACKBOT) and not self.bot_id and self.subtype in _WRITTEN_BY_PEOPLE
        return by_a_person and (self.is_direct or bot in mrkdwn.mentioned(self.text or ""))


class Press(Post, frozen=True):
    channel: Id = Field(validation_alias=AliasPath("channel", "id"))
    ts: Stamp = Field(validation_alias=AliasPath("actions", 0, "action_ts"))
    user: Id = Field(validation_alias=AliasPath("user", "id"))
    thread_ts: Stamp | None = Field(default=None, validation_alias=AliasPath("message", "thread_ts"))
    value: str = Field(validation_alias=AliasPath("actions", 0, "value"))

    def is_for(self, bot: str) -> bool:
        return True


def place_of(chat: Chat) -> tuple[str, str | None]:
    """The conversation, and the thread in it."""
    channel, _, root = chat.id.partition("-")
    return channel, root or chat.thread.get("ts")


def delivered(payload: dict[str, Any]) -> Post | None:
    """The new message or the press that an event or an interaction tells of, if any."""
    match payload:
        case {"type": "block_actions"}:
            return _valid(Press, payload)
        # Editing a message that mentions Bob brings another `app_mention`.
        case {"event": {"type": "message" | "app_mention"} as event} if "edited" not in event:
            return _valid(Post, event)
    return None


def listed(channel: str, answer: dict[str, Any]) -> list[Post]:
    """The messages of a page of history."""
    found = (_valid(Post, {**message, "channel": channel}) for message in answer.get("messages", ()))
    return [post for post in found if post]


def _valid(kind: type[Post], fields: object) -> Post | None:
    try:
        return kind.model_validate(fields)
    except ValidationError:
        return None
