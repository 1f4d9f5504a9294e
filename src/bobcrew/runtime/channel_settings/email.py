"""The settings under `[email]`."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from bobcrew.runtime.channel_settings.account import Account, Senders, Token

ADDRESS = r"[A-Za-z0-9#$&'*+/=^_`{|}~.-]{1,64}@[A-Za-z0-9-]{1,63}(?:\.[A-Za-z0-9-]{1,63}){0,8}"
"""No quoted name and no route, as mail programs disagree on whose those are."""
UNNAMED = "unnamed"
"""The `authserv_id` of a server that leaves its name out, as Microsoft's do."""


def _address(text: str) -> str:
    if not re.fullmatch(ADDRESS, text):
        raise ValueError("it must be a bare mail address, such as ann@example.com")
    return text.lower()


def _addresses(senders: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(map(_address, senders))


def _host(text: str) -> str:
    if not re.fullmatch(r"[\w-]{1,63}(?:\.[\w-]{1,63})*|[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:]*", text, re.ASCII):
        raise ValueError("it must be a host's name alone, such as mail.example.com, with no port")
    return text.lower()


def _authserv_id(text: str) -> str:
    if not re.fullmatch(r"(?:\*\.)?[\w-]+(?:\.[\w-]+)*", text, re.ASCII):
        raise ValueError("it must be a name such as mx.google.com, or *.messagingengine.com for any that ends so")
    return text.lower()


def _one_line(text: str) -> str:
    if not text.isprintable():
        raise ValueError("it holds a line break or a control character")
    return text


Security = Literal["tls", "starttls", "plain"]
Host = Annotated[str, AfterValidator(_host)]
People = Annotated[Senders, AfterValidator(_addresses)]


class Email(Account, frozen=True):
    allow: People = ()
    guests: People = ()
    pairing: bool = False
    """Off, as every spammer who was answered would learn that the address is read."""
    address: Annotated[str, AfterValidator(_address)] | None = None
    user: Annotated[str, Field(pattern=r"^[!-~]+$")] | None = None
    """The name to log in with, if it is not the address."""
    password: Token = None
    imap_host: Host | None = None
    imap_port: int = Field(default=993, ge=1, le=65535)
    imap_security: Security | None = None
    """By default the port decides between TLS and STARTTLS."""
    smtp_host: Host | None = None
    smtp_port: int = Field(default=465, ge=1, le=65535)
    smtp_security: Security | None = None
    authserv_id: Annotated[str, AfterValidator(_authserv_id)] | None = None
    """The name under which the receiving server writes Authentication-Results."""
    folder: Annotated[str, Field(min_length=1), AfterValidator(_one_line)] = "INBOX"
    poll_seconds: float = Field(default=10, gt=0, le=600)

    def sender(self, written: str) -> str:
        return written.lower()
