"""All that a chat service's adapter does: it hands messages in, and sends parcels out."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from bobcrew.channels.messaging.formatting import Style
from bobcrew.crew.chats import Chat
from bobcrew.runtime.errors import BobError


@dataclass(frozen=True, kw_only=True)
class Attachment:
    name: str
    media_type: str = ""
    size: int | None = None
    fetch: Callable[[int], Awaitable[bytes]]
    """Given the most bytes that Bob takes, past which it stops reading. Called only for an admitted sender."""


@dataclass(frozen=True, kw_only=True)
class Incoming:
    key: str
    """The same each time that the service delivers it, and no other message's."""
    chat: str
    sender: str
    """As the service vouches for it."""
    name: str = ""
    direct: bool = True
    """False in a group, where an adapter hands in only what is addressed to Bob."""
    text: str = ""
    attachments: Sequence[Attachment] = ()
    unreadable: str = ""
    """What it is, if Bob cannot read it, such as "a voice note"."""
    instead: str = "Please type it instead."
    """What the sender can do about that."""
    answers: str | None = None
    """The `key` of the parcel to which it is a reply, or "" if that is unknown. It approves nothing sent after that."""
    pressed: str | None = None
    """The `value` of a pressed button."""
    written: float | None = None
    """When, by the service's clock."""
    thread: Mapping[str, Any] = field(default_factory=dict)
    """JSON. The latest comes back to `send`, as `Chat.thread`."""


@dataclass(frozen=True, kw_only=True)
class File:
    name: str
    data: bytes
    media_type: str

    @property
    def is_picture(self) -> bool:
        return self.media_type in ("image/png", "image/jpeg")


@dataclass(frozen=True, kw_only=True)
class Button:
    label: str
    value: str
    """At most 20 ASCII characters."""

    def label_within(self, characters: int) -> str:
        return self.label if len(self.label) <= characters else f"{self.label[: characters - 1]}…"


@dataclass(frozen=True, kw_only=True)
class Parcel:
    """One message of the service's. Unless it sends all `together`, that is either one file, or text."""

    key: str
    """The same when it is sent again, for a service that can drop the repeat."""
    text: str = ""
    """In the service's own markup, and within its limit."""
    plain: str = ""
    """The same without markup."""
    files: Sequence[File] = ()
    buttons: Sequence[Button] = ()


@dataclass(frozen=True)
class Rate:
    count: int
    seconds: float


@dataclass(frozen=True, kw_only=True)
class Manners:
    style: Style
    buttons: int = 0
    """The most that one message can have. An offer with more choices is answered in words."""
    file_bytes: int
    """The largest file that can be sent."""
    together: bool = False
    """Whether all the replies of a turn, with their files, are one parcel, as in a mail."""
    per_chat: Rate | None = None
    per_group: Rate | None = None
    overall: Rate | None = None


class Later(BobError):
    """The service asks Bob to wait, as with HTTP 429."""

    def __init__(self, message: str, *, seconds: float) -> None:
        super().__init__(message)
        self.seconds = seconds


class Unreachable(BobError):
    """Nothing can be sent to the chat until it next writes, as when the person has blocked Bob."""


class Rejected(BobError):
    """The service will never take this parcel. The person is told, and the rest goes on."""


@dataclass(frozen=True, kw_only=True)
class Bounce:
    """Word from the service that a parcel which it took has failed after all."""

    key: str
    """The same each time that the service tells of this failure, and another if the parcel fails again."""
    parcel: str
    """Its `key`."""
    heard: float
    """`Chat.heard` as it was when the parcel was sent."""
    why: BobError
    """What `send` would have raised, had it known."""


class Desk(Protocol):
    """Where an adapter hands messages in."""

    async def receive(self, incoming: Incoming) -> None:
        """Returns once it is stored, so acknowledge it only then. Hand in one chat's messages one at a time."""

    async def bounce(self, bounce: Bounce) -> None:
        """Returns once it is stored. Not for a service that sends all `together`."""

    async def admits(self, sender: str) -> bool: ...

    async def chats(self) -> Sequence[Chat]:
        """Those that Bob knows, the latest first."""

    async def bookmark(self, key: str) -> str | None: ...

    async def set_bookmark(self, key: str, value: str) -> None:
        """Keep how far the adapter has read, for its next start."""


class Service(Protocol):
    """A channel's `service.connect(settings)` is an async context manager that logs in and gives one of these.

    Logging in takes no message, so that `bob doctor` can do it beside `bob serve`.
    """

    @property
    def manners(self) -> Manners: ...

    @property
    def identity(self) -> str:
        """Whom Bob is logged in as."""

    async def listen(self, desk: Desk) -> None:
        """Hand in what came while Bob was down, and then all that comes, until it is cancelled."""

    async def send(self, chat: Chat, parcel: Parcel) -> None:
        """After any error but `Unreachable` and `Rejected`, the parcel is sent again later."""
