"""RCON's packets over a socket, one request at a time."""

import errno
import os
import selectors
import socket
import struct
from time import monotonic
from typing import NamedTuple

from bobcrew.runtime.addresses import Address
from bobcrew.runtime.errors import BadInput
from bobcrew.workshops.minecraft.placement.waiting import CHECK_SECONDS
from bobcrew.workshops.minecraft.placement.world import Check, Disconnected, Rejected

MAX_COMMAND = 1446
"""Bytes. The server reads 1,460 at once, and hangs up unless they are exactly one packet."""
FULL = 4096
"""The server cuts a reply into parts of this many characters, and does not mark the last."""
MAX_PACKET = 10 + 4 * FULL
MAX_REPLY = 4 << 20
CONNECT_SECONDS = 10.0
REPLY_SECONDS = 60.0
"""A command may have to wait for terrain to be generated. The game's own watchdog allows as long."""
LULL_SECONDS = 0.25
"""How long to wait for the part after a full one, before asking whether there is one."""

_COMMAND, _LOGIN, _LOGGED_IN, _REFUSED = 2, 3, 2, -1
_HEAD = struct.Struct("<iii")
_MARKER = b"forceload query 0 0"
"""Any harmless command with a short reply. Replies come in order, so its reply ends the one before."""
_WHICH_PORT = (
    "RCON has a port of its own, not the one that players join: set enable-rcon=true in server.properties, "
    "and use rcon.port from there (usually 25575)."
)


class _Packet(NamedTuple):
    id: int
    kind: int
    body: bytes


class Wire:
    def __init__(self, host: str, port: int, check: Check) -> None:
        self.address = str(Address(host, port))
        self._received = bytearray()
        self._id, self._logged_in = 0, False
        self._parts: list[bytes] | None = None
        """What has come of a reply that is not yet whole. It outlasts a cancel."""
        self._marked = False
        try:
            self._socket = _connect(host, port, check)
        except (OSError, UnicodeError, OverflowError) as error:
            raise Disconnected(
                f"Bob cannot reach RCON at {self.address} ({_reason(error)}). Check that the server is running, "
                "and that its server.properties has enable-rcon=true and this port as rcon.port."
            ) from None

    def log_in(self, password: str, check: Check) -> None:
        secret = password.encode(errors="replace")
        if b"\0" in secret or len(secret) > MAX_COMMAND:
            raise BadInput(f"An RCON password has at most {MAX_COMMAND} bytes, and no NUL. Check what was given.")
        self._send(_LOGIN, secret)
        deadline = monotonic() + CONNECT_SECONDS
        # Some servers and proxies send an empty reply ahead of their verdict.
        while (packet := self._packet(deadline, check)) and packet.kind != _LOGGED_IN:
            pass
        if packet is None:
            raise self._lost(f"no answer in {CONNECT_SECONDS:g} s")
        if packet.id != self._id:
            raise self._garbled()
        self._logged_in = True

    def ask(self, command: str, check: Check, seconds: float | None = None) -> str:
        body, seconds = command.encode(errors="replace"), seconds or REPLY_SECONDS
        if len(body) > MAX_COMMAND:
            raise BadInput(f"RCON takes commands of at most {MAX_COMMAND} bytes, and this one has {len(body)}.")
        if min(body, default=0) < 0x20 or b"\x7f" in body:
            raise BadInput("A command cannot be empty, or hold a line break or a control character.")
        check()
        if self._parts is not None:
            self._reply(self._parts, check, seconds)
        self._send(_COMMAND, body)
        self._parts, self._marked = [], False
        return self._reply(self._parts, check, seconds)

    def close(self) -> None:
        self._socket.close()

    def _reply(self, parts: list[bytes], check: Check, seconds: float) -> str:
        deadline = monotonic() + seconds
        while self._marked or not parts or len(parts[-1]) >= FULL:
            may_be_whole = bool(parts) and not self._marked
            packet = self._packet(min(deadline, monotonic() + LULL_SECONDS) if may_be_whole else deadline, check)
            if packet is None:
                if monotonic() >= deadline:
                    raise self._lost(f"no answer in {seconds:g} s")
                if not self._received:
                    self._send(_COMMAND, _MARKER)
                    self._marked = True
            elif packet.id == self._id - self._marked:
                parts.append(packet.body)
                if sum(map(len, parts)) > MAX_REPLY:
                    raise self._lost(f"a reply of more than {MAX_REPLY >> 20} MiB")
            elif packet.id == self._id:
                break
            elif not 0 < packet.id < self._id:
                raise self._garbled()
        self._parts = None
        return b"".join(parts).decode(errors="replace")

    def _send(self, kind: int, body: bytes) -> None:
        self._id += 1
        try:
            self._socket.sendall(_HEAD.pack(len(body) + 10, self._id, kind) + body + b"\0\0")
        except OSError as error:
            raise self._lost(_reason(error)) from None

    def _packet(self, deadline: float, check: Check) -> _Packet | None:
        while (packet := self._take()) is None and monotonic() < deadline:
            # Not ahead of the first read: a command that was sent is better known to have worked.
            if self._received or self._parts:
                check()
            try:
                data = self._socket.recv(1 << 16)
            except TimeoutError:
                check()
                continue
            except OSError as error:
                raise self._lost(_reason(error)) from None
            if not data:
                raise self._lost("it hung up")
            self._received += data
        return packet

    def _take(self) -> _Packet | None:
        if len(self._received) < 4:
            return None
        end = 4 + int.from_bytes(self._received[:4], "little")
        if not 10 <= end - 4 <= MAX_PACKET:
            raise self._garbled()
        if len(self._received) < end:
            return None
        _, number, kind = _HEAD.unpack_from(self._received)
        body = bytes(self._received[_HEAD.size : end - 2])
        del self._received[:end]
        if number == _REFUSED:
            self.close()
            raise Rejected(f"{self.address} refused the RCON password. Give the rcon.password of server.properties.")
        return _Packet(number, kind, body)

    def _lost(self, reason: str) -> Disconnected:
        self.close()
        if not self._logged_in:
            return Disconnected(f"{self.address} did not answer as RCON does ({reason}). {_WHICH_PORT}")
        return Disconnected(f"The RCON connection to {self.address} broke ({reason}). Check that the server is up.")

    def _garbled(self) -> Disconnected | Rejected:
        if self._logged_in:
            return self._lost("it sent something that is not RCON")
        self.close()
        return Rejected(f"What answers at {self.address} is not RCON. {_WHICH_PORT}")


def _reason(error: Exception) -> str:
    return (getattr(error, "strerror", None) or str(error)).lower()


def _connect(host: str, port: int, check: Check) -> socket.socket:
    failure = OSError("it has no address")
    for family, kind, protocol, _, address in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM):
        try:
            return _opened(socket.socket(family, kind, protocol), address, check)
        except OSError as error:
            failure = error
    raise failure


def _opened(line: socket.socket, address: tuple[object, ...], check: Check) -> socket.socket:
    try:
        line.setblocking(False)
        code, deadline = line.connect_ex(address), monotonic() + CONNECT_SECONDS
        if code in (errno.EINPROGRESS, errno.EWOULDBLOCK):
            with selectors.DefaultSelector() as selector:
                selector.register(line, selectors.EVENT_WRITE)
                while not selector.select(CHECK_SECONDS):
                    check()
                    if monotonic() >= deadline:
                        raise TimeoutError(f"no answer in {CONNECT_SECONDS:g} s")
            code = line.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR)
        if code:
            raise OSError(code, os.strerror(code))
        line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        line.settimeout(CHECK_SECONDS)
    except BaseException:
        line.close()
        raise
    return line
