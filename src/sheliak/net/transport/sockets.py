"""The little that the endpoints need of a UDP socket, so that a test can stand in for one."""

import select
import socket
from contextlib import suppress
from typing import Protocol

from .addresses import TransportError

Address = tuple[str, int]

_LARGEST_PACKET = 1500
_SERVER_BUFFER = 1 << 21


class Socket(Protocol):
    @property
    def address(self) -> Address:
        """Where it is bound."""

    def receive(self) -> tuple[bytes, Address] | None:
        """The next packet and its sender, or None at once if there is none."""

    def send(self, packet: bytes, to: Address) -> None:
        """Send it, or lose it."""

    def wait(self, seconds: float) -> None:
        """Return when a packet has come, or the time has passed."""

    def close(self) -> None: ...


def resolve(host: str, port: int) -> Address:
    """Look a host up, which can block. IPv4 wins, so `localhost` means the same at both ends."""
    if not 0 <= port < 65536:
        raise TransportError(f"the port must be from 0 to 65535, not {port}")
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_DGRAM)
    except (OSError, ValueError) as error:
        raise TransportError(f"cannot find the host {host[:100]!r}: {error}") from error
    best = min(found, key=lambda entry: entry[0] != socket.AF_INET)
    return str(best[4][0]), port


class UdpSocket:
    """Listens at an address, or else talks to that address and hears no other."""

    def __init__(self, address: Address, *, listen: bool) -> None:
        host, port = address
        self._listens = listen
        try:
            self._socket = _open(address, listen)
        except OSError as error:
            verb = "listen on" if listen else "reach"
            raise TransportError(f"cannot {verb} {host} port {port}: {error.strerror}") from error
        self.address: Address = self._socket.getsockname()[:2]

    def receive(self) -> tuple[bytes, Address] | None:
        try:
            packet, sender = self._socket.recvfrom(_LARGEST_PACKET)
        except BlockingIOError:
            return None
        except OSError:
            # News of an earlier packet that bounced. Anyone can forge it, and more may be waiting.
            return b"", self.address
        return packet, sender[:2]

    def send(self, packet: bytes, to: Address) -> None:
        try:
            if self._listens:
                self._socket.sendto(packet, to)
            else:
                self._socket.send(packet)
        except OSError:
            return  # A full buffer or a missing route is loss like any other.

    def wait(self, seconds: float) -> None:
        if self._socket.fileno() >= 0:
            select.select([self._socket], [], [], max(seconds, 0.0))

    def close(self) -> None:
        self._socket.close()


def _open(address: Address, listen: bool) -> socket.socket:
    family = socket.AF_INET6 if ":" in address[0] else socket.AF_INET
    opened = socket.socket(family, socket.SOCK_DGRAM)
    try:
        opened.setblocking(False)
        if listen:
            with suppress(OSError):
                opened.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _SERVER_BUFFER)
            opened.bind(address)
        else:
            opened.connect(address)
    except OSError:
        opened.close()
        raise
    return opened
