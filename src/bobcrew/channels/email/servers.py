"""Where the two mail servers are, how to reach them safely, and the words for when that fails."""

import ipaddress
import socket
import ssl
from dataclasses import dataclass, field
from functools import cached_property

from bobcrew.runtime import secrets
from bobcrew.runtime.channel_settings.email import Email, Security
from bobcrew.runtime.errors import BadInput, BobError

ANSWER_SECONDS = 20.0
_NEEDED = ("address", "password", "imap_host", "smtp_host", "authserv_id")
_TLS_PORTS = (993, 465)


@dataclass(frozen=True, kw_only=True)
class Server:
    protocol: str
    host: str
    port: int
    security: Security
    user: str
    password: str = field(repr=False)

    def __str__(self) -> str:
        return f"The {self.protocol.upper()} server {self.host}:{self.port}"

    @cached_property
    def tls(self) -> ssl.SSLContext | None:
        return None if self.security == "plain" else ssl.create_default_context()

    def setting(self, name: str) -> str:
        return f"BOB_EMAIL__{self.protocol.upper()}_{name}"

    def refused_login(self, answer: object) -> BobError:
        return BadInput(
            f"{self} refused the login of {self.user}: {self.quoted(answer)}. Check BOB_EMAIL__PASSWORD, for which "
            "most providers want an app password, and BOB_EMAIL__USER."
        )

    def fault(self, error: BaseException) -> BobError:
        cause: BaseException | None = error
        while cause and not isinstance(cause, ssl.SSLError | socket.gaierror | TimeoutError):
            cause = cause.__cause__
        where = f"{self.setting('HOST')}, {self.setting('PORT')} and {self.setting('SECURITY')}"
        if isinstance(cause, ssl.SSLCertVerificationError):
            return BobError(
                f"{self} has a certificate that cannot be trusted ({cause.verify_message}), so Bob did not log in. "
                f"Check {self.setting('HOST')}. For an authority of your own, set SSL_CERT_FILE."
            )
        if isinstance(cause, ssl.SSLError):
            return BobError(f"{self} does not speak TLS as expected ({cause.reason}). Check {where}.")
        if isinstance(cause, socket.gaierror):
            return BobError(f"{self} cannot be found. Check the connection and {self.setting('HOST')}.")
        why = "it did not answer in time" if cause else self.quoted(getattr(error, "strerror", None) or error)
        return BobError(f"{self} cannot be used: {why}. If that lasts, check the connection, {where}.")

    def quoted(self, answer: object) -> str:
        words = secrets.redact(str(answer), self.password)
        return " ".join("".join(letter if letter.isprintable() else " " for letter in words).split())[:200].rstrip(".")


def of(settings: Email) -> tuple[Server, Server]:
    """The IMAP server and the SMTP server."""
    if missing := [f"BOB_EMAIL__{name.upper()}" for name in _NEEDED if not getattr(settings, name)]:
        raise BadInput(f"Email needs {', '.join(missing)}. `bob channel add email` asks for all that it needs.")
    return (
        _server(settings, "imap", str(settings.imap_host), settings.imap_port, settings.imap_security),
        _server(settings, "smtp", str(settings.smtp_host), settings.smtp_port, settings.smtp_security),
    )


def _server(settings: Email, protocol: str, host: str, port: int, security: Security | None) -> Server:
    server = Server(
        protocol=protocol,
        host=host,
        port=port,
        security=security or ("tls" if port in _TLS_PORTS else "starttls"),
        user=settings.user or str(settings.address),
        password=settings.password.get_secret_value() if settings.password else "",
    )
    if server.security == "plain" and not _is_loopback(host):
        raise BadInput(
            f"{server.setting('SECURITY')} is plain, which would send the password to {host} unencrypted. That is only "
            "for a server on this machine. Use tls or starttls."
        )
    return server


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
