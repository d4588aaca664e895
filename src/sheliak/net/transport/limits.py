"""What one end of a connection may cost the other. qh3 bounds none of this itself."""

from dataclasses import dataclass, fields

MAX_DATAGRAM = 1000
"""The most bytes in a datagram, so that it fits the smallest packet that QUIC allows."""


@dataclass(frozen=True, slots=True)
class Limits:
    """The first four are a server's; the rest hold for each connection, at both ends."""

    connections: int = 64
    per_address: int = 16
    """Connections from one IPv4 address or one IPv6 /64."""
    half_open: int = 32
    half_open_per_address: int = 8
    handshake_seconds: float = 10.0
    idle_seconds: float = 15.0
    """How long a peer may stay silent, or leave what was sent to it unconfirmed."""
    message_bytes: int = 1 << 20
    client_message_bytes: int = 1 << 16
    receive_rate: int = 600
    """Packets, datagrams and messages a second from a client. A server may send 20 times that."""
    queued_datagrams: int = 256
    queued_messages: int = 4096
    queued_bytes: int = 4 << 20
    """Of messages: those not yet taken, and likewise those sent but not yet confirmed."""
    bytes_in_flight: int = 1 << 17
    """With this much unacknowledged, datagrams are dropped instead of sent."""
    packets_per_poll: int = 1024

    def __post_init__(self) -> None:
        for field in fields(self):
            if not getattr(self, field.name) > 0:
                raise ValueError(f"the limit {field.name} must be above 0")
