"""The settings under `[email]`."""

from bobcrew.runtime.channel_settings.common import Account, Token


class Email(Account, frozen=True):
    password: Token = None
