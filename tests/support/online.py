"""A server and its clients in one process, on a made-up network and in simulated time."""

from contextlib import ExitStack
from functools import cache

from sheliak import Command
from sheliak.net import Connection, ConnectionState, Server
from sheliak.net.protocol import PROTOCOL, Hello, Ready, own_version, read_offer, write_message
from sheliak.net.transport import Dialer, Identity, ServerAddress
from tests.support import matches
from tests.support.relay import Conditions, MemoryNetwork

TICK = 1 / 30
identity = cache(Identity.generate)


class Lan(ExitStack):
    """Each client ticks at its own pace, and sends what its pilot says: by default, nothing."""

    def __init__(self, experience="range", conditions=None, catalog=None, **options):
        super().__init__()
        self.network = MemoryNetwork(conditions or Conditions())
        self.catalog = catalog or matches.catalog()
        self.server = self.enter_context(
            Server(experience, catalog=self.catalog, identity=identity(), **self.plug(), **options)
        )
        self.pilots, self.drift, self.frozen, self.raws = {}, {}, set(), []
        self._owed = {}

    @property
    def match(self):
        return self.server.match

    def plug(self, host=None):
        return {"clock": self.network.clock, "socket": self.network.socket(host)}

    def dial(self, name="Ada", catalog=None, address=None, host=None, **options):
        address, catalog = address or self.server.address, catalog or self.catalog
        link = Connection(address, catalog, name=name, **self.plug(host), **options)
        self._owed[self.enter_context(link)] = 0.0
        return link

    def join(self, name="Ada", **options):
        """A client that is playing, or has been refused."""
        link = self.dial(name, **options)
        self.until(lambda: link.state in (ConnectionState.PLAYING, ConnectionState.CLOSED))
        return link

    def player(self, link):
        return self.match.game.players[link.replica.player.id]

    def raw(self, *, greet=True, play=True, host=None):
        """A bare connection that can send anything. Gives its peer, and the server's offer."""
        dialer = Dialer(ServerAddress.parse(self.server.address), **self.plug(host))
        self.raws.append(dialer)
        self.callback(dialer.close, "done")
        peer, offers, seated = dialer.peer, [], len(self.server.players)
        self.until(lambda: peer.connected)
        if not greet:
            return peer, None
        peer.send_message(write_message(Hello(PROTOCOL, own_version(), "Raw")))
        self.until(lambda: offers.extend(peer.take_messages()) or offers)
        offer = read_offer(offers[0])
        if play:
            peer.send_message(write_message(Ready(offer.number, offer.contents.digest())))
            self.until(lambda: len(self.server.players) > seated)
        return peer, offer

    def step(self):
        """A tick, in halves, so that packets are not all a whole tick late."""
        for _ in range(2):
            self.network.advance(TICK / 2)
            self.server.poll()
            for dialer in self.raws:
                dialer.poll()
                dialer.peer.take_datagrams()
            for link in self._owed:
                if link not in self.frozen:
                    self._drive(link)

    def run(self, seconds):
        for _ in range(round(seconds / TICK)):
            self.step()

    def until(self, done, seconds=60):
        for _ in range(round(seconds / TICK)):
            if done():
                return
            self.step()
        raise AssertionError(f"not done in {seconds} s: {[one.reason for one in self._owed]}")

    def _drive(self, link):
        link.poll()
        if link.state is ConnectionState.LOADING:
            # Loading takes real time, of which simulated time must not run ahead.
            link.replica.game.loader.finish()
        if link.state is ConnectionState.PLAYING:
            self._owed[link] += link.pace * self.drift.get(link, 1.0) / 2
            while self._owed[link] >= 1:
                self._owed[link] -= 1
                link.send(self.pilots.get(link, Command)())


def commands_run(player):
    """A list that fills with what the match gives a player: command, presses and releases."""
    given = []
    player.controller.receivers += (lambda *parts: given.append(parts),)
    return given
