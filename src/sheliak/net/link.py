"""A match and its replicas in one process, with the bytes between them held back on request."""

from collections import deque
from math import ceil
from random import Random

from msgspec.structs import replace

from sheliak.core import Command, SheliakError
from sheliak.gameplay.players import Player
from sheliak.match import Frame, Match, Replica
from sheliak.match.frame_reader import FrameReader
from sheliak.match.frames import merged

from .wire import read_command, read_frame, write_command


class _Line:
    """What is on its way to and from one viewer, each with the tick at which it arrives.

    Each packet repeats what the ones before it held, as a server's and a client's do. So one that
    is lost or overtaken arrives with the first later one that does.
    """

    def __init__(self, match: Match, replica: Replica, player: Player | None) -> None:
        self.replica = replica
        self.player = player
        self.viewer = match.watch(player)
        self.commands: deque[tuple[float, bytes]] = deque()
        self.frames: deque[tuple[float, bytes]] = deque()
        self.last: Command | None = None
        self._reader = FrameReader()

    def take_command(self, now: int, *, rough: bool) -> Command | None:
        if any(arrival <= now for arrival, _ in self.commands):
            self.last = read_command(self.commands.popleft()[1])
            return self.last
        if not (rough and self.last and self.commands):
            self.last = None
            return None
        # The next one is late: go on as before, and acknowledge nothing.
        view_tick = self.last.view_tick and self.last.view_tick + 1
        self.last = replace(
            self.last, pressed=(), released=(), requests=(), sequence=0, view_tick=view_tick
        )
        return self.last

    def apply_frames(self, now: int) -> None:
        missed: list[Frame] = []
        while any(arrival <= now for arrival, _ in self.frames):
            arrival, data = self.frames.popleft()
            missed.append(frame := read_frame(data, self._reader.read))
            if arrival <= now:
                self.replica.apply(frame if len(missed) == 1 else merged(missed))
                missed = []


class Link:
    """Each `tick` sends commands, steps the match, and applies the frames that have arrived.

    `latency` is the round trip in seconds, rounded up to whole ticks. Each packet, either way, is
    up to `jitter` seconds later still, so that some overtake others, and the share `loss` never
    arrives. With no player, a replica only looks on.
    """

    def __init__(
        self,
        match: Match,
        replica: Replica,
        player: Player | None,
        latency: float = 0.0,
        *,
        jitter: float = 0.0,
        loss: float = 0.0,
        seed: int = 0,
    ) -> None:
        if not (0 <= latency <= 60 and 0 <= jitter <= 60 and 0 <= loss < 1):
            raise SheliakError(
                "a link's latency and jitter must be from 0 to 60 s, and its loss from 0 to under "
                f"1, not {latency}, {jitter} and {loss}"
            )
        self.match = match
        self.replica = replica
        """The first viewer's."""
        round_trip = ceil(latency * match.tick_rate - 1e-6)
        self._up, self._down = round_trip // 2, round_trip - round_trip // 2
        self._jitter, self._loss, self._random = jitter * match.tick_rate, loss, Random(seed)
        self._lines: list[_Line] = []
        self.add(replica, player)

    def add(self, replica: Replica, player: Player | None) -> None:
        """Feed one more replica."""
        for line in self._lines:
            if line.replica is replica or (player is not None and line.player is player):
                raise SheliakError("each viewer of a link needs its own replica and player")
        line = _Line(self.match, replica, player)
        self._lines.append(line)
        replica.apply(read_frame(line.viewer.encoded_frame()))

    def tick(self, command: Command | None = None, *others: Command | None) -> None:
        """Commands go with the viewers, in the order that those were added."""
        if len(others) >= len(self._lines):
            raise SheliakError(f"{len(others) + 1} commands for {len(self._lines)} viewers")
        now, arrived, rough = self.match.tick, {}, bool(self._jitter or self._loss)
        given = (command, *others, *[None] * len(self._lines))
        for line, sent in zip(self._lines, given, strict=False):
            if sent is not None and line.player is not None:
                if line.replica.prediction is not None:
                    sent = line.replica.predict(sent)
                line.commands.append((self._arrival(now + self._up), write_command(sent)))
            elif line.replica.prediction is not None:
                line.replica.timeline.advance()
        for line in self._lines:
            if (
                line.player is not None
                and (taken := line.take_command(now, rough=rough)) is not None
            ):
                arrived[line.player] = taken
        self.match.step(arrived)
        for line in self._lines:
            line.frames.append((self._arrival(now + self._down), line.viewer.encoded_frame()))
            line.apply_frames(now)

    def close(self) -> None:
        """Stop watching. The match and the replicas stay open."""
        for line in self._lines:
            line.viewer.close()

    def _arrival(self, tick: int) -> float:
        if self._random.random() < self._loss:
            return float("inf")
        return tick + round(self._random.uniform(0.0, self._jitter))
