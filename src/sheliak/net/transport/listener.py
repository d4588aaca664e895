"""The server's end: one socket, many connections."""

import time
from dataclasses import dataclass, field

from qh3.quic.packet import QuicHeader

from .addresses import ServerAddress, origin_of
from .channel import Channel, Clock
from .identity import Identity
from .limits import Limits
from .peer import Peer
from .quic import ID_BYTES, Quic, opening_header, server_configuration
from .retry import RetryTokens
from .sockets import Address, Socket, UdpSocket, resolve

_LONG_HEADER = 0x80
_HANDSHAKE_COST = 64
"""Starting a handshake takes about as long as reading this many packets."""
_LINGER_SECONDS = 2.0
"""How long a closed connection repeats its reason to a peer that keeps talking."""


@dataclass(slots=True)
class _Entry:
    channel: Channel
    origin: bytes
    routed: set[bytes] = field(default_factory=set)
    peer: Peer | None = None


class Listener:
    """Accepts connections. Only `wait` blocks, and nothing happens between calls."""

    def __init__(
        self,
        identity: Identity,
        host: str = "127.0.0.1",
        port: int = 0,
        *,
        limits: Limits | None = None,
        clock: Clock = time.monotonic,
        socket: Socket | None = None,
    ) -> None:
        self.limits = limits or Limits()
        self._clock = clock
        self._configuration = server_configuration(identity)
        self._tokens = RetryTokens(self.limits.handshake_seconds, clock())
        self._socket = socket or UdpSocket(resolve(host, port), listen=True)
        self._entries: list[_Entry] = []
        self._routes: dict[bytes, _Entry] = {}
        self._open = True
        self.address = ServerAddress(*self._socket.address, identity.fingerprint)

    @property
    def peers(self) -> list[Peer]:
        """Those that are connected, oldest first."""
        return [entry.peer for entry in self._entries if entry.peer and entry.peer.connected]

    def poll(self, *, flush: bool = True) -> list[Peer]:
        """Read, run the timers and send. Return the peers that have just connected.

        A caller that is about to `flush` can wait until then, so that acknowledgements ride with
        its data and take no packets of their own.
        """
        if not self._open:
            return []
        now = self._clock()
        work = self.limits.packets_per_poll
        while work > 0 and (received := self._socket.receive()) is not None:
            work -= self._route(*received, now)
        arrivals = []
        for entry in tuple(self._entries):
            channel = entry.channel
            if channel.handshaken and not channel.accepted and self._admit(entry, now):
                entry.peer = Peer(channel)
                arrivals.append(entry.peer)
            channel.update(now)
            if channel.ids != entry.routed:
                self._set_routes(entry, channel.ids)
            if flush:
                channel.flush(now)
            if channel.closed is not None and now - channel.closed_at > _LINGER_SECONDS:
                self._set_routes(entry, set())
                self._entries.remove(entry)
        return arrivals

    def flush(self) -> None:
        """Send what the peers were given since the last poll."""
        now = self._clock()
        for entry in self._entries:
            entry.channel.flush(now)

    def wait(self, seconds: float) -> None:
        """Sleep until a packet comes or the time has passed."""
        self._socket.wait(seconds)

    def close(self, reason: str = "the server stopped") -> None:
        for entry in self._entries:
            entry.channel.close(reason)
        self._entries.clear()
        self._routes.clear()
        self._socket.close()
        self._open = False

    def __enter__(self) -> "Listener":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _route(self, packet: bytes, sender: Address, now: float) -> int:
        """Give a packet to its connection, and return the work done.

        Routing by connection ID survives a change of address, and keeps a forged sender from
        using up somebody else's rate.
        """
        if len(packet) <= ID_BYTES:
            return 1
        is_long = packet[0] & _LONG_HEADER
        key = packet[6 : 6 + packet[5]] if is_long else packet[1 : 1 + ID_BYTES]
        if (entry := self._routes.get(key)) is not None:
            entry.channel.receive(packet, sender, now)
        elif is_long and (header := opening_header(packet)) is not None:
            if not header.token:
                self._socket.send(self._tokens.challenge(header, sender, now), sender)
            elif (entry := self._begin(header, sender, now)) is not None:
                entry.channel.receive(packet, sender, now)
                return _HANDSHAKE_COST
        return 1

    def _begin(self, header: QuicHeader, sender: Address, now: float) -> _Entry | None:
        first_id = self._tokens.redeem(header, sender, now)
        if first_id is None or not self._has_room(origin := origin_of(sender[0])):
            return None  # An honest client asks again.
        quic = Quic(
            configuration=self._configuration,
            original_destination_connection_id=first_id,
            retry_source_connection_id=header.destination_cid,
        )
        entry = _Entry(Channel(quic, sender, self._socket, self.limits, self._clock), origin)
        entry.channel.ids.add(header.destination_cid)
        self._set_routes(entry, entry.channel.ids)
        self._entries.append(entry)
        return entry

    def _has_room(self, origin: bytes) -> bool:
        """Closed connections count while they linger, which bounds how fast they can be made."""
        limits = self.limits
        theirs = [entry for entry in self._entries if entry.origin == origin]
        return (
            len(theirs) < limits.per_address + limits.half_open_per_address
            and _half_open(theirs) < limits.half_open_per_address
            and len(self._entries) < 2 * limits.connections + limits.half_open
            and _half_open(self._entries) < limits.half_open
        )

    def _admit(self, entry: _Entry, now: float) -> bool:
        """Refusing after the handshake lets the client know that the reason is the server's."""
        origins = [other.origin for other in self._entries if other.peer and other.peer.connected]
        if len(origins) >= self.limits.connections:
            entry.channel.close("the server is full")
        elif origins.count(entry.origin) >= self.limits.per_address:
            entry.channel.close("the server has too many connections from your address")
        if entry.channel.closed is None:
            entry.channel.accept(now)
        return entry.channel.accepted

    def _set_routes(self, entry: _Entry, ids: set[bytes]) -> None:
        for gone in entry.routed - ids:
            self._routes.pop(gone, None)
        self._routes.update(dict.fromkeys(ids, entry))
        entry.routed = set(ids)


def _half_open(entries: list[_Entry]) -> int:
    return sum(entry.peer is None and entry.channel.closed is None for entry in entries)
