"""Hands mail to the SMTP server, on a new connection each time, as servers soon close an idle one."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import aiosmtplib

from bobcrew.channels.email.servers import ANSWER_SECONDS, Server
from bobcrew.channels.messaging.service import Rejected, Unreachable
from bobcrew.runtime.errors import BobError

MAX_CONNECTIONS = 3
UPLOAD_SECONDS = 150.0
_TOO_LARGE = 552
_DAILY_LIMIT = "5.4.5"
"""Gmail gives this as a lasting fault, though it is gone the next day."""


class Sender:
    def __init__(self, server: Server, own: str) -> None:
        self._server, self._own, self._connections = server, own, asyncio.Semaphore(MAX_CONNECTIONS)

    async def check(self) -> None:
        async with self._logged_in():
            pass

    async def send(self, to: str, mail: bytes) -> None:
        async with self._connections, self._logged_in() as client:
            try:
                await client.sendmail(self._own, [to], mail, timeout=UPLOAD_SECONDS)
            except aiosmtplib.SMTPRecipientsRefused as refused:
                raise self._refusal(refused.recipients[0]) from None
            except aiosmtplib.SMTPResponseException as refusal:
                raise self._refusal(refusal) from None

    @asynccontextmanager
    async def _logged_in(self) -> AsyncIterator[aiosmtplib.SMTP]:
        server = self._server
        client = aiosmtplib.SMTP(
            hostname=server.host,
            port=server.port,
            local_hostname=self._own.partition("@")[2],
            timeout=ANSWER_SECONDS,
            use_tls=server.security == "tls",
            start_tls=server.security == "starttls",
            tls_context=server.tls,
        )
        try:
            await client.connect()
            await client.ehlo()
            # A relay on this machine often asks for no login.
            if server.security != "plain" or client.supports_extension("auth"):
                await client.login(server.user, server.password)
            yield client
            # The mail has been taken, and a fault now must not have it sent again.
            with suppress(aiosmtplib.SMTPException, OSError):
                await client.quit(timeout=1)
        except aiosmtplib.SMTPAuthenticationError as refusal:
            if refusal.code < 500:
                raise self._refusal(refusal) from None
            raise server.refused_login(f"{refusal.code} {refusal.message}") from None
        except (aiosmtplib.SMTPException, OSError) as error:
            raise server.fault(error) from None
        finally:
            client.close()

    def _refusal(self, refusal: aiosmtplib.SMTPResponseException) -> BobError:
        """A plain `BobError` has the mail tried again, after waits that double."""
        answer = self._server.quoted(f"{refusal.code} {refusal.message}")
        if refusal.code < 500 or refusal.message.startswith(_DAILY_LIMIT):
            return BobError(f"{self._server} asks Bob to try later: {answer}.")
        if isinstance(refusal, aiosmtplib.SMTPRecipientRefused):
            return Unreachable(f"{self._server} refused the address: {answer}.")
        if isinstance(refusal, aiosmtplib.SMTPSenderRefused) and refusal.code != _TOO_LARGE:
            return BobError(f"{self._server} takes no mail from {self._own}: {answer}. Check BOB_EMAIL__ADDRESS.")
        return Rejected(f"The mail server refused it: {answer}.")
