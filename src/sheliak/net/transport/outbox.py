"""What waits to leave on a connection, and when to hold back."""

import struct

from .inbox import LENGTH, Violation
from .limits import Limits
from .quic import PACKET_BYTES, Quic

HEADER = struct.Struct("<HI")
"""Starts each datagram: its number, and a receipt that counts the stream bytes received.

qh3 does not say what a peer has got, and without that a slow reader cannot be told from a quick
one. A header alone is a heartbeat.
"""

_HEARTBEAT_SECONDS = 0.5
_STREAM_BUFFER = 1 << 16
_PACKET_OVERHEAD = 40


class Outbox:
    def __init__(self, quic: Quic, limits: Limits, message_bytes: int) -> None:
        self.message_bytes = message_bytes
        self._quic = quic
        self._limits = limits
        self._stream = quic.get_next_available_stream_id(is_unidirectional=True)
        self._datagrams: list[bytes] = []
        self._datagram_bytes = 0
        self._unsent = bytearray()
        self._written = self._confirmed = 0
        self._number = self._receipt = 0
        self._heartbeat_at = self._progress_at = self._clear_at = 0.0
        self._starved = False

    @property
    def backlog(self) -> int:
        return len(self._unsent) + self._written - self._confirmed

    def add_datagram(self, data: bytes) -> bool:
        """qh3 would send any amount into a dead path, and starve the messages while it did."""
        total = self._datagram_bytes + len(data) + _PACKET_OVERHEAD
        if self._quic.in_flight + total > self._limits.bytes_in_flight:
            return False
        if self._starved and self._quic.room - total < PACKET_BYTES:
            return False
        self._datagrams.append(data)
        self._datagram_bytes = total
        return True

    def add_message(self, data: bytes) -> bool:
        if self.backlog + len(data) > self._limits.queued_bytes:
            return False
        self._unsent += LENGTH.pack(len(data))
        self._unsent += data
        return True

    def confirm(self, receipt: int, now: float) -> None:
        gained = (receipt - self._confirmed) & 0xFFFFFFFF
        if 0 < gained < 0x80000000:
            if self._confirmed + gained > self._written:
                raise Violation("a receipt came for messages that were never sent")
            self._confirmed += gained
            self._progress_at = now
            self._starved = False

    def start(self, now: float) -> None:
        self._progress_at = self._clear_at = now

    def check_progress(self, now: float) -> None:
        quic = self._quic
        if self._confirmed == self._written:
            self._progress_at = now
        if quic.in_flight + PACKET_BYTES < self._limits.bytes_in_flight:
            self._clear_at = now
        if now - min(self._progress_at, self._clear_at) > self._limits.idle_seconds:
            raise Violation("the connection is too slow to keep up")
        self._starved = now - self._progress_at > 3 * quic.round_trip + 0.1

    def write_messages(self, now: float) -> bool:
        """Hand qh3 a little at a time, so that false receipts cannot grow its buffer."""
        if not self._unsent:
            return False
        size = min(len(self._unsent), _STREAM_BUFFER - self._quic.get_send_buffer_size())
        if size > 0:
            if self._confirmed == self._written:
                self._progress_at = now
            self._quic.send_stream_data(self._stream, bytes(self._unsent[:size]))
            del self._unsent[:size]
            self._written += size
        return size > 0

    def write_datagrams(self, received: int, now: float) -> None:
        if not self._datagrams:
            if now < self._heartbeat_at and received == self._receipt:
                return
            self._datagrams.append(b"")
        for data in self._datagrams:
            self._number = (self._number + 1) & 0xFFFF
            self._quic.send_datagram_frame(HEADER.pack(self._number, received & 0xFFFFFFFF) + data)
        self._datagrams.clear()
        self._datagram_bytes = 0
        self._receipt = received
        self._heartbeat_at = now + _HEARTBEAT_SECONDS

    def discard(self) -> None:
        self._datagrams.clear()
        self._unsent.clear()
