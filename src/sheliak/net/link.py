"""A match and a replica in one process, with the bytes between them held back on request."""

from collections import deque
from math import ceil

from sheliak.core import Command
from sheliak.gameplay.players import Player
from sheliak.match import Match, Replica

from .wire import read_command, read_frame, write_command


class Link:
    """Each `tick` sends a command, steps the match, and applies the frames that have arrived.

    `latency` is the round trip in seconds, rounded up to whole ticks. With no player, the replica
    only looks on.
    """

    def __init__(
        self, match: Match, replica: Replica, player: Player | None, latency: float = 0.0
    ) -> None:
        self.match = match
        self.replica = replica
        self._player = player
        self._viewer = match.watch(player)
        round_trip = ceil(latency * match.tick_rate - 1e-6)
        self._up, self._down = round_trip // 2, round_trip - round_trip // 2
        self._commands: deque[tuple[int, bytes]] = deque()
        self._frames: deque[tuple[int, bytes]] = deque()
        replica.apply(read_frame(self._viewer.encoded_frame()))

    def tick(self, command: Command | None = None) -> None:
        match, replica, now = self.match, self.replica, self.match.tick
        if command is not None:
            if replica.prediction is not None:
                command = replica.predict(command)
            self._commands.append((now + self._up, write_command(command)))
        arrived = {}
        if self._player is not None and self._commands and self._commands[0][0] <= now:
            arrived[self._player] = read_command(self._commands.popleft()[1])
        match.step(arrived)
        self._frames.append((now + self._down, self._viewer.encoded_frame()))
        while self._frames and self._frames[0][0] <= now:
            replica.apply(read_frame(self._frames.popleft()[1]))

    def close(self) -> None:
        """Stop watching. The match and the replica stay open."""
        self._viewer.close()
