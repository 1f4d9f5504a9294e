"""The settings under `[discord]`."""

from bobcrew.runtime.channel_settings.common import Account, Token


class Discord(Account, frozen=True):
    token: Token = None
