"""The chat services. Each is a package with a `guide`, and a `service` that alone imports its library."""

import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType

from bobcrew.channels.messaging.service import Service
from bobcrew.crew import people
from bobcrew.runtime.channel_settings.account import Account
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.settings import Settings

NAMES = {"telegram": "Telegram", "discord": "Discord", "slack": "Slack", "whatsapp": "WhatsApp", "email": "Email"}


@dataclass(frozen=True, kw_only=True)
class Ask:
    setting: str
    question: str
    required: bool = True


@dataclass(frozen=True, kw_only=True)
class Guide:
    """What `bob channel add` says and asks."""

    before: str
    """What to do at the service first."""
    asks: Sequence[Ask]
    after: str = ""
    """What is left to do there once Bob can log in."""


def set_up(settings: Settings) -> list[str]:
    return [channel for channel in NAMES if people.account(settings, channel).is_set_up]


def resource(channel: str) -> str:
    """The lease of the process that serves it."""
    return f"the channel {channel}"


def guide(channel: str) -> Guide:
    found: Guide = import_module(f"bobcrew.channels.{channel}.guide").GUIDE
    return found


def require_library(channel: str) -> ModuleType:
    try:
        return import_module(f"bobcrew.channels.{channel}.service")
    except ModuleNotFoundError as error:
        raise BadInput(
            f"{NAMES[channel]} needs the library {error.name}. Install it, in Bob's own folder, with: "
            f'{sys.executable} -m pip install ".[{channel}]"'
        ) from error


def connect(settings: Settings, channel: str) -> AbstractAsyncContextManager[Service]:
    connect: Callable[[Account], AbstractAsyncContextManager[Service]] = require_library(channel).connect
    return connect(people.account(settings, channel))
