"""What the settings of every chat service have in common."""

import json
from contextlib import suppress
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, SecretStr
from pydantic_settings import NoDecode


def header_value(secret: SecretStr | None) -> SecretStr | None:
    text = secret.get_secret_value().strip() if secret else ""
    if not (text.isascii() and text.isprintable()):
        raise ValueError("it holds a line break or a character that is not ASCII")
    return SecretStr(text) if text else None


def _address(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or parts.query:
        raise ValueError("it must be an address such as https://api.example.com")
    if "@" in parts.netloc:
        raise ValueError("it must hold no user name or token")
    return url.rstrip("/")


def _senders(given: object) -> object:
    """A JSON list of numbers or strings. One id alone, or several with commas between, will also do."""
    if isinstance(given, str):
        text = given
        given = text.split(",")
        with suppress(ValueError):
            given = json.loads(text) if text.lstrip().startswith("[") else given
    ids = given if isinstance(given, list | tuple) else [given]
    if any(isinstance(one, bool) or not isinstance(one, int | str) or set("[]*") & set(str(one)) for one in ids):
        raise ValueError('it must be a list of the ids of people, such as [12345, "67890"]')
    return tuple(filter(None, (str(one).strip() for one in ids)))


Token = Annotated[SecretStr | None, AfterValidator(header_value)]
Address = Annotated[str, AfterValidator(_address)]
Senders = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_senders)]


class Account(BaseModel, frozen=True, str_strip_whitespace=True, extra="forbid"):
    allow: Senders = ()
    """The owners."""
    guests: Senders = ()
    pairing: bool = True
    """Whether a stranger is given a code, with which an owner can let them in."""
    messages_per_minute: int = Field(default=20, ge=1)
    """From one sender."""
    file_megabytes: int = Field(default=20, ge=0, le=100)
    """The largest file that Bob takes in."""

    @property
    def is_set_up(self) -> bool:
        """Whether any of the service's own settings is given. If one is then missing, the channel says which."""
        return bool(self.model_fields_set - set(Account.model_fields))

    def sender(self, written: str) -> str:
        """An id as the service gives it, however the user wrote it."""
        return written
