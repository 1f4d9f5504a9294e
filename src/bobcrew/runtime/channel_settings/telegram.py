"""The settings under `[telegram]`."""

from bobcrew.runtime.channel_settings.account import Account, Address, Token


class Telegram(Account, frozen=True):
    token: Token = None
    api_url: Address = "https://api.telegram.org"
