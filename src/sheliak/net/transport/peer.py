"""One connection, as its user sees it at either end."""

from .channel import Channel, Closed
from .limits import MAX_DATAGRAM
from .sockets import Address


class Peer:
    """The other end. What is sent leaves at the endpoint's next `flush` or `poll`.

    Once closed, sending does nothing, and what had arrived can still be taken.
    """

    def __init__(self, channel: Channel) -> None:
        self._channel = channel

    @property
    def address(self) -> Address:
        """The host and port with which the connection began."""
        return self._channel.address

    @property
    def connected(self) -> bool:
        return self._channel.accepted and self._channel.closed is None

    @property
    def closed(self) -> Closed | None:
        return self._channel.closed

    @property
    def rtt(self) -> float:
        """The smoothed round trip in seconds, waits for a poll included."""
        return self._channel.round_trip

    @property
    def loss(self) -> float:
        """The share of the peer's recent datagrams that did not arrive."""
        return self._channel.inbox.loss

    @property
    def silence(self) -> float:
        """Seconds from its last datagram to the last poll. A peer that polls sends heartbeats."""
        return self._channel.silence

    @property
    def bytes_sent(self) -> int:
        """UDP payload, so with QUIC's overhead and without that of UDP and IP."""
        return self._channel.bytes_sent

    @property
    def bytes_received(self) -> int:
        return self._channel.bytes_received

    @property
    def backlog(self) -> int:
        """Bytes of messages that the peer has not yet confirmed."""
        return self._channel.outbox.backlog

    def send_datagram(self, data: bytes) -> bool:
        """Send bytes that arrive at most once, in any order. False if they were dropped here."""
        if not 0 < len(data) <= MAX_DATAGRAM:
            raise ValueError(f"a datagram holds 1 to {MAX_DATAGRAM} bytes, not {len(data)}")
        return self.connected and self._channel.outbox.add_datagram(data)

    def send_message(self, data: bytes) -> None:
        """Send bytes that arrive once and in order. A peer too far behind is closed instead."""
        channel = self._channel
        if len(data) > channel.outbox.message_bytes:
            raise ValueError(
                f"a message holds at most {channel.outbox.message_bytes} bytes, not {len(data)}"
            )
        if channel.closed is None and not channel.outbox.add_message(data):
            channel.close("the connection is too slow to keep up")

    def take_datagrams(self) -> list[bytes]:
        waiting = self._channel.inbox.datagrams
        taken = list(waiting)
        waiting.clear()
        return taken

    def take_messages(self) -> list[bytes]:
        return self._channel.inbox.take_messages()

    def close(self, reason: str = "") -> None:
        """End at once, telling the peer why. Messages still in the `backlog` may never arrive."""
        self._channel.close(reason)
