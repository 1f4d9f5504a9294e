"""What goes wrong between Bob and Discord, in words."""

from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp
import discord

from bobcrew.channels.messaging.service import Later, Parcel, Rejected, Unreachable
from bobcrew.runtime.errors import BadInput, BobError

BAD_TOKEN = (
    "Discord does not accept discord.token (BOB_DISCORD__TOKEN). Choose Reset Token on the application's Bot page at "
    "https://discord.com/developers/applications, then run `bob channel add discord`."
)
BLOCKED_SECONDS = 60.0
"""The wait after a 429 that names none."""
_AUTHENTICATION_FAILED = 4004
_TOO_MANY_NEW_CHATS, _MISSING_PERMISSIONS = 40003, 50013
_CLOSED_TO_BOB = (50007, 50278)
_CLOSED_THREAD = (50083, 160005)


@contextmanager
def in_words() -> Iterator[None]:
    """The causes are dropped, since aiohttp's hold the request's headers, and so the token."""
    try:
        yield
    except discord.LoginFailure:
        raise BadInput(BAD_TOKEN) from None
    except discord.RateLimited as limited:
        raise _later(limited.retry_after) from None
    except discord.HTTPException as error:
        raise _of_answer(error) from None
    except discord.ConnectionClosed as closed:
        if closed.code == _AUTHENTICATION_FAILED:
            raise BadInput(BAD_TOKEN) from None
        raise BobError(f"Discord closed the connection with code {closed.code}.") from None
    except (aiohttp.ClientError, OSError) as error:
        raise BobError(
            f"Discord cannot be reached ({type(error).__name__}). Check the connection, and discord.api_url if set."
        ) from None


def is_final(error: discord.HTTPException) -> bool:
    """Whether asking again is useless. An answer with no code of Discord's came from something on the way."""
    return error.status in (400, 403, 404) and error.code not in (0, _TOO_MANY_NEW_CHATS)


def of_sending(error: discord.HTTPException, parcel: Parcel) -> BobError:
    if error.status == 413:
        return Rejected("It is larger than Discord takes in this chat.")
    if not is_final(error):
        return _of_answer(error)
    if error.code in _CLOSED_TO_BOB:
        return Unreachable("That person has blocked Bob, closed their direct messages, or shares no server with it.")
    if error.code == _MISSING_PERMISSIONS and parcel.files:
        return Rejected("I lack the Attach Files permission here.")
    if error.status != 400 or error.code in _CLOSED_THREAD:
        return Unreachable(f"Discord does not let Bob write there ({said(error)}). Check Bob's permissions there.")
    return Rejected(f"Discord refused it ({said(error)}).")


def said(error: discord.HTTPException) -> str:
    return " ".join(error.text.split())[:200] if error.code else f"HTTP {error.status}"


def _of_answer(error: discord.HTTPException) -> BobError:
    if error.status == 401:
        return BadInput(BAD_TOKEN)
    if error.status == 429:
        seconds = error.response.headers.get("Retry-After", "")
        return _later(int(seconds) if seconds.isdecimal() else BLOCKED_SECONDS)
    advice = "See https://discordstatus.com." if error.status >= 500 else "Check discord.api_url if you set it."
    return BobError(f"Discord answered with an error ({said(error)}). {advice}")


def _later(seconds: float) -> Later:
    return Later(f"Discord asks Bob to wait {seconds:.0f} seconds.", seconds=seconds)
