"""Reads a webhook's body. pywa would read only the first message of a batch, and answer before it is stored."""

import json
import logging
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

from pydantic import AliasChoices, AliasPath, BaseModel, Field, ValidationError

from bobcrew.runtime.errors import faults

_IGNORED = {"reaction", "edit", "revoke", "system", "request_welcome"}
_READ = {"text", "button", "image", "document"}
_UNREADABLE = {
    "audio": "a voice note",
    "video": "a video",
    "location": "a location",
    "sticker": "a sticker",
    "contacts": "a contact card",
}
_Part = TypeVar("_Part", bound=BaseModel)

log = logging.getLogger(__name__)


def _at(*paths: str) -> AliasChoices:
    steps = [path.split(".") for path in paths]
    return AliasChoices(*(AliasPath(top, *(0 if one == "0" else one for one in rest)) for top, *rest in steps))


class Media(BaseModel):
    id: str = Field(pattern=r"^[0-9]+$")
    mime_type: str = ""
    filename: str = ""


class Message(BaseModel):
    id: str = Field(min_length=1)
    type: str
    timestamp: int
    phone: str = Field("", validation_alias="from")
    user: str = Field("", validation_alias="from_user_id")
    name: str = ""
    group_id: str = ""
    text: str = Field("", validation_alias=_at("text.body", "image.caption", "document.caption", "button.text"))
    media: Media | None = Field(None, validation_alias=_at("image", "document"))
    pressed: str | None = Field(None, validation_alias=_at("interactive.button_reply.id", "interactive.list_reply.id"))
    real_type: str = Field("", validation_alias=_at("unsupported.type"))

    @property
    def is_for_bob(self) -> bool:
        return bool(self.phone or self.user) and not (self.group_id or {self.type, self.real_type} & _IGNORED)

    @property
    def unreadable(self) -> str:
        readable = self.type in _READ or self.pressed is not None
        return "" if readable else _UNREADABLE.get(self.type, "that kind of message")


class Status(BaseModel):
    id: str
    status: str
    tracker: str = Field("", validation_alias="biz_opaque_callback_data")
    code: int = Field(131000, validation_alias=_at("errors.0.code"))
    detail: str = Field("No reason given", validation_alias=_at("errors.0.error_data.details", "errors.0.title"))


class _Contact(BaseModel):
    wa_id: str = ""
    user_id: str = ""
    name: str = Field("", validation_alias=_at("profile.name", "profile.username"))


class _Change(BaseModel):
    field: str = ""
    phone_id: Any = Field(None, validation_alias=_at("value.metadata.phone_number_id"))
    value: Any = None


@dataclass
class Batch:
    messages: list[Message] = field(default_factory=list)
    """The oldest first."""
    failed: list[Status] = field(default_factory=list)


def read(body: bytes, phone_id: str) -> Batch:
    """All that concerns this number. Raises `ValueError` if the body is no JSON."""
    try:
        entries, batch = _listed(json.loads(body), "entry"), Batch()
    except RecursionError as error:
        raise ValueError("it is nested too deeply") from error
    for change in (change for entry in entries for change in _parts(entry, "changes", _Change)):
        if (change.field, str(change.phone_id)) != ("messages", phone_id):
            continue
        contacts = _parts(change.value, "contacts", _Contact)
        known = {key: contact for contact in contacts for key in (contact.wa_id, contact.user_id) if key}
        for message in _parts(change.value, "messages", Message):
            if contact := known.get(message.user) or known.get(message.phone):
                message.name, message.user = contact.name, message.user or contact.user_id
            if message.is_for_bob:
                batch.messages.append(message)
        batch.failed += [one for one in _parts(change.value, "statuses", Status) if one.status == "failed"]
    batch.messages.sort(key=lambda message: message.timestamp)
    return batch


def _listed(whole: object, name: str) -> list[object]:
    found = whole.get(name) if isinstance(whole, dict) else None
    return found if isinstance(found, list) else []


def _parts(whole: object, name: str, model: type[_Part]) -> Iterator[_Part]:
    """One that cannot be read costs the others nothing, and would be no better for being delivered again."""
    for part in _listed(whole, name):
        try:
            yield model.model_validate(part)
        except ValidationError as error:
            log.warning("WhatsApp sent something under %r that Bob cannot read: %s.", name, faults(error))
