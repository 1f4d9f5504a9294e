"""The settings under `[discord]`."""

from pydantic import field_validator

from bobcrew.runtime.channel_settings.account import Account, Address, Token


class Discord(Account, frozen=True):
    token: Token = None
    api_url: Address = "https://discord.com/api/v10"

    @field_validator("allow", "guests")
    @classmethod
    def _are_user_ids(cls, senders: tuple[str, ...]) -> tuple[str, ...]:
        if not all(sender.isascii() and sender.isdigit() for sender in senders):
            raise ValueError('it must list user ids, not names. In Developer Mode, Discord has "Copy User ID"')
        return senders
