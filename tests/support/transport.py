"""A listener and its clients in simulated time, and a client that keeps none of our rules."""

from qh3.quic.connection import QuicConnection

from sheliak.net.transport import Dialer, Identity, KnownServers, Listener
from sheliak.net.transport.quic import client_configuration
from tests.support.relay import PERFECT, MemoryNetwork

TICK = 1 / 30


class Rig:
    def __init__(self, folder, conditions=PERFECT, limits=None):
        self.network = MemoryNetwork(conditions)
        self.known = KnownServers(folder / "known_servers.txt")
        self.limits = limits
        self.clients = []
        self.arrivals = []
        self.listener = None
        self.start_server()

    def start_server(self, identity=None):
        """A second one takes the place of the first."""
        if self.listener:
            self.listener.close()
        self.socket = self.network.socket("127.0.0.1", 7777)
        self.listener = Listener(
            identity or Identity.generate(),
            socket=self.socket,
            clock=self.network.clock,
            limits=self.limits,
        )

    def dial(self, address=None, host=None, limits=None):
        dialer = Dialer(
            address or self.listener.address,
            known=self.known,
            socket=self.network.socket(host),
            clock=self.network.clock,
            limits=limits,
        )
        self.clients.append(dialer)
        return dialer

    def join(self, **options):
        """A connected dialer, and the server's peer for it."""
        dialer, before = self.dial(**options), len(self.arrivals)
        self.until(lambda: dialer.peer.connected and len(self.arrivals) > before)
        return dialer, self.arrivals[-1]

    def join_rogue(self):
        rogue, before = Rogue(self), len(self.arrivals)
        self.until(lambda: len(self.arrivals) > before)
        self.run(0.2)
        return rogue, self.arrivals[-1]

    def step(self, seconds=TICK):
        self.network.advance(seconds)
        for client in self.clients:
            client.poll()
        self.arrivals += self.listener.poll()

    def run(self, seconds):
        for _ in range(round(seconds / TICK)):
            self.step()

    def until(self, condition, seconds=20):
        """Step until it holds, and return how long that took."""
        start = self.network.now
        while not condition():
            assert self.network.now - start < seconds, "it never happened"
            self.step()
        return self.network.now - start


class Rogue:
    """Bare QUIC to the rig's own server."""

    def __init__(self, rig, host=None, **settings):
        self.rig = rig
        self.socket = rig.network.socket(host)
        configuration = client_configuration(None)
        vars(configuration).update(settings)
        self.quic = QuicConnection(configuration=configuration)
        self.quic.connect(rig.socket.address, rig.network.now)
        self.deaf = False
        rig.clients.append(self)

    def poll(self):
        quic, now = self.quic, self.rig.network.now
        while received := self.socket.receive():
            if not self.deaf:
                quic.receive_datagram(*received, now)
        if (quic.get_timer() or now + 1) <= now:
            quic.handle_timer(now)
        while quic.next_event():
            pass
        self.flush()

    def flush(self):
        for packet, to in self.quic.datagrams_to_send(self.rig.network.now):
            self.socket.send(packet, to)
