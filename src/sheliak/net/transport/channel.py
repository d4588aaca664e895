"""Drives one QUIC connection for an endpoint, and holds the peer to the limits."""

from collections.abc import Callable
from dataclasses import dataclass

from qh3.quic import events

from .inbox import Inbox, Violation
from .limits import MAX_DATAGRAM, Limits
from .outbox import HEADER, Outbox
from .quic import Quic, is_fault
from .sockets import Address, Socket

Clock = Callable[[], float]

_SERVER_RATE_FACTOR = 20
_BURST_SECONDS = 2.0
_HANDSHAKE_BYTES = 1 << 16
_TLS_MESSAGE_BYTES = 1 << 14
_MAX_IDS = 16
_REASON_BYTES = 900
_GOODBYE = 0x5E
"""The error code of a close whose reason is meant for people."""
_FAREWELL_COPIES = 3
_FAREWELL_INTERVAL = 0.1


@dataclass(frozen=True, slots=True)
class Closed:
    """Why a connection ended, in words that are safe to print, and whether they are the peer's."""

    reason: str
    by_peer: bool = False


class Channel:
    """Nothing that a peer sends makes a method raise: the channel closes instead."""

    def __init__(
        self, quic: Quic, address: Address, socket: Socket, limits: Limits, clock: Clock
    ) -> None:
        is_client = quic.configuration.is_client
        sizes = limits.message_bytes, limits.client_message_bytes
        incoming, outgoing = sizes if is_client else reversed(sizes)
        self.quic = quic
        self.address = address
        self.inbox = Inbox(limits, incoming)
        self.outbox = Outbox(quic, limits, outgoing)
        self.ids = {quic.host_cid}
        """The connection IDs that the peer may put on its packets."""
        self.handshaken = False
        self.accepted = False
        """Whether the endpoint has let the peer in. None of the user's data leaves before."""
        self.closed: Closed | None = None
        self.closed_at = 0.0
        self.round_trip = 0.0
        self.bytes_sent = self.bytes_received = 0
        self._socket = socket
        self._limits = limits
        self._clock = clock
        self._other = "server" if is_client else "client"
        self._peer_stream = 3 if is_client else 2  # The first one-way stream of each side.
        self._rate = limits.receive_rate * (_SERVER_RATE_FACTOR if is_client else 1)
        self._allowance = self._rate * _BURST_SECONDS
        self._heard_at = self._checked_at = clock()
        self._farewell: list[tuple[bytes, Address]] = []
        self._farewell_at = 0.0

    @property
    def silence(self) -> float:
        return self._checked_at - self._heard_at

    def begin(self, now: float) -> None:
        """Start a client's handshake, and the time that it may take."""
        self._heard_at = now
        self.quic.connect(self.address, now)

    def accept(self, now: float) -> None:
        self.accepted = True
        self._heard_at = now
        self.outbox.start(now)

    def receive(self, packet: bytes, sender: Address, now: float) -> None:
        if self.closed is not None:
            if now >= self._farewell_at:
                self._farewell_at = now + _FAREWELL_INTERVAL
                self._send(self._farewell)
            return
        self.bytes_received += len(packet)
        if self._allowance < 1:
            return
        self._allowance -= 1
        try:
            self.quic.receive_datagram(packet, sender, now)
            self._read_events(now)
        except BaseException as error:
            self._fail(error)

    def update(self, now: float) -> None:
        """Run the timers. Called after reading, so that a pause of ours is not their silence."""
        if self.closed is not None:
            return
        earned = (now - self._checked_at) * self._rate
        self._allowance = min(self._allowance + earned, self._rate * _BURST_SECONDS)
        self._checked_at = now
        try:
            due = self.quic.get_timer()
            if due is not None and due <= now:
                self.quic.handle_timer(now)
                self._read_events(now)
            self.round_trip = self.quic.round_trip or self.round_trip
            self._check_limits(now)
        except BaseException as error:
            self._fail(error)

    def flush(self, now: float) -> None:
        if self.closed is not None:
            return
        try:
            if self.accepted:
                if self.outbox.write_messages(now):
                    # Before this tick's datagrams use up the congestion window.
                    self._send(self.quic.datagrams_to_send(now))
                self.outbox.write_datagrams(self.inbox.stream_bytes, now)
            self._send(self.quic.datagrams_to_send(now))
        except BaseException as error:
            self._fail(error)

    def close(self, reason: str, *, told: str | None = None) -> None:
        """End with a reason, which the peer hears too unless it is `told` another."""
        if self.closed is None:
            self._end(Closed(reason), _printable(reason if told is None else told))

    def _end(self, closed: Closed, told: str) -> None:
        self.closed = closed
        self.closed_at = now = self._clock()
        self.outbox.discard()
        try:
            self.quic.close(_GOODBYE, reason_phrase=told)
            self._farewell = self.quic.datagrams_to_send(now)[-2:]
        except BaseException as error:
            if not is_fault(error):
                raise
        self.quic.release()
        # Nothing acknowledges a close, and this process may be gone before it is asked again.
        self._send(self._farewell * _FAREWELL_COPIES)
        self._farewell_at = now + _FAREWELL_INTERVAL

    def _fail(self, error: BaseException) -> None:
        if not is_fault(error):
            raise error
        detail = str(error) if isinstance(error, Violation) else f"the connection failed: {error!r}"
        self.close(_printable(detail))

    def _send(self, packets: list[tuple[bytes, Address]]) -> None:
        for packet, to in packets:
            self.bytes_sent += len(packet)
            self._socket.send(packet, to[:2])  # qh3 pads IPv6 addresses to four parts.

    def _check_limits(self, now: float) -> None:
        limits, silence = self._limits, now - self._heard_at
        if self.quic.unparsed_tls_bytes > _TLS_MESSAGE_BYTES:
            raise Violation("a TLS message is too long")
        if self.accepted:
            if silence > limits.idle_seconds:
                raise Violation(
                    f"nothing came from the {self._other} for {limits.idle_seconds:g} s"
                )
            self.outbox.check_progress(now)
        elif silence > limits.handshake_seconds:
            host, port = self.address
            raise Violation(
                f"no answer from {host} port {port} in {limits.handshake_seconds:g} s: check the "
                f"address, that the {self._other} is running, and that UDP gets through"
            )
        elif self.bytes_received > _HANDSHAKE_BYTES:
            raise Violation("the handshake is too long")

    def _read_events(self, now: float) -> None:
        while (event := self.quic.next_event()) is not None:
            if isinstance(event, events.DatagramFrameReceived):
                self._read_datagram(event.data, now)
            elif isinstance(event, events.StreamDataReceived):
                if event.stream_id != self._peer_stream or event.end_stream:
                    raise Violation("only one stream is allowed, and it must stay open")
                self._allowance -= self.inbox.add_stream_data(event.data)
            elif isinstance(event, events.StreamReset | events.StopSendingReceived):
                raise Violation("only one stream is allowed, and it must stay open")
            elif isinstance(event, events.HandshakeCompleted):
                self.handshaken = True
            elif isinstance(event, events.ConnectionIdIssued):
                self.ids.add(event.connection_id)
                if len(self.ids) > _MAX_IDS:
                    raise Violation("too many connection IDs")
            elif isinstance(event, events.ConnectionIdRetired):
                self.ids.discard(event.connection_id)
        if (ending := self.quic.ending) is not None:
            reason = _printable(ending.reason_phrase)
            if ending.error_code == _GOODBYE:
                self._end(Closed(reason or f"the {self._other} left", by_peer=True), "")
            else:
                detail = reason or f"QUIC error {ending.error_code:#x}"
                self._end(Closed(f"the connection failed: {detail}"), "")

    def _read_datagram(self, data: bytes, now: float) -> None:
        if not 0 <= len(data) - HEADER.size <= MAX_DATAGRAM:
            raise Violation("a datagram is malformed")
        number, receipt = HEADER.unpack_from(data)
        self._allowance -= 1  # One packet can hold a hundred.
        self._heard_at = now
        self.inbox.count_datagram(number)
        self.outbox.confirm(receipt, now)
        if len(data) > HEADER.size:
            self.inbox.datagrams.append(data[HEADER.size :])


def _printable(reason: str) -> str:
    """The reason without control characters, cut to fit one packet."""
    kept = "".join(c if c.isprintable() or c == "\n" else " " for c in reason[:_REASON_BYTES])
    return kept.encode()[:_REASON_BYTES].decode(errors="ignore")
