"""A match and its replicas in one process, with the bytes between them held back on request."""

from collections import deque
from math import ceil

from sheliak.core import Command, SheliakError
from sheliak.gameplay.players import Player
from sheliak.match import Match, Replica

from .wire import read_command, read_frame, write_command


class _Line:
    """What is on its way to and from one viewer, each with the tick at which it arrives."""

    def __init__(self, match: Match, replica: Replica, player: Player | None) -> None:
        self.replica = replica
        self.player = player
        self.viewer = match.watch(player)
        self.commands: deque[tuple[int, bytes]] = deque()
        self.frames: deque[tuple[int, bytes]] = deque()


class Link:
    """Each `tick` sends commands, steps the match, and applies the frames that have arrived.

    `latency` is the round trip in seconds, rounded up to whole ticks. With no player, a replica
    only looks on.
    """

    def __init__(
        self, match: Match, replica: Replica, player: Player | None, latency: float = 0.0
    ) -> None:
        self.match = match
        self.replica = replica
        """The first viewer's."""
        round_trip = ceil(latency * match.tick_rate - 1e-6)
        self._up, self._down = round_trip // 2, round_trip - round_trip // 2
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
        now, arrived = self.match.tick, {}
        for line, sent in zip(self._lines, (command, *others), strict=False):
            if sent is not None and line.player is not None:
                if line.replica.prediction is not None:
                    sent = line.replica.predict(sent)
                line.commands.append((now + self._up, write_command(sent)))
        for line in self._lines:
            if line.player is not None and line.commands and line.commands[0][0] <= now:
                arrived[line.player] = read_command(line.commands.popleft()[1])
        self.match.step(arrived)
        for line in self._lines:
            line.frames.append((now + self._down, line.viewer.encoded_frame()))
            while line.frames and line.frames[0][0] <= now:
                line.replica.apply(read_frame(line.frames.popleft()[1]))

    def close(self) -> None:
        """Stop watching. The match and the replicas stay open."""
        for line in self._lines:
            line.viewer.close()
