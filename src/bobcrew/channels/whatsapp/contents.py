"""The Cloud API's form of a parcel."""

from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from pywa.types.callback import Button, Section, SectionList, SectionRow

from bobcrew.channels.messaging.service import File, Parcel
from bobcrew.channels.whatsapp.style import length

MAX_BUTTONS = 3
MAX_BUTTON_LABEL = 20
MAX_ROWS = 10
MAX_ROW_TITLE = 24
MAX_ROW_DESCRIPTION = 72
MAX_PICTURE_BYTES = 5_000_000
MAX_DOCUMENT_BYTES = 100_000_000
_OFFICE = "application/vnd.openxmlformats-officedocument"
_DOCUMENTS = {
    ".txt": "text/plain",
    ".pdf": "application/pdf",
    ".doc": "application/msword",
    ".xls": "application/vnd.ms-excel",
    ".ppt": "application/vnd.ms-powerpoint",
    ".docx": f"{_OFFICE}.wordprocessingml.document",
    ".xlsx": f"{_OFFICE}.spreadsheetml.sheet",
    ".pptx": f"{_OFFICE}.presentationml.presentation",
}
_PNG_DEPTH_AND_COLOUR = slice(24, 26)
_RGB_AND_RGBA = (b"\x08\x02", b"\x08\x06")


@dataclass(frozen=True)
class Upload:
    kind: str
    name: str
    media_type: str


def upload_of(file: File) -> Upload:
    if file.is_picture:
        shown = file.media_type == "image/jpeg" or file.data[_PNG_DEPTH_AND_COLOUR] in _RGB_AND_RGBA
        kind = "image" if shown and len(file.data) <= MAX_PICTURE_BYTES else "document"
        return Upload(kind, file.name, file.media_type)
    if media_type := _DOCUMENTS.get(PurePosixPath(file.name).suffix.lower()):
        return Upload("document", file.name, media_type)
    # An upload of any other type is refused. The message that follows gives the file its own name again.
    return Upload("document", f"{file.name}.txt", "text/plain")


def of_text(parcel: Parcel) -> tuple[str, dict[str, Any]]:
    """The message's type and content."""
    if not parcel.buttons:
        return "text", {"body": parcel.text, "preview_url": False}
    labels = {button.label for button in parcel.buttons}
    if len(labels) == len(parcel.buttons) <= MAX_BUTTONS and max(map(length, labels)) <= MAX_BUTTON_LABEL:
        kind, action = "button", {"buttons": [Button(one.label, one.value).to_dict() for one in parcel.buttons]}
    else:
        rows = [_row(button.label, button.value) for button in parcel.buttons]
        kind, action = "list", SectionList("Choose", [Section("Answers", rows)]).to_dict()
    return "interactive", {"type": kind, "body": {"text": parcel.text}, "action": action}


def _row(label: str, value: str) -> SectionRow:
    title = _cut(label, MAX_ROW_TITLE)
    return SectionRow(title, value, None if title == label else _cut(label, MAX_ROW_DESCRIPTION))


def _cut(text: str, most: int) -> str:
    if length(text) <= most:
        return text
    return text.encode("utf-16-le", "replace")[: 2 * (most - 1)].decode("utf-16-le", "ignore") + "…"
