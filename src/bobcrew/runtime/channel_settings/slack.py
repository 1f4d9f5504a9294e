"""The settings under `[slack]`."""

from bobcrew.runtime.channel_settings.common import Account, Token


class Slack(Account, frozen=True):
    token: Token = None
