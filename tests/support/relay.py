"""A bad network, seeded: as a UDP relay on loopback, or in memory with a simulated clock."""

import heapq
import itertools
import random
import selectors
import socket
import threading
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass


@dataclass(frozen=True)
class Conditions:
    """Times are in seconds. All but `round_trip` apply to each packet, in each direction."""

    round_trip: float = 0.0
    jitter: float = 0.0
    """A packet's delay varies by up to this, either way."""
    reorder: float = 0.0
    """The share of packets held back by `hold`, for later ones to overtake."""
    loss: float = 0.0
    seed: int = 0
    hold: float = 0.05


PERFECT = Conditions()
ROUGH = Conditions(round_trip=0.15, jitter=0.01, reorder=0.02, loss=0.05)


class _Path:
    """Packets on their way."""

    def __init__(self, conditions):
        self.conditions = conditions
        self.carried = self.lost = 0
        self._random = random.Random(conditions.seed)
        self._order = itertools.count()
        self._flying = []

    def _launch(self, now, item):
        conditions, chance = self.conditions, self._random
        if chance.random() < conditions.loss:
            self.lost += 1
            return
        self.carried += 1
        delay = conditions.round_trip / 2 + chance.uniform(-conditions.jitter, conditions.jitter)
        if chance.random() < conditions.reorder:
            delay += conditions.hold
        heapq.heappush(self._flying, (now + max(delay, 0), next(self._order), item))

    def _landed(self, now):
        while self._flying and self._flying[0][0] <= now:
            yield heapq.heappop(self._flying)[2]


class MemoryNetwork(_Path):
    """Sockets that exist only here, and a clock that moves only by `advance`."""

    def __init__(self, conditions=PERFECT):
        super().__init__(conditions)
        self.now = 0.0
        self.sockets = {}
        self._numbers = itertools.count(1)

    def clock(self):
        return self.now

    def advance(self, seconds):
        self.now += seconds

    def socket(self, host=None, port=None):
        """By default each has a host of its own, as players do."""
        number = next(self._numbers)
        host = host or f"127.0.{number >> 8 & 255}.{number & 255}"
        made = MemorySocket(self, (host, port or 1024 + number % 60000))
        self.sockets[made.address] = made
        return made

    def carry(self, packet, sender, to):
        self._launch(self.now, (packet, sender, to))

    def deliver(self):
        for packet, sender, to in self._landed(self.now):
            target = self.sockets.get(to)
            if target is not None and len(target.waiting) < target.capacity:
                target.waiting.append((packet, sender))


class MemorySocket:
    capacity = 4096

    def __init__(self, network, address):
        self.network = network
        self.address = address
        self.waiting = deque()

    def receive(self):
        if not self.waiting:
            self.network.deliver()
        return self.waiting.popleft() if self.waiting else None

    def send(self, packet, to):
        self.network.carry(packet, self.address, to)

    def wait(self, seconds):
        self.network.advance(max(seconds, 0))

    def close(self):
        self.network.sockets.pop(self.address, None)


class Relay(_Path):
    """Clients send to `port`, and the server sees each at a port of its own. Use it in `with`."""

    def __init__(self, server, conditions=ROUGH):
        super().__init__(conditions)
        if server[0] not in ("127.0.0.1", "::1"):
            raise ValueError("the relay works on loopback only")
        self._server = tuple(server)
        self._selector = selectors.DefaultSelector()
        self._front = self._open(client=None)
        self._backs = {}
        self.host, self.port = self._front.getsockname()[:2]
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="relay", daemon=True)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._stopping.set()
        self._thread.join()
        self._selector.close()
        for opened in (self._front, *self._backs.values()):
            opened.close()

    def _open(self, client):
        host = self._server[0]
        opened = socket.socket(
            socket.AF_INET6 if ":" in host else socket.AF_INET, socket.SOCK_DGRAM
        )
        opened.bind((host, 0))
        opened.setblocking(False)
        self._selector.register(opened, selectors.EVENT_READ, client)
        return opened

    def _run(self):
        while not self._stopping.is_set():
            pause = self._flying[0][0] - time.monotonic() if self._flying else 0.02
            for key, _ in self._selector.select(min(max(pause, 0), 0.02)):
                with suppress(OSError):
                    for _ in range(256):
                        self._forward(*key.fileobj.recvfrom(2048), client=key.data)
            for way_out, packet, to in self._landed(time.monotonic()):
                with suppress(OSError):
                    way_out.sendto(packet, to)

    def _forward(self, packet, sender, client):
        if client is not None:
            self._launch(time.monotonic(), (self._front, packet, client))
            return
        if sender not in self._backs:
            self._backs[sender] = self._open(sender)
        self._launch(time.monotonic(), (self._backs[sender], packet, self._server))
