"""What keeps Bob's answer in the sender's thread, and tells which of Bob's mails a reply is to. Pure."""

import re
from collections.abc import Sequence

from pydantic import BaseModel

MAX_REFERENCES = 20
_ID = re.compile(r"<[!-;=?-~]{3,250}>")
_REPLY = re.compile(r"(?:(?:re|aw|sv|antw|odp|res|ynt|отв|回复|答复|回覆)(?:\[\d+\])? ?[:\uff1a]\s*)+", re.IGNORECASE)
_FORWARD = re.compile(r"(?:fwd?|wg|tr|rv|enc|doorst|转发|転送) ?[:\uff1a]\s*", re.IGNORECASE)


class Thread(BaseModel, frozen=True):
    """Kept as `Chat.thread`."""

    subject: str = ""
    """Without "Re:"."""
    parent: str | None = None
    references: tuple[str, ...] = ()


def ids(header: str) -> list[str]:
    return _ID.findall(header)


def of(subject: str, earlier: Sequence[str], message_id: str) -> Thread:
    parent = ids(message_id)[:1]
    chain = list(dict.fromkeys([*earlier, *parent]))
    return Thread(
        subject=_without(_REPLY, subject),
        parent=next(iter(parent), None),
        references=(*chain[:1], *chain[1:][1 - MAX_REFERENCES :]),
    )


def is_reply(subject: str) -> bool:
    return bool(_REPLY.match(subject))


def is_forward(subject: str) -> bool:
    return bool(_FORWARD.match(subject))


def message_id(parcel: str, own: str) -> str:
    return f"<bob.{parcel}@{own.partition('@')[2]}>"


def parcel_in(earlier: Sequence[str], own: str) -> str:
    """The key of the last mail of Bob's among these, as a person may reply to their own reply."""
    start, end = message_id("\0", own).split("\0")
    ours = [one[len(start) : -len(end)] for one in earlier if one.startswith(start) and one.endswith(end)]
    return ours[-1] if ours else ""


def _without(prefix: re.Pattern[str], subject: str) -> str:
    return subject[match.end() :] if (match := prefix.match(subject)) else subject
