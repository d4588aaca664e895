"""What has arrived on a connection and waits to be taken."""

import struct
from collections import deque

from .limits import Limits

LENGTH = struct.Struct("<I")
"""Comes before each message."""

_LOSS_SPAN = 200
"""About how many datagrams the loss is averaged over."""


class Violation(Exception):
    """The peer broke a rule or a limit. The text is the reason for closing."""


class Inbox:
    def __init__(self, limits: Limits, message_bytes: int) -> None:
        self.datagrams: deque[bytes] = deque(maxlen=limits.queued_datagrams)
        self.stream_bytes = 0
        self._limits = limits
        self._message_bytes = message_bytes
        self._messages: list[bytes] = []
        self._queued_bytes = 0
        self._partial = bytearray()
        self._newest = 0
        self._expected = self._arrived = 0.0

    @property
    def loss(self) -> float:
        return max(0.0, 1 - self._arrived / self._expected) if self._expected else 0.0

    def count_datagram(self, number: int) -> None:
        """Note a datagram's 16-bit number. One that comes late makes up for its gap."""
        self._arrived += 1
        ahead = (number - self._newest) & 0xFFFF
        if ahead < 0x8000:
            self._newest = number
            self._expected += ahead
        if self._expected > _LOSS_SPAN:
            self._arrived *= _LOSS_SPAN / self._expected
            self._expected = _LOSS_SPAN

    def add_stream_data(self, data: bytes) -> int:
        """Cut the stream into messages, and return how many this completed."""
        self.stream_bytes += len(data)
        partial, limits = self._partial, self._limits
        partial += data
        before = len(self._messages)
        while len(partial) >= LENGTH.size:
            (size,) = LENGTH.unpack_from(partial)
            if size > self._message_bytes:
                raise Violation(
                    f"a message of {size} bytes is over the {self._message_bytes} allowed"
                )
            end = LENGTH.size + size
            if len(partial) < end:
                break
            self._queued_bytes += size
            if (
                len(self._messages) >= limits.queued_messages
                or self._queued_bytes > limits.queued_bytes
            ):
                raise Violation("messages came faster than they were read")
            self._messages.append(bytes(partial[LENGTH.size : end]))
            del partial[:end]
        return len(self._messages) - before

    def take_messages(self) -> list[bytes]:
        taken, self._messages, self._queued_bytes = self._messages, [], 0
        return taken
