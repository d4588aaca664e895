"""The client's end: one connection, to a server whose certificate it has checked."""

import logging
import time
from dataclasses import replace

from .addresses import ServerAddress, TransportError
from .channel import Channel, Clock, Closed
from .known_servers import KnownServers
from .limits import Limits
from .peer import Peer
from .quic import Quic, client_configuration
from .sockets import Socket, UdpSocket, resolve

log = logging.getLogger("sheliak.net")


class Dialer:
    """Connects to a server, starting at the first poll.

    The server must show the address's fingerprint, or else the one known for it; an unknown
    server's is pinned. Until then messages wait and datagrams are dropped. Only `wait` blocks,
    and the look-up of a host's name when this is made.
    """

    def __init__(
        self,
        address: ServerAddress,
        *,
        known: KnownServers | None = None,
        limits: Limits | None = None,
        clock: Clock = time.monotonic,
        socket: Socket | None = None,
    ) -> None:
        self.address = address
        """Once connected, it holds the server's fingerprint."""
        self.limits = limits or Limits()
        self.first_seen = False
        """Whether the certificate was taken on trust, with nothing to compare it to."""
        self._known = known or KnownServers()
        self._expected = address.fingerprint or self._known.fingerprint_of(address)
        self._clock = clock
        server = resolve(address.host, address.port)
        self._socket = socket or UdpSocket(server, listen=False)
        quic = Quic(configuration=client_configuration(self._expected))
        self._channel = Channel(quic, server, self._socket, self.limits, clock)
        self._begun = False
        self._open = True
        self.peer = Peer(self._channel)

    def poll(self) -> None:
        """Read, run the timers and send."""
        if not self._open:
            return
        channel, now = self._channel, self._clock()
        if not self._begun and channel.closed is None:
            self._begun = True
            channel.begin(now)
        for _ in range(self.limits.packets_per_poll):
            if (received := self._socket.receive()) is None:
                break
            if packet := received[0]:
                was_checking = not channel.accepted and channel.closed is None
                channel.receive(packet, channel.address, now)
                if was_checking:
                    self._check_certificate(now)
        channel.update(now)
        channel.flush(now)

    def flush(self) -> None:
        """Send what the peer was given since the last poll."""
        self._channel.flush(self._clock())

    def wait(self, seconds: float) -> None:
        """Sleep until a packet comes or the time has passed."""
        self._socket.wait(seconds)

    def close(self, reason: str = "") -> None:
        self._channel.close(reason)
        self._socket.close()
        self._open = False

    def __enter__(self) -> "Dialer":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _check_certificate(self, now: float) -> None:
        channel = self._channel
        if not channel.handshaken and channel.closed is None:
            return
        shown = channel.quic.peer_fingerprint
        if shown is None:
            channel.close("the server showed no certificate")
        elif self._expected not in (None, shown):
            # qh3 has refused it already, in words of its own.
            channel.close("the certificate was refused")
            channel.closed = Closed(self._explain_change(shown))
        elif channel.closed is None:
            try:
                self._pin(shown)
            except TransportError as error:
                channel.close(str(error), told="the certificate could not be pinned")
            else:
                channel.accept(now)

    def _pin(self, shown: str) -> None:
        pinned = replace(self.address, fingerprint=shown)
        if self._expected is None:
            # Another client may have pinned this server during our handshake.
            self._expected = self._known.fingerprint_of(pinned)
            if self._expected not in (None, shown):
                raise TransportError(self._explain_change(shown))
        try:
            self._known.remember(pinned)
        except TransportError as error:
            if self._expected is None:
                raise TransportError(f"{error}; give the whole join line instead") from error
            log.warning("%s", error)
        self.first_seen = self._expected is None
        self.address = pinned

    def _explain_change(self, shown: str) -> str:
        source = "the join line has" if self.address.fingerprint else f"{self._known.path} has"
        return (
            f"the certificate of {self.address.place} has changed, so nothing was sent to it: "
            f"its fingerprint is {shown}, but {source} {self._expected}. Somebody may be posing "
            "as the server. Ask its host for the current join line, and connect with all of it "
            "(HOST:PORT#FINGERPRINT)"
        )
