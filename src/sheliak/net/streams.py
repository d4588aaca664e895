"""One viewer's frames over datagrams that may be lost, repeated or reordered.

Each frame is a delta against the last one acknowledged, and carries all the news since that one.
So a lost frame is not sent again: the next makes up for it, or in a crowd one of the next four.
Only a frame too big to be likely to arrive whole is *held*: its missing pieces are sent until it is
acknowledged.
"""

import struct
from collections import deque

from sheliak.gameplay.players import Player
from sheliak.match.deltas import Broadcast, WireError
from sheliak.match.deltas.bounds import MAX_VALUES, check_size
from sheliak.match.deltas.feed import NO_VIEW, Feed, View
from sheliak.match.deltas.reading import Known, MissedNews, open_delta, read_delta
from sheliak.match.frames import Frame

from .pieces import (
    MAX_DATAGRAM_BYTES,
    MAX_PIECES,
    MAX_SENT_BYTES,
    Assembler,
    is_piece,
    split,
    with_spares,
)

MAX_DATAGRAMS = 16
"""In one tick."""
WINDOW = 64
"""Frames that may await an acknowledgement. The last of them is held."""
_LAGGING = 20
"""A viewer this many captures behind gets every second frame; twice as many, every third."""
_LONGEST_STRIDE = 3
_MOST_LOOSE_PIECES = 12
_RESEND_TICKS = 6
_LOSS_FRAMES = 100
_NUMBER = struct.Struct("<I")


class _Held:
    def __init__(self, number: int, datagrams: list[bytes]) -> None:
        self.number = number
        self.datagrams = datagrams
        self.arrived = 0
        """A bit for each piece."""
        self._queue = deque(range(len(datagrams)))
        self._idle = 0

    def due(self) -> list[bytes]:
        if not self._queue:
            self._idle += 1
            if self._idle >= _RESEND_TICKS:
                self._queue, self._idle = deque(range(len(self.datagrams))), 0
        due: list[bytes] = []
        while self._queue and len(due) < MAX_DATAGRAMS:
            if not self.arrived >> (index := self._queue.popleft()) & 1:
                due.append(self.datagrams[index])
        return due


class FrameSender:
    """It starts with the broadcast's next capture. With no player, the viewer only looks on."""

    def __init__(self, broadcast: Broadcast, player: Player | None) -> None:
        self._feed = Feed(broadcast, player)
        self._baseline = NO_VIEW
        self._sent: dict[int, View] = {}
        self._newest = 0
        self._held: _Held | None = None

    @property
    def overrun(self) -> bool:
        """Whether events were lost, as the viewer acknowledged nothing for too long."""
        return self._feed.overrun

    def frame(self) -> Frame:
        """This viewer's frame at the last capture, with that capture's cues and events."""
        return self._feed.frame()

    def datagrams(self) -> list[bytes]:
        """What to send now. Call it after each capture. `WireError` if the frame is too big."""
        view = self._feed.view
        number = view.public.number
        behind = number - (self._baseline.public.number or number)
        stride = min(1 + behind // _LAGGING, _LONGEST_STRIDE)
        if self._held is None and number >= self._newest + stride:
            steady = stride == 1 and self._baseline is not NO_VIEW and number == self._newest + 1
            data = self._feed.write(self._baseline, steady=steady)
            if steady and len(data) > _MOST_LOOSE_PIECES // 2 * MAX_DATAGRAM_BYTES:
                # It may be held, and must then be readable whatever was lost before it.
                data = self._feed.write(self._baseline)
            check_size("frame", len(data), MAX_SENT_BYTES)
            self._newest, self._sent[number] = number, view
            pieces = [data] if len(data) <= MAX_DATAGRAM_BYTES else split(number, data)
            if len(pieces) == 1 and len(self._sent) < WINDOW:
                return pieces
            most = 3 if self._baseline is NO_VIEW else _MOST_LOOSE_PIECES
            if len(pieces) <= most and len(self._sent) < WINDOW:
                return with_spares(pieces)
            self._held = _Held(number, pieces)
        return [] if self._held is None else self._held.due()

    def acknowledge(self, ack: bytes) -> None:
        """Take what `FrameReceiver.ack` gave. One that is late or repeated does no harm."""
        if len(ack) != 4 and not 8 <= len(ack) <= 8 + MAX_PIECES // 8:
            raise WireError(f"an acknowledgement cannot take {len(ack)} bytes")
        (number,) = _NUMBER.unpack_from(ack)
        if number > self._newest:
            raise WireError("an acknowledgement of a frame that was never sent")
        held = self._held
        if number in self._sent:
            self._baseline = self._sent[number]
            self._sent = {later: view for later, view in self._sent.items() if later > number}
            self._feed.heard(number)
            if held is not None and (held.number == number or len(held.datagrams) == 1):
                self._held = None
        if held is not None and len(ack) > 4 and _NUMBER.unpack_from(ack, 4)[0] == held.number:
            held.arrived = int.from_bytes(ack[8:], "little")

    def close(self) -> None:
        self._feed.close()


class FrameReceiver:
    """Send its `ack` back every tick, even before the first frame."""

    def __init__(self) -> None:
        self._known: dict[int, Known] = {}
        self._newest = 0
        self._assembler = Assembler()
        self._recent: deque[int] = deque(maxlen=_LOSS_FRAMES)

    @property
    def loss(self) -> float:
        """The recent share of frames that were lost or overtaken, from 0 to 1."""
        recent = self._recent
        return 1.0 - len(recent) / (recent[-1] - recent[0] + 1) if recent else 0.0

    def receive(self, datagram: bytes) -> Frame | None:
        """The frame that this completes, if it is newer than the last. Raises only `WireError`."""
        check_size("datagram", len(datagram), MAX_DATAGRAM_BYTES)
        data = self._assembler.add(datagram, self._newest) if is_piece(datagram) else datagram
        if data is None:
            return None
        delta = open_delta(data)
        if delta.number <= self._newest:
            return None
        try:
            known, frame = read_delta(delta, self._known, self._newest)
        except MissedNews:
            return None
        if delta.number > self._newest + _LAGGING:
            # A stall or an outage that is over says nothing of the line as it is now.
            self._recent.clear()
        if delta.back:
            self._recent.append(delta.number)
        self._newest = delta.number
        self._keep(known, delta.number - delta.back if delta.back else 0)
        return frame

    def ack(self) -> bytes:
        ack, pending = _NUMBER.pack(self._newest), self._assembler.progress(self._newest)
        if pending is not None:
            number, arrived = pending
            ack += _NUMBER.pack(number) + arrived.to_bytes(
                (arrived.bit_length() + 7) // 8, "little"
            )
        return ack

    def _keep(self, newest: Known, baseline: int) -> None:
        """The sender's baseline never goes back, so nothing before it is needed again."""
        self._known = {n: known for n, known in self._known.items() if n >= baseline}
        self._known[newest.number] = newest
        # An honest sender stays within these limits.
        while len(self._known) > 2 and (
            len(self._known) > WINDOW + 1
            or sum(known.weight for known in self._known.values()) > 6 * MAX_VALUES
        ):
            del self._known[next(number for number in self._known if number != baseline)]
