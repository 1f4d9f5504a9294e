"""The settings under `[whatsapp]`."""

import re
import unicodedata
from typing import Annotated

from pydantic import AfterValidator, Field, field_validator

from bobcrew.runtime.channel_settings.account import Account, Address, Senders, Token

USER_ID = re.compile(r"[A-Z]{2}\.(?:ENT\.)?[A-Za-z0-9]{1,128}")
"""What Meta calls a business-scoped user id. It is all that Bob is told of someone who hides their number."""
_PHONE = re.compile(r"[1-9][0-9]{6,14}")
_BEFORE_THE_NUMBER = re.compile(r"^(?:whatsapp:|tel:|(?:https?://)?wa\.me/)", re.IGNORECASE)


def as_given(written: str) -> str:
    """A phone number as WhatsApp gives it, in digits alone. Anything else is left as it is."""
    # A number that is copied from a phone's contacts has invisible marks of direction around it.
    plain = "".join(one for one in unicodedata.normalize("NFKC", written) if unicodedata.category(one) != "Cf").strip()
    number = _BEFORE_THE_NUMBER.sub("", plain).replace("(0)", "")
    digits = re.sub(r"[\s()./\-\u2010-\u2015]", "", number).removeprefix("+").removeprefix("00")
    return digits if _PHONE.fullmatch(digits) else plain


def _people(ids: tuple[str, ...]) -> tuple[str, ...]:
    for one in map(as_given, ids):
        if not (_PHONE.fullmatch(one) or USER_ID.fullmatch(one)):
            raise ValueError(
                f"{one!r} is neither a phone number with its country code, such as +44 7700 900123, nor a user id, "
                "such as GB.1349120865530274"
            )
    return ids


class WhatsApp(Account, frozen=True, coerce_numbers_to_str=True):
    token: Token = None
    phone_id: str = ""
    app_secret: Token = None
    verify_token: Token = None
    port: int = Field(default=8471, ge=1, le=65535)
    """Of the webhook, on loopback."""
    template: str = ""
    """The name of an approved template without variables, which asks a person to write."""
    template_language: str = Field(default="en_US", min_length=2)
    api_url: Address = "https://graph.facebook.com"
    allow: Annotated[Senders, AfterValidator(_people)] = ()
    guests: Annotated[Senders, AfterValidator(_people)] = ()

    @field_validator("phone_id")
    @classmethod
    def _is_an_id(cls, given: str) -> str:
        if not re.fullmatch(r"[0-9]*", given):
            raise ValueError("it must be the Phone number ID from the app's API Setup page, not the number itself")
        return given

    def sender(self, written: str) -> str:
        return as_given(written)
