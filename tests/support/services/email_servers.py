"""pymap for IMAP, and aiosmtpd for SMTP with the strictness and the faults of a provider."""

import asyncio
import atexit
import functools
import imaplib
import re
import socket
import subprocess
import threading
from contextlib import suppress
from email import message_from_bytes, policy

from support import tools
from support.bob import eventually
from support.loopback import free_port
from support.mails import BOB

PASSWORD = 'an "app" \\password'
_PYMAP = """
import os, sys, threading
from pysasl.hashing import BuiltinHash
from pymap.main import main
BuiltinHash.__init__.__kwdefaults__["rounds"] = 1
threading.Thread(target=lambda: (os.read(0, 1), os._exit(0)), daemon=True).start()
main()
"""
"""With a cheap password hash, and it ends with the process that started it."""


@functools.cache
def pymap(*options):
    """Its port. One server does for all tests, which each have a folder."""
    port, python = free_port(), tools.need("pymap") / "env/bin/python"
    where = ("--host", "127.0.0.1", "--port", str(port), "--no-service", "managesieve", *(options or ["--no-tls"]))
    command = [python, "-c", _PYMAP, *where, "dict", "--demo-user", BOB, "--demo-password", PASSWORD]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    atexit.register(process.communicate)

    def listens():
        assert process.poll() is None, "pymap has ended"
        with socket.socket() as probe:
            return not probe.connect_ex(("127.0.0.1", port))

    eventually(listens)
    return port


def logged_in(port):
    client = imaplib.IMAP4("127.0.0.1", port, timeout=30)
    client.login(BOB, PASSWORD)
    return client


class Listeners:
    """Servers on one event loop, in a thread."""

    def __init__(self):
        self.loop, self._servers = asyncio.new_event_loop(), []
        self._thread = threading.Thread(target=self.loop.run_forever, daemon=True)
        self._thread.start()

    def start(self, starting):
        self._servers.append(asyncio.run_coroutine_threadsafe(starting, self.loop).result())
        return self._servers[-1].sockets[0].getsockname()[1]

    def close(self):
        async def end():
            for server in self._servers:
                server.close()
            tasks = asyncio.all_tasks() - {asyncio.current_task()}
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

        asyncio.run_coroutine_threadsafe(end(), self.loop).result()
        self.loop.call_soon_threadsafe(self.loop.stop)
        self._thread.join()
        self.loop.close()


class Relay:
    """Stands before pymap, to speak TLS from the first byte, to count, to refuse and to hang up."""

    def __init__(self, listeners, port, tls=None):
        self._loop, self._to, self._writers = listeners.loop, port, []
        self.commands, self.downloaded, self.refuses = b"", 0, None
        self.port = listeners.start(asyncio.start_server(self._serve, "127.0.0.1", 0, ssl=tls))

    def hang_up(self):
        for writer in self._writers[:]:
            self._loop.call_soon_threadsafe(writer.close)

    async def _serve(self, client, to_client):
        server, to_server = await asyncio.open_connection("127.0.0.1", self._to)
        self._writers.append(to_client)

        async def down():
            while data := await server.read(65536):
                self.downloaded += len(data)
                to_client.write(data)

        passing = asyncio.create_task(down())
        with suppress(OSError, asyncio.CancelledError):
            async for line in client:
                self.commands += line
                if self.refuses and re.search(self.refuses, line):
                    to_client.write(line.split()[0] + b" NO [UNAVAILABLE] Some messages could not be fetched\r\n")
                else:
                    to_server.write(line)
        passing.cancel()
        to_server.close()
        to_client.close()


class Smtp:
    """`answers` has, for MAIL, RCPT or DATA, a function that may give a refusal. DATA's is given the mail."""

    def __init__(self, listeners, *, tls=None, starttls=None):
        from aiosmtpd.smtp import SMTP, AuthResult

        self.mails, self.faults, self.answers, self.logins, self.password = [], [], {}, 0, PASSWORD

        def log_in(server, session, envelope, mechanism, given):
            self.logins += 1
            return AuthResult(
                success=(given.login.decode(), given.password.decode()) == (BOB, self.password), handled=False
            )

        def session():
            options = {"tls_context": starttls, "auth_require_tls": bool(starttls), "data_size_limit": 25_000_000}
            return SMTP(self, hostname="smtp.crew.example", authenticator=log_in, loop=listeners.loop, **options)

        self.port = listeners.start(listeners.loop.create_server(session, "127.0.0.1", 0, ssl=tls))

    async def handle_MAIL(self, server, session, envelope, address, options):
        if not session.authenticated or address != BOB:
            self.faults.append(f"mail from {address}, logged in: {session.authenticated}")
            return "530 5.7.0 Authentication required"
        if refusal := self._refusal("MAIL", address):
            return refusal
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if refusal := self._refusal("RCPT", address):
            return refusal
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        mail = message_from_bytes(envelope.content, policy=policy.default)
        if faults := faults_of(envelope.content, envelope.rcpt_tos):
            self.faults += faults
            return "550 5.7.1 Not RFC 5322 compliant"
        if refusal := self._refusal("DATA", mail):
            return refusal
        self.mails.append(mail)
        return "250 OK"

    def _refusal(self, step, given):
        return self.answers[step](given) if step in self.answers else None


def faults_of(raw, recipients):
    mail = message_from_bytes(raw, policy=policy.default)
    names = [name.lower() for name in mail]
    known = {"in-reply-to", "references", "x-auto-response-suppress", "content-type"}
    needed = {"from", "to", "date", "subject", "message-id", "mime-version", "auto-submitted"}
    rules = {
        "a line is over 998 bytes": max(map(len, raw.splitlines())) <= 998,
        "8-bit data or a bare line end": raw.isascii() and not re.search(rb"\r(?!\n)|(?<!\r)\n|\0", raw),
        f"the headers are {names}": len(set(names)) == len(names) and needed <= set(names) <= needed | known,
        "the envelope and To differ": [one.addr_spec for one in mail["to"].addresses] == list(recipients),
        "a part is malformed": not any(part.defects for part in mail.walk()),
    }
    return [fault for fault, kept in rules.items() if not kept]
