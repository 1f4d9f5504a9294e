"""Email as a chat service. Each sender's address is one chat."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

from bobcrew.channels.email import bookmarks, composing, reading, screening, servers
from bobcrew.channels.email.bookmarks import Place
from bobcrew.channels.email.mailbox import Listed, Mailbox, Unavailable
from bobcrew.channels.email.screening import Ignored, Letterhead
from bobcrew.channels.email.sending import Sender
from bobcrew.channels.email.threads import Thread
from bobcrew.channels.messaging.attachments import MEGABYTE
from bobcrew.channels.messaging.service import Attachment, Desk, File, Incoming, Manners, Parcel
from bobcrew.crew.chats import Chat
from bobcrew.runtime.channel_settings.email import Email

FETCH_ATTEMPTS = 5
MANNERS = Manners(style=composing.STYLE, file_bytes=17 * MEGABYTE, together=True)
"""Encoded, so much stays under the usual limit of 25 MB for a mail."""

log = logging.getLogger(__name__)


@asynccontextmanager
async def connect(settings: Email) -> AsyncIterator["Mail"]:
    imap, smtp = servers.of(settings)
    mailbox, sender = Mailbox(imap, settings.folder), Sender(smtp, str(settings.address))
    async with mailbox.opened():
        await sender.check()
        yield Mail(settings, mailbox, sender)


def mail_megabytes(file_megabytes: int) -> int:
    """The largest mail that is downloaded: room for one file of the largest size, encoded, and for text."""
    return file_megabytes * 7 // 5 + 2


class Mail:
    manners = MANNERS

    def __init__(self, settings: Email, mailbox: Mailbox, sender: Sender) -> None:
        self._settings, self._mailbox, self._sender = settings, mailbox, sender
        self._failures = Counter[int]()
        self.identity = str(settings.address)

    async def listen(self, desk: Desk) -> None:
        key = f"{self.identity} {self._settings.folder}"
        place = Place.model_validate_json(kept) if (kept := await desk.bookmark(key)) else None
        while True:
            before, place = place, bookmarks.resumed(place, await self._mailbox.look(), time.time())
            if place != before:
                await desk.set_bookmark(key, place.model_dump_json())
            for listed in await self._mailbox.after(place.uid, place.since):
                if listed.arrived >= place.since and not await self._is_dealt_with(desk, listed):
                    break
                place = place.past(listed.uid, min(listed.arrived, time.time()))
                await desk.set_bookmark(key, place.model_dump_json())
            if place == before:
                await asyncio.sleep(self._settings.poll_seconds)

    async def send(self, chat: Chat, parcel: Parcel) -> None:
        thread = Thread.model_validate(chat.thread)
        mail = await asyncio.to_thread(composing.mail, parcel, thread, own=self.identity, to=chat.id)
        await self._sender.send(chat.id, mail)

    async def _is_dealt_with(self, desk: Desk, listed: Listed) -> bool:
        try:
            await desk.receive(await self._incoming(desk, listed))
        except Unavailable as why:
            self._failures[listed.uid] += 1
            if self._failures[listed.uid] < FETCH_ATTEMPTS:
                return False
            log.warning("Mail %d gets no answer: the server does not give it (%s).", listed.uid, why)
        except Ignored as why:
            log.warning("Mail %d gets no answer: %s.", listed.uid, why)
        return True

    async def _incoming(self, desk: Desk, listed: Listed) -> Incoming:
        header = await self._mailbox.start_of(listed.uid, "HEADER", screening.MAX_HEADER_BYTES + 1)
        head = await asyncio.to_thread(self._screened, header)
        incoming = Incoming(
            key=head.key,
            chat=head.sender,
            sender=head.sender,
            name=head.name,
            answers=head.answers,
            written=listed.arrived,
            thread=head.thread.model_dump(mode="json"),
        )
        if not await desk.admits(head.sender):
            log.info("Mail %d is not read: %s is neither an owner nor a guest.", listed.uid, head.sender)
            return incoming
        megabytes = mail_megabytes(self._settings.file_megabytes)
        most = megabytes * MEGABYTE
        if listed.size > most or len(raw := await self._mailbox.start_of(listed.uid, "", most + 1)) > most:
            return replace(incoming, unreadable=f"a mail of more than {megabytes} MB", instead="Send smaller files.")
        return await asyncio.to_thread(self._filled, incoming, head, raw)

    def _screened(self, header: bytes) -> Letterhead:
        try:
            return screening.screened(header, own=self.identity, authserv_id=str(self._settings.authserv_id))
        except Ignored:
            raise
        except Exception as error:
            # Python's mail parser fails in many ways on malformed input, and would do so again at each start.
            raise Ignored(f"its headers cannot be read ({type(error).__name__})") from None

    def _filled(self, incoming: Incoming, head: Letterhead, raw: bytes) -> Incoming:
        try:
            letter = reading.read(raw, head, self.identity)
        except reading.Unreadable as why:
            return replace(incoming, unreadable=why.args[0], instead=why.args[1])
        except Exception as error:
            log.warning("A mail from %s cannot be read (%s).", head.sender, type(error).__name__)
            return replace(incoming, unreadable="that mail's format", instead="Send it as plain text.")
        if any(file.media_type.startswith("audio/") for file in letter.files):
            return replace(incoming, unreadable="a voice note")
        return replace(incoming, text=letter.text, attachments=[_attachment(file) for file in letter.files])


def _attachment(file: File) -> Attachment:
    async def fetch(_: int) -> bytes:
        return file.data

    return Attachment(name=file.name, media_type=file.media_type, size=len(file.data), fetch=fetch)
