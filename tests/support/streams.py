"""A sender and a receiver, with a bad line between them."""

import heapq
from itertools import count
from random import Random

from sheliak.net.streams import FrameReceiver, FrameSender


class Line:
    """Each datagram takes from 1 to `jitter` ticks, and may be lost or doubled."""

    def __init__(self, broadcast, player, *, loss=0.0, jitter=1, seed=0):
        self.sender, self.receiver = FrameSender(broadcast, player), FrameReceiver()
        self.loss, self.jitter = loss, jitter
        self.sent, self.frames = [], []
        self._random, self._order, self._now, self._flying = Random(seed), count(), 0, []

    def tick(self):
        for datagram in self.sender.datagrams():
            self.sent.append(datagram)
            self._launch(self._receive, datagram)
        self._launch(self.sender.acknowledge, self.receiver.ack())
        self._now += 1
        while self._flying and self._flying[0][0] <= self._now:
            _, _, deliver, data = heapq.heappop(self._flying)
            deliver(data)

    def _launch(self, deliver, data):
        for _ in range(1 + (self._random.random() < self.loss)):
            if self._random.random() >= self.loss:
                due = self._now + self._random.randint(1, self.jitter)
                heapq.heappush(self._flying, (due, next(self._order), deliver, data))

    def _receive(self, datagram):
        if (frame := self.receiver.receive(datagram)) is not None:
            self.frames.append(frame)


def run(match, broadcast, lines, ticks, commands=None):
    for _ in range(ticks):
        match.step(commands)
        broadcast.capture()
        for line in lines:
            line.tick()
