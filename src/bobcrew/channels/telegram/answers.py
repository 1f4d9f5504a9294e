"""What an answer of the Bot API means."""

import json
import re
from http import HTTPStatus
from typing import Any

from pydantic import BaseModel, Field

from bobcrew.channels.messaging.service import Later, Rejected, Unreachable
from bobcrew.runtime import secrets
from bobcrew.runtime.errors import BadInput, BobError

WEBHOOK = (
    "The Telegram bot has a webhook, so another program gets its messages. Make Bob a bot of its own with @BotFather, "
    "or remove the webhook by opening https://api.telegram.org/botTOKEN/deleteWebhook with the bot's token for TOKEN."
)
CONFLICT = (
    "Another program is reading this Telegram bot's messages, perhaps a Bob with another home. Stop it, or make Bob "
    "a bot of its own with @BotFather."
)
BAD_TOKEN = "Telegram does not know the bot's token. Ask @BotFather for it, and run `bob channel add telegram`."

_CLOSED = re.compile(
    r"chat not found|thread not found|TOPIC_(?:CLOSED|DELETED)|CHAT_WRITE_FORBIDDEN|rights to send (?:text|a message)"
)
_NO_METHOD = re.compile(r"method .{0,40}not (?:supported|found|implemented)", re.IGNORECASE)


class Moved(Rejected):
    """The group has become a supergroup, which has another id."""

    def __init__(self, message: str, *, to: int) -> None:
        super().__init__(message)
        self.to = to


class Parameters(BaseModel):
    retry_after: float | None = Field(default=None, allow_inf_nan=False)
    migrate_to_chat_id: int | None = None


class Answer(BaseModel):
    ok: bool
    result: Any = None
    error_code: int | None = None
    description: str | None = None
    parameters: Parameters | None = None


def result(status: int, content: str) -> Any:
    """`BadInput` needs other settings, and a bare `BobError` may pass with these."""
    try:
        answer = Answer.model_validate(json.loads(content))
    except (ValueError, RecursionError):
        answer = None
    if answer and answer.ok:
        return answer.result
    parameters = (answer and answer.parameters) or Parameters()
    said = secrets.redact(answer.description or "")[:200].rstrip(".") if answer else ""
    status = (answer and answer.error_code) or status
    words = f"Telegram says: {said}." if said else f"Telegram answered with HTTP {status}."
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        raise Later(words, seconds=parameters.retry_after or 1)
    if status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
        raise Rejected("It is too large for Telegram.")
    if status in (HTTPStatus.NOT_FOUND, HTTPStatus.NOT_IMPLEMENTED) or _NO_METHOD.search(content):
        raise Rejected("The Telegram server does not offer that.")
    if answer is None:
        raise BobError(
            f"What answered in Telegram's place (HTTP {status}) is not the Bot API. If that lasts, check the "
            "connection and the setting telegram.api_url."
        )
    if parameters.migrate_to_chat_id:
        raise Moved(words, to=parameters.migrate_to_chat_id)
    if status == HTTPStatus.UNAUTHORIZED:
        raise BadInput(BAD_TOKEN)
    if status == HTTPStatus.CONFLICT:
        raise BobError(WEBHOOK if "webhook" in said.lower() else CONFLICT)
    if status == HTTPStatus.FORBIDDEN or _CLOSED.search(said):
        raise Unreachable(words)
    raise (Rejected if status == HTTPStatus.BAD_REQUEST else BobError)(words)
