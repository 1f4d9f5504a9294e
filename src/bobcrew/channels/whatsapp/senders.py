"""Who wrote. One person can come with a phone number, a user id or both, and that can change between messages."""

import re

from bobcrew.channels.messaging.service import Desk

_RESPELLINGS = (
    (r"521([0-9]{10})", r"52\1"),
    (r"(55[1-9]{2})([6-9][0-9]{7})", r"\g<1>9\2"),
)
"""WhatsApp still knows many numbers of Mexico and Brazil as they were before those countries changed them."""


def spellings(phone: str) -> list[str]:
    return [phone, *(found.expand(today) for old, today in _RESPELLINGS if (found := re.fullmatch(old, phone)))]


async def identify(desk: Desk, phone: str, user: str) -> tuple[str, str]:
    """Their chat, and the id by which Bob admits them. Meta gives a person a new user id with a new number."""
    remembered = await desk.bookmark(f"phone of {user}") if user else None
    phone = phone or remembered or ""
    for sender in spellings(phone) if phone else ():
        if await desk.admits(sender):
            if user and phone != remembered:
                await desk.set_bookmark(f"phone of {user}", phone)
            return phone, sender
    by_user = not phone or (user and await desk.admits(user))
    return (user, user) if by_user else (phone, phone)
