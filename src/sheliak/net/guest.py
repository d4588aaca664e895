"""One client, as its server sees it."""

from sheliak.core import Command, TagRegistry
from sheliak.gameplay.players import Player
from sheliak.match.deltas import Broadcast

from .allowance import Allowance
from .command_queue import CommandQueue
from .protocol import read_input, write_output
from .streams import FrameSender
from .transport import Peer
from .transport.addresses import origin_of
from .wire import WireError

INPUTS_A_TICK = 3
"""The datagrams that are read, on average. The rest are thrown away unread."""
MESSAGES_A_SECOND = 120
_MESSAGE_BYTES = 128
_BURST_TICKS = 30


class Guest:
    def __init__(self, peer: Peer, now: float) -> None:
        self.peer = peer
        self.origin = origin_of(peer.address[0])
        self.name = ""
        self.token = b""
        """Empty until it has been let in."""
        self.ready = False
        """Whether it has loaded the match on offer."""
        self.since = now
        """When it connected, began loading, or in play was last heard from."""
        self.play: Play | None = None
        self._messages = Allowance(MESSAGES_A_SECOND, 2 * MESSAGES_A_SECOND, now)

    def hear(self, size: int, now: float) -> None:
        """Count a message against its limit. A recording keeps requests, so size counts too."""
        if not self._messages.spend(now):
            raise WireError("too many messages")
        self._messages.charge(size // _MESSAGE_BYTES)

    def silence(self, now: float) -> float:
        """Seconds since it was heard from. In play, only its inputs count."""
        return self.peer.silence if self.play is None else now - self.since

    def __str__(self) -> str:
        host = self.peer.address[0]
        return f"{self.name!r} ({host})" if self.name else host


class Play:
    """A guest's part in one match: its commands in, and its frames out."""

    def __init__(
        self,
        peer: Peer,
        number: int,
        player: Player,
        broadcast: Broadcast,
        tags: TagRegistry,
        now: float,
    ) -> None:
        tick_rate = player.scene.clock.tick_rate
        self.player = player
        self.commands = CommandQueue(tags, tick_rate)
        self.frames = FrameSender(broadcast, player)
        self._peer, self._number = peer, number
        self._unsendable = ""
        self._inputs = Allowance(INPUTS_A_TICK * tick_rate, INPUTS_A_TICK * _BURST_TICKS, now)

    def receive(self, datagrams: list[bytes], now: float) -> bool:
        """Whether any was of this match. Raises `WireError` for a malformed one."""
        if self._unsendable:
            raise WireError(self._unsendable)
        heard = False
        for datagram in datagrams:
            if not self._inputs.spend(now):
                break
            number, ack, commands = read_input(datagram, self.commands.received)
            # They are compressed, so a small datagram can hold much work.
            self._inputs.charge(sum(map(_weight, commands)))
            if number == self._number:
                heard = True
                self.frames.acknowledge(ack)
                for command in commands:
                    self.commands.add(command)
        if self.frames.overrun:
            raise WireError("you fell too far behind")
        return heard

    def command(self, tick: int) -> Command:
        pawn = self.player.pawn
        return self.commands.take(tick, None if pawn is None else pawn.position)

    def send(self) -> None:
        queue = self.commands
        spare = -1 if queue.starved else len(queue)
        try:
            pieces = self.frames.datagrams()
        except WireError as error:
            self._unsendable, pieces = f"the match is too big to send: {error}", []
        for piece in pieces:
            self._peer.send_datagram(write_output(self._number, spare, queue.received, piece))

    def close(self) -> None:
        self.frames.close()


def _weight(command: Command) -> float:
    """As a share of a datagram."""
    weight = 4 + len(command.held) + len(command.pressed) + len(command.released)
    for request in command.requests:
        weight += 4 + len(request.values)
    return weight / 100
