"""Bob's folder on the IMAP server. It is opened read-only, so no mail is ever deleted, moved or marked."""

import asyncio
import imaplib
import socket
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from datetime import date
from typing import Any, TypeVar

from imapclient import IMAPClient

from bobcrew.channels.email.servers import ANSWER_SECONDS, Server
from bobcrew.runtime.errors import BadInput, BobError

BATCH = 200
_ZONES_SECONDS = 2 * 24 * 3600
"""A search goes by whole days, in the server's own time zone."""

T = TypeVar("T")


class Unavailable(BobError):
    """The server works, but does not give this one mail."""


@dataclass(frozen=True)
class Listed:
    uid: int
    size: int
    arrived: float


class Mailbox:
    def __init__(self, server: Server, folder: str) -> None:
        self._server, self._folder = server, folder
        self._client: Any = None

    @asynccontextmanager
    async def opened(self) -> AsyncIterator[None]:
        try:
            await self._call(self._log_in)
            await self.look()
            yield
        finally:
            self._hang_up()

    async def look(self) -> int:
        """Catch up with the folder. Returns its UIDVALIDITY."""
        return await self._call(self._select)

    async def after(self, uid: int, since: float) -> Sequence[Listed]:
        """The next mails, in order. Some may be older than `since`."""
        return await self._call(lambda: self._list(uid, since))

    async def start_of(self, uid: int, section: str, most: int) -> bytes:
        """No more than `most` bytes, whatever size the server has stated."""
        return await self._call(lambda: self._fetch(uid, f"BODY.PEEK[{section}]<0.{most}>"))

    async def _call(self, work: Callable[[], T]) -> T:
        try:
            return await asyncio.to_thread(work)
        except (OSError, imaplib.IMAP4.error) as error:
            raise self._server.fault(error) from None

    def _log_in(self) -> None:
        server = self._server
        self._client = IMAPClient(
            server.host, server.port, ssl=server.security == "tls", ssl_context=server.tls, timeout=ANSWER_SECONDS
        )
        self._client.normalise_times = False
        if server.security == "starttls":
            self._client.starttls(server.tls)
        try:
            self._client.login(server.user, server.password)
        except imaplib.IMAP4.error as error:
            if isinstance(error.__context__, imaplib.IMAP4.abort):
                raise
            raise server.refused_login(str(error).removeprefix("b'").removesuffix("'")) from None

    def _select(self) -> int:
        try:
            return int(self._client.select_folder(self._folder, readonly=True)[b"UIDVALIDITY"])
        except imaplib.IMAP4.abort:
            raise
        except imaplib.IMAP4.error as error:
            why = self._server.quoted(error)
            raise BadInput(f"{self._server} cannot open {self._folder}: {why}. Check BOB_EMAIL__FOLDER.") from None

    def _list(self, last: int, since: float) -> list[Listed]:
        found = self._client.search(["UID", f"{last + 1}:*", "SINCE", date.fromtimestamp(since - _ZONES_SECONDS)])
        # A range that ends in * takes in the newest mail, even if that lies before its start.
        uids = sorted(uid for uid in found if uid > last)[:BATCH]
        return [
            Listed(uid, facts.get(b"RFC822.SIZE") or 0, _arrived(facts))
            for uid, facts in sorted(self._client.fetch(uids, ["RFC822.SIZE", "INTERNALDATE"]).items())
        ]

    def _fetch(self, uid: int, item: str) -> bytes:
        try:
            facts = self._client.fetch([uid], [item]).get(uid, {})
        except imaplib.IMAP4.abort:
            raise
        except imaplib.IMAP4.error as error:
            raise Unavailable(self._server.quoted(error)) from None
        for name, data in facts.items():
            if name.startswith(b"BODY[") and isinstance(data, bytes):
                return data
        raise Unavailable("it is no longer there")

    def _hang_up(self) -> None:
        """LOGOUT would wait behind a command that was cancelled, and closing alone would not wake its thread."""
        if self._client:
            with suppress(OSError):
                self._client.socket().shutdown(socket.SHUT_RDWR)
            with suppress(OSError):
                self._client.shutdown()


def _arrived(facts: dict[bytes, Any]) -> float:
    return float(when.timestamp()) if (when := facts.get(b"INTERNALDATE")) else time.time()
