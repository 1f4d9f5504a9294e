"""What the API takes and gives."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field, field_validator

from bobcrew.channels.exchanges import Line
from bobcrew.channels.messaging.attachments import MAX_FILES
from bobcrew.crew.flow import Phase
from bobcrew.runtime.unicode import encodable

MAX_KEY_CHARACTERS = 200
MAX_LINES = 2000
"""Of a room, on the page."""


class Shape(BaseModel):
    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True, extra="forbid")


class Upload(Shape):
    name: str = Field(min_length=1, max_length=255)
    data: Base64Bytes


class Said(Shape):
    text: str
    """What to say, or a slash command such as /status."""
    yes: bool = False
    """Take the defaults for Bob's questions, and approve the brief."""
    folder: str | None = None
    """The absolute path of the folder that the message is said in, such as a repository."""
    follow: bool = False
    """Go along into project rooms, as `bob say` does without --room."""
    wait: bool = True
    """If false, answer with 202 as soon as the message is stored."""
    key: str | None = Field(default=None, min_length=1, max_length=MAX_KEY_CHARACTERS, pattern=r"^[ -~]+$")
    """A request that repeats an earlier one's key in this room is not acted on, and gets that one's answer."""
    files: list[Upload] = Field(default=[], max_length=MAX_FILES)

    @field_validator("folder")
    @classmethod
    def _is_a_folder(cls, folder: str | None) -> str | None:
        try:
            if folder is None or (Path(folder).is_absolute() and Path(folder).is_dir()):
                return folder and encodable(folder)
        except OSError:
            pass
        raise ValueError("it must be the absolute path of a folder on Bob's machine")


class Typed(Said):
    """From the page, which follows the work from the room that it shows."""

    room: str
    pressed: int | None = Field(default=None, gt=0, lt=2**31)
    """The reply whose button this is."""
    about: str | None = None
    """What must still wait, for an answer from the list of questions."""


class Shown(Shape):
    room: str
    replies: list[Annotated[int, Field(gt=0, lt=2**31)]] = Field(max_length=MAX_LINES)


class Wanted(Shape):
    room: str
    about: str


class Named(Shape):
    room: str


class Answer(Shape):
    room: str
    intent: str
    phase: Phase
    replies: list[Line]
    files: list[str]
    """Paths on Bob's machine."""
    options: list[str]
    """The answers that the open question suggests."""
    names: dict[str, str] = {}
    """What the bots of the replies are called."""
    exit_code: int = 0
    """What `bob say` ends with: 1 if the work failed, 3 if it waits for a decision."""


class Stored(Shape):
    room: str
    message: int


class Failure(BaseModel, frozen=True, use_attribute_docstrings=True, extra="allow"):
    error: str
    """The cause, and the next step."""
    exit_code: int
    """What `bob say` ends with."""


class Health(Shape):
    status: Literal["ok"] = "ok"
