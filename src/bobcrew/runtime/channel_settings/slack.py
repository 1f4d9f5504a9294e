"""The settings under `[slack]`."""

from pydantic import Field

from bobcrew.runtime.channel_settings.account import Account, Address, Token


class Slack(Account, frozen=True):
    token: Token = None
    """The bot's."""
    app_token: Token = None
    """For Socket Mode."""
    signing_secret: Token = None
    """For signed events, which come to `port`."""
    port: int = Field(default=8472, ge=1, le=65535)
    api_url: Address = "https://slack.com/api"

    def sender(self, written: str) -> str:
        return written.strip("<@>").upper()
