"""Clients for `server.py` that fight over real QUIC, but cost little: they keep no replica."""

from collections import deque
from math import dist
from random import Random

from sheliak import Command
from sheliak.core import Vec3, angles_of
from sheliak.match.deltas.reading import open_delta
from sheliak.net import protocol
from sheliak.net.pieces import Assembler, is_piece
from sheliak.net.streams import FrameReceiver
from sheliak.net.transport import Dialer, Limits, ServerAddress

EYE = Vec3(0, 0, 1.6)
CHEST = Vec3(0, 0, 1.1)


class Skimmer:
    """Acknowledges frames without decoding them."""

    def __init__(self):
        self._newest, self._assembler = 0, Assembler()

    def receive(self, datagram):
        data = self._assembler.add(datagram, self._newest) if is_piece(datagram) else datagram
        if data is not None:
            self._newest = max(self._newest, open_delta(data).number)

    def ack(self):
        return self._newest.to_bytes(4, "little")


class Client:
    """What it sends is held back for `delay` ticks, as a round trip would."""

    def __init__(self, address, name, *, decodes=False, delay=0, **endpoint):
        self.name, self.frame, self.playing, self.datagrams = name, None, False, 0
        self.dialer = Dialer(
            ServerAddress.parse(address), limits=Limits(idle_seconds=300), **endpoint
        )
        self.peer = self.dialer.peer
        self.peer.send_message(
            protocol.write_message(protocol.Hello(protocol.PROTOCOL, protocol.own_version(), name))
        )
        self._socket = endpoint.get("socket")
        self._decodes, self._delay, self._number = decodes, delay, None
        self._random = Random(name)
        self._move = (0.0, 1.0)

    def receive(self):
        self.dialer.poll()
        for data in self.peer.take_messages():
            offer = protocol.read_offer(data)
            ready = protocol.Ready(offer.number, offer.contents.digest())
            self.peer.send_message(protocol.write_message(ready))
            self._number, self._sequence, self.playing = offer.number, 0, False
            self._frames = FrameReceiver() if self._decodes else Skimmer()
            self._commands, self._held = deque(), deque()
        for datagram in self.peer.take_datagrams():
            output = protocol.read_output(datagram)
            if output.number == self._number:
                self.playing, self.datagrams = True, self.datagrams + 1
                self.frame = self._frames.receive(output.frame) or self.frame

    def send(self, sight, ticks):
        if self.playing:
            for _ in range(ticks):
                self._sequence += 1
                self._commands.append(self._command(sight))
            while len(self._commands) > self._delay + ticks + 1:
                self._commands.popleft()
            self._held.append(
                protocol.write_input(self._number, self._frames.ack(), self._commands)
            )
            if len(self._held) > self._delay:
                self.peer.send_datagram(self._held.popleft())
        self.dialer.flush()

    def leave(self, *, silently):
        """A crash closes its socket too, or the made-up network would keep its packets."""
        if silently:
            self._socket.close()
        else:
            self.dialer.close("quit")

    def _command(self, sight):
        """Weave towards the nearest enemy, shooting at it."""
        random, me = self._random, sight.pawns.get(self.name)
        enemies = [pawn for pawn in sight.pawns.values() if me and pawn.team != me.team]
        if not enemies:
            return Command(sequence=self._sequence)
        target = min(enemies, key=lambda pawn: dist(pawn.position, me.position))
        eye = EYE + me.position
        line = CHEST + target.position - eye
        yaw, pitch = angles_of(line)
        if random.random() < 0.06:
            self._move = (random.choice((-1, 0, 1)), random.choice((-0.5, 1, 1)))
        odds = {"Input.Jump": 0.015, "Input.Ability.Dash": 0.005, "Input.Weapon.Grenade": 0.001}
        return Command(
            move=self._move,
            yaw=yaw + random.gauss(0, 1.5),
            pitch=pitch + random.gauss(0, 1),
            camera=eye,
            held=("Input.Weapon.Fire",) if line.length < 25 and self._sequence % 30 < 20 else (),
            pressed=tuple(tag for tag, chance in odds.items() if random.random() < chance),
            view_tick=max(sight.tick - 3, 0),
            sequence=self._sequence,
        )


class Sight:
    """Where each player's pawn is, from the one client that decodes its frames."""

    def __init__(self, frame):
        actors = {} if frame is None else {state.id: state for state in frame.actors}
        players = [s.components["Player"] for s in actors.values() if "Player" in s.components]
        self.tick = 0 if frame is None else frame.tick
        self.pawns = {
            p["nickname"]: actors[p["pawn_id"]] for p in players if p["pawn_id"] in actors
        }


def play(clients, ticks=1):
    for client in clients:
        client.receive()
    sight = Sight(clients[0].frame)
    for client in clients:
        client.send(sight, ticks)
