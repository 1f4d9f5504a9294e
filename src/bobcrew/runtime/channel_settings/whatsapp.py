"""The settings under `[whatsapp]`."""

from bobcrew.runtime.channel_settings.common import Account, Token


class WhatsApp(Account, frozen=True):
    token: Token = None
