"""HOST:PORT, as people type it."""

import ipaddress
import re
from typing import NamedTuple

MAX_PORT = 65_535
MAX_HOST = 253
_FORM = re.compile(r"(?:\[(?P<six>[^\]]+)\]|(?P<host>[^:\[\]]+))(?::(?P<port>[0-9]{1,9}))?")
_NAME = re.compile(r"[a-z0-9_][a-z0-9_.-]*")
_SHAPE = "it must be HOST or HOST:PORT, with an IPv6 address in brackets"


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def canonical(self) -> "Address":
        """The same for each of this machine's names for itself."""
        return Address("127.0.0.1", self.port) if self.host in ("localhost", "::1") else self

    @property
    def is_loopback(self) -> bool:
        """Whether it leads every machine to itself."""
        try:
            return (number := ipaddress.ip_address(self.host)).is_loopback or number.is_unspecified
        except ValueError:
            return self.host.rpartition(".")[2] == "localhost"


def parse(text: str, default_port: int) -> Address:
    """Raises ValueError, without the text, which may hold a password by mistake."""
    text = text.strip().lower()
    found = _FORM.fullmatch(f"[{text}]" if text.count(":") > 1 and "[" not in text else text)
    if found is None:
        raise ValueError(_SHAPE)
    port = int(found["port"] or default_port)
    if not 0 < port <= MAX_PORT:
        raise ValueError(f"its port must be from 1 to {MAX_PORT}")
    try:
        return Address(_host(found["six"], found["host"]), port)
    except ValueError:
        raise ValueError(_SHAPE) from None


def _host(six: str | None, name: str) -> str:
    if six is not None and re.fullmatch(r"[0-9a-f:.]+(?:%\w+)?", six, re.ASCII):
        return str(ipaddress.IPv6Address(six))
    name = (name or "").encode("idna").decode().removesuffix(".")
    if not _NAME.fullmatch(name) or len(name) > MAX_HOST:
        raise ValueError
    # Systems read a bare port, or a mistyped 192.168.1, as the number of some other machine.
    return str(ipaddress.IPv4Address(name)) if name.replace(".", "").isdigit() else name
