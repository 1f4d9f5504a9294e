"""What each of Meta's error codes means for a parcel, whether it comes as a send's answer or in a later status."""

from bobcrew.channels.messaging.service import Later, Rejected, Unreachable
from bobcrew.runtime.errors import BobError

MAX_DETAIL_CHARACTERS = 200
CLOSED = "WhatsApp takes replies only for 24 hours after a person's last message."
_WAITS = {429: 1.0, 130429: 1.0, 131056: 6.0, 4: 60.0, 80007: 60.0, 131048: 600.0, 131064: 600.0}
"""By code, in seconds. 131056 is the rate for one person, which lets a message through every 6 seconds."""
_UNREACHABLE = {131021, 131026, 131030, 131049, 131050, 131062, 130403, 130472, 130497}
_REJECTED = {100, 413, 131008, 131009, 131051, 131052, 131053}
_NO_SUCH_OBJECT = 33


class WindowClosed(BobError):
    """The person has not written for 24 hours."""


class TemplateRefused(BobError):
    """It is missing, paused, or has variables."""


class LoggedOut(BobError):
    """Nothing can be sent until a setting is changed."""


def meaning(code: int, detail: str, *, subcode: int | None = None, retry_after: float = 0) -> BobError:
    said = f"{' '.join(detail.split())[:MAX_DETAIL_CHARACTERS].rstrip('.')} (error {code})."
    if code == 131047:
        return WindowClosed(CLOSED)
    if code in (0, 190, 401):
        return LoggedOut(
            f"WhatsApp's access token has expired or is wrong: {said} Generate one for a system user, and give it to "
            "`bob channel add whatsapp`."
        )
    if (code, subcode) == (100, _NO_SUCH_OBJECT):
        return LoggedOut(
            "WhatsApp knows no such phone number ID, or the token may not use it. Compare whatsapp.phone_id with the "
            "app's API Setup page."
        )
    if code in (3, 10, 131005) or 200 <= code < 300:
        return BobError(f"WhatsApp refused: {said} Check that the token has whatsapp_business_messaging.")
    if 132000 <= code < 133000:
        return TemplateRefused(f"{said} It must be approved in that language, and have no variables.")
    if code in _WAITS:
        return Later(f"WhatsApp asks Bob to slow down: {said}", seconds=retry_after or _WAITS[code])
    if code in _UNREACHABLE:
        return Unreachable(f"WhatsApp cannot reach this person: {said}")
    if code in _REJECTED:
        return Rejected(f"WhatsApp refused it: {said}")
    return BobError(f"WhatsApp failed: {said}")
