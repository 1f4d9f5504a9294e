"""Reads a mail's body: what the person typed, and the files that they meant to send. Pure."""

import itertools
import mimetypes
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from email.message import EmailMessage
from email.parser import BytesParser
from email.policy import EmailPolicy, compat32
from typing import Any, cast

from bs4.dammit import UnicodeDammit

from bobcrew.channels.email import flattening, quotes, signatures, threads
from bobcrew.channels.email.screening import MAX_FIELD_CHARACTERS, Letterhead
from bobcrew.channels.email.signatures import PICTURE
from bobcrew.channels.messaging.service import File
from bobcrew.crew import intent
from bobcrew.runtime.unicode import encodable

MAX_TEXT_BYTES = 1024 * 1024
MAX_PARTS = 200
MAX_NESTING = 20
QUOTED_FILE = "quoted.txt"

_SIMPLER = "Send a simpler one."
_WIDER = {"iso-8859-1": "cp1252", "gb2312": "gb18030", "ks_c_5601-1987": "cp949", "shift_jis": "cp932"}
"""What mail programs write in when they name these."""
_SEALS = re.compile(r"application/(?:(?:x-)?pkcs7-signature|pgp-signature|pgp-keys)")
_ENCRYPTED = re.compile(r"multipart/encrypted|application/(?:x-)?pkcs7-mime")
_PLACEHOLDER = re.compile(r"\[(?:cid|image):[^\]\n]{0,200}\]|[\ufffc\ufeff\u200b\u200e\u200f\u202a-\u202e]")


class Unreadable(Exception):
    """With the words for `Incoming.unreadable` and `Incoming.instead`."""


class _Guarded(EmailPolicy):
    def header_fetch_parse(self, name: str, value: str) -> Any:
        if len(value) > MAX_FIELD_CHARACTERS:
            raise Unreadable(f"a mail with a header of more than {MAX_FIELD_CHARACTERS:,} characters", _SIMPLER)
        return super().header_fetch_parse(name, value)


@dataclass(frozen=True)
class Letter:
    text: str
    files: Sequence[File]


def read(raw: bytes, head: Letterhead, own: str) -> Letter:
    parts = list(_leaves(_parsed(raw)))
    plain, html = _all_text(parts, "text/plain"), _all_text(parts, "text/html")
    rich, rich_quoted = _typed(flattening.of_html(html), head, own)
    typed, quoted = _typed(_PLACEHOLDER.sub("", plain), head, own)
    # Only the HTML tells where a signature with no dashes above it begins.
    if html and (not plain.strip() or flattening.SIGNATURE.search(html)):
        typed, quoted = rich, rich_quoted
    text = _PLACEHOLDER.sub("", "\n".join(line for line in typed if not line.startswith(PICTURE))).strip()
    meant = {line[1:] for line in rich if line.startswith(PICTURE)}
    files = [_file(part) for part in parts if _is_a_file(part, html, meant)]
    if head.is_reply and not (text or files):
        raise Unreadable("anything in that mail but quoted text", "Write your answer above the quoted text.")
    if not head.is_reply:
        text = _with_subject("" if signatures.is_only_a_signature(typed, head.name) else text, head.thread.subject)
        if quoted:
            files.append(File(name=QUOTED_FILE, data="\n".join(quoted).encode(), media_type="text/plain"))
    return Letter(text, files)


def _parsed(raw: bytes) -> EmailMessage:
    made = itertools.count()

    def part(policy: EmailPolicy) -> EmailMessage:
        if next(made) > MAX_PARTS:
            raise Unreadable(f"a mail of more than {MAX_PARTS} parts", _SIMPLER)
        return EmailMessage(policy)

    guarded: Any = _Guarded
    return cast(EmailMessage, BytesParser(policy=guarded(message_factory=part)).parsebytes(raw))


def _typed(text: str, head: Letterhead, own: str) -> tuple[list[str], list[str]]:
    typed, quoted = quotes.parted(text, own)
    return signatures.stripped(typed, head.name), quoted


def _with_subject(text: str, subject: str) -> str:
    """A subject such as "Hello" would spoil a "cancel", so beside a body it counts only if it asks for work."""
    if threads.is_forward(subject) or subject.casefold() in text.casefold():
        return text
    return f"{subject}\n\n{text}".strip() if not text or intent.asks_for_work(subject) else text


def _leaves(part: EmailMessage, depth: int = 0) -> Iterator[EmailMessage]:
    if depth > MAX_NESTING:
        raise Unreadable(f"a mail whose parts are nested more than {MAX_NESTING} deep", _SIMPLER)
    if _ENCRYPTED.fullmatch(part.get_content_type()):
        raise Unreadable("an encrypted mail", "Send it unencrypted.")
    if part.get_content_maintype() != "multipart":
        yield part
    elif part.is_multipart():
        for inner in part.iter_parts():
            yield from _leaves(cast(EmailMessage, inner), depth + 1)
    else:
        raise Unreadable("a damaged mail", "Please send it again.")


def _is_text(part: EmailMessage, kind: str) -> bool:
    return part.get_content_type() == kind and not (part.is_attachment() or part.get_filename())


def _all_text(parts: Sequence[EmailMessage], kind: str) -> str:
    """Apple Mail cuts the text in two where a file is put into it."""
    found = [(part, _data(part)) for part in parts if _is_text(part, kind)]
    if sum(len(data) for _, data in found) > MAX_TEXT_BYTES:
        raise Unreadable(f"a mail with more than {MAX_TEXT_BYTES >> 20} MB of text", "Attach the text as a file.")
    return "\n".join(_text(part, data) for part, data in found)


def _text(part: EmailMessage, data: bytes) -> str:
    named = part.get_content_charset() or "utf-8"
    text = UnicodeDammit(data, [_WIDER.get(named, named), "utf-8", "cp1252"]).unicode_markup if data else ""
    text = encodable(text or "")
    if part.get_content_subtype() == "html":
        return text.replace(PICTURE, "")
    if str(part.get_param("format")).lower() == "flowed":
        text = flattening.unflowed(text, delete_space=str(part.get_param("delsp")).lower() == "yes")
    return text.replace("\xa0", " ")


def _is_a_file(part: EmailMessage, html: str, meant: set[str]) -> bool:
    """A picture that the HTML shows counts only if it stands among the typed words."""
    if _is_text(part, "text/plain") or _is_text(part, "text/html") or _SEALS.fullmatch(part.get_content_type()):
        return False
    content_id = str(part.get("content-id", "")).strip(" <>")
    shown = content_id and any(f"cid:{one}" in html for one in (content_id, content_id.replace("@", "%40")))
    return not shown or content_id in meant


def _file(part: EmailMessage) -> File:
    kind = part.get_content_type()
    name = "".join(filter(str.isprintable, part.get_filename() or ""))
    return File(name=name or f"attachment{mimetypes.guess_extension(kind) or ''}", data=_data(part), media_type=kind)


def _data(part: EmailMessage) -> bytes:
    if part.is_multipart():
        return b"".join(inner.as_bytes(policy=compat32) for inner in cast(list[EmailMessage], part.get_payload()))
    return cast(bytes | None, part.get_payload(decode=True)) or b""
