"""Reads a mail's headers: whether a person wrote it to Bob, who that is, and what it replies to. Pure."""

import hashlib
import re
from dataclasses import dataclass
from email import policy
from email.parser import BytesHeaderParser
from email.utils import getaddresses, parseaddr

from bobcrew.channels.email import threads, vouching
from bobcrew.runtime.channel_settings.email import ADDRESS

MAX_HEADER_BYTES = 128 * 1024
MAX_FIELD_CHARACTERS = 2000
"""Of a header that is parsed. Python's parser takes long over very long ones."""
MAX_ADDRESS_CHARACTERS = 190
"""It must fit in a room's name."""

_COMMENT = r'\([^()<>@"\\]*\)'
_ONE_SENDER = re.compile(
    rf'(?:(?:"(?:[^"\\]|\\.)*"|{_COMMENT}|[^"<>@,;:()\\])*<({ADDRESS})>|({ADDRESS}))(?: ?{_COMMENT})?'
)
_ONLY_ONCE = ("from", "to", "cc", "subject", "in-reply-to")
_AUTOMATIC = {
    "auto-submitted": r"(?!no\b)",
    "precedence": r"bulk|junk|list|auto.reply",
    "x-precedence": r"bulk|junk|list|auto.reply",
    "return-path": r"<\s*>",
    "content-type": r"multipart/report",
    "x-autoreply": "",
    "x-autorespond": "",
    "x-autoresponder": "",
    "x-failed-recipients": "",
    "x-ms-exchange-inbox-rules-loop": "",
}
_MACHINE = re.compile(r"(?:mailer-daemon|postmaster|(?:no|do[-_.]?not)[-_.]?reply|bounces?)(?:[-+][^@]*)?@")
_AWAY = re.compile(
    r"(?:auto(?:matic)?[- ]?(?:reply|response)|auto|out of (?:the )?office(?: auto ?reply| reply)?|undeliverable|"
    r"automatische antwort|abwesenheitsnotiz|réponse automatique|respuesta automática|risposta automatica|"
    r"automatisch antwoord|resposta automática|autosvar|автоматический ответ|自動応答|自动回复) ?(?:[:\uff1a]|re:|$)",
    re.IGNORECASE,
)


class Ignored(Exception):
    """A mail that gets no answer at all, with the reason for the log."""


@dataclass(frozen=True, kw_only=True)
class Letterhead:
    key: str
    sender: str
    name: str
    thread: threads.Thread
    is_reply: bool
    answers: str | None
    """As `Incoming.answers`."""


def screened(header: bytes, *, own: str, authserv_id: str) -> Letterhead:
    if len(header) > MAX_HEADER_BYTES:
        raise Ignored(f"its headers are longer than {MAX_HEADER_BYTES // 1024} KB")
    # The newer policy would parse a stranger's Content-Type, which can be made to take half a minute.
    parsed = BytesHeaderParser(policy=policy.compat32).parsebytes(header)
    headers = [(name.lower(), _unfolded(value)) for name, value in parsed.raw_items()]
    first = dict(reversed(headers))
    # Python takes "From :" for no header at all, and a server may take it for the sender.
    malformed = parsed.defects or re.search(rb"(?im)^from\s+:", header)
    if malformed or any(sum(name == once for name, _ in headers) > 1 for once in _ONLY_ONCE):
        raise Ignored("its headers are malformed, or one that may occur once is repeated")
    sender, subject = _sender(first.get("from", "")), _decoded(first.get("subject", ""))
    if why := _automatic(first, sender, subject, own):
        raise Ignored(f"{sender} did not write it by hand ({why})")
    try:
        vouching.check(headers, authserv_id, sender.partition("@")[2])
    except vouching.Unvouched as why:
        raise Ignored(f"nothing vouches that it is from {sender}, as {why}") from None
    # Anyone who has had a signed mail from an owner could send it on to Bob, and it would still pass DKIM.
    if _untagged(own) not in {_untagged(to) for name in ("to", "cc") for _, to in getaddresses([first.get(name, "")])}:
        raise Ignored(f"{sender} did not name {own} in To or Cc")
    earlier = threads.ids(f"{first.get('references', '')} {first.get('in-reply-to', '')}")
    is_reply = not threads.is_forward(subject) and (bool(earlier) or threads.is_reply(subject))
    identity = [sender, *(first.get(name, "") for name in ("message-id", "date", "subject"))]
    return Letterhead(
        key=hashlib.sha256(repr(identity).encode() if first.get("message-id") else header).hexdigest(),
        sender=sender,
        name=_decoded(parseaddr(first["from"])[0]),
        thread=threads.of(subject, earlier, first.get("message-id", "")),
        is_reply=is_reply,
        answers=threads.parcel_in(earlier, own) if is_reply or earlier else None,
    )


def _sender(written: str) -> str:
    match = _ONE_SENDER.fullmatch(written) if len(written) <= MAX_FIELD_CHARACTERS else None
    sender = (match[1] or match[2]).lower() if match else ""
    if not sender or len(sender) > MAX_ADDRESS_CHARACTERS:
        raise Ignored("its From is not one plain address")
    return sender


def _automatic(headers: dict[str, str], sender: str, subject: str, own: str) -> str:
    for name, value in headers.items():
        if name.startswith("list-") or (name in _AUTOMATIC and re.match(_AUTOMATIC[name], value, re.IGNORECASE)):
            return f"it has the header {name[:40]!r}"
    if _untagged(sender) == _untagged(own):
        return "that is Bob's own address"
    if _MACHINE.match(sender):
        return "that is a machine's address"
    return "its subject is an automatic reply's" if _AWAY.match(subject) else ""


def _unfolded(value: str) -> str:
    return " ".join(value.encode(errors="surrogateescape").decode(errors="replace").split())


def _decoded(value: str) -> str:
    text = str(policy.default.header_factory("subject", value[:MAX_FIELD_CHARACTERS]))
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())


def _untagged(address: str) -> str:
    return re.sub(r"\+[^@]*@", "@", address.lower()[: 2 * MAX_ADDRESS_CHARACTERS])
