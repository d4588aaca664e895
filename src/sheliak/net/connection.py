"""A client's end: it joins a server, feeds a replica, and sends commands. It needs no window."""

import time
from collections import deque
from collections.abc import Callable
from enum import Enum
from typing import Self

from msgspec.structs import replace

from sheliak.content import Catalog
from sheliak.core import Command, CommandError, SheliakError
from sheliak.gameplay.players import clean_name
from sheliak.match import Frame, Replica
from sheliak.match.catalog import check_own_features, on_map
from sheliak.match.contents import contents_of
from sheliak.match.deltas.integers import load_coder
from sheliak.match.frames import merged

from .contents import difference
from .pacing import Pacer
from .passwords import check_password
from .protocol import (
    MAX_CLIENT_MESSAGE,
    PROTOCOL,
    Ask,
    Hello,
    Offer,
    Ready,
    own_version,
    printable,
    read_offer,
    read_output,
    write_input,
    write_message,
)
from .server import LOADING_SECONDS, SILENT_SECONDS
from .streams import FrameReceiver
from .tokens import TokenStore
from .transport import MAX_DATAGRAM, Dialer, KnownServers, Limits, ServerAddress, Socket
from .wire import WireError

_MOST_REPEATED = 30
_MOST_APPLIED = 4
"""Frames in one poll. Any before those are merged, so that a late client has less to do."""
_ANSWER_SECONDS = 30.0

MakeReplica = Callable[[Catalog, str, int], Replica]


class ConnectionState(Enum):
    CONNECTING = "connecting"
    LOADING = "loading"
    """Also while it waits for the match to start."""
    PLAYING = "playing"
    CLOSED = "closed"


def _predicting(catalog: Catalog, experience: str, tick_rate: int) -> Replica:
    return Replica(catalog, experience, tick_rate=tick_rate, predict=True, wait=False)


class Connection:
    """`address` is `HOST:PORT[#FINGERPRINT]`; with no fingerprint, the first one seen is pinned.

    The server only names the experience and the map: all content comes from `catalog`, and must
    be the same as the server's. A `map` insists on that one.

    To get a player back, give the `token` of an earlier connection, or let both `remember` it on
    disk. `make_replica` gets a catalog, an experience and a tick rate, and gives an unloaded one.
    """

    def __init__(
        self,
        address: str,
        catalog: Catalog,
        *,
        name: str = "Player",
        password: str | None = None,
        map: str | None = None,
        token: bytes | None = None,
        remember: bool = False,
        make_replica: MakeReplica | None = None,
        known: KnownServers | None = None,
        clock: Callable[[], float] = time.monotonic,
        socket: Socket | None = None,
    ) -> None:
        if password is not None:
            check_password(password)
        self.state = ConnectionState.CONNECTING
        self.reason = ""
        """Why it closed."""
        self.replica: Replica | None = None
        """A new one for each match. It has a frame once playing, and stays until `close`."""
        self.experience_id = ""
        self.token = token
        """The secret that gives this player back after a lost connection."""
        self._catalog, self._clock = catalog, clock
        self._map = None if map is None else catalog.resolve(map, "maps")
        self._make_replica = make_replica or _predicting
        self._hello: Hello | None = Hello(PROTOCOL, own_version(), clean_name(name), password)
        self._name, self._remember = clean_name(name), remember
        self._ready: Ready | None = None
        """Held back until the replica has loaded."""
        self._sequence: int
        self._begin(0, 30)
        self._dialer = Dialer(
            ServerAddress.parse(address),
            known=known,
            limits=Limits(idle_seconds=LOADING_SECONDS),
            clock=clock,
            socket=socket,
        )
        self._peer = self._dialer.peer

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def latency(self) -> float:
        """The round trip, in seconds."""
        return self._peer.rtt

    @property
    def loss(self) -> float:
        """The share of recent frames that never came, from 0 to 1."""
        return self._frames.loss

    @property
    def silence(self) -> float:
        """Seconds since the last frame, while playing."""
        return self._clock() - self._heard if self.state is ConnectionState.PLAYING else 0.0

    @property
    def pace(self) -> float:
        """How much faster than its clock to call `send`, to stay in step with the server."""
        return self._pacer.pace

    def poll(self) -> None:
        """Receive, load a little, and apply frames. A fault closes it with a `reason`."""
        self._dialer.poll()
        if self.state is ConnectionState.CLOSED:
            return
        try:
            self._advance()
        except WireError as error:
            self._end(f"the server sent something malformed: {error}")
        except SheliakError as error:
            self._end(str(error))
        self._dialer.flush()

    def send(self, command: Command) -> None:
        """Predict this tick's command and send it. It does nothing unless playing."""
        replica = self.replica
        if self.state is not ConnectionState.PLAYING or replica is None:
            return
        asks = [write_message(Ask(self._number, request)) for request in command.requests]
        if any(len(ask) > MAX_CLIENT_MESSAGE for ask in asks):
            raise CommandError(f"a request takes at most {MAX_CLIENT_MESSAGE} bytes")
        for ask in asks:
            self._peer.send_message(ask)
        if replica.prediction is not None:
            command = replica.predict(command)
        else:
            command = replace(command, sequence=self._sequence + 1)
        self._sequence = command.sequence
        self._unheard.append(replace(command, requests=()) if asks else command)
        self._send_input()
        self._dialer.flush()

    def keep_alive(self) -> None:
        """Tell the server that the player is still there. Unlike `poll`, it applies no frame."""
        if self.replica is not None and self._ready is None and self._peer.closed is None:
            self._send_input()
        self._dialer.poll()

    def close(self) -> None:
        """Leave, and close the replica."""
        self._end("you left", tell="quit")
        self._dialer.close("quit")
        if self.replica is not None:
            self.replica.close()
            self.replica = None

    def _begin(self, number: int, tick_rate: int) -> None:
        self._number, self._tick_seconds = number, 1 / tick_rate
        self._frames, self._pacer = FrameReceiver(), Pacer(tick_rate)
        self._unheard: deque[Command] = deque(maxlen=_MOST_REPEATED)
        self._sequence = 0
        self._heard = self._sent = self._clock()
        self._seated = False

    def _advance(self) -> None:
        peer = self._peer
        if self._hello is not None and peer.connected:
            # Only now is the certificate checked, so only now may the secrets leave.
            token = self.token or (self._tokens().read() if self._remember else b"")
            peer.send_message(write_message(replace(self._hello, token=token)))
            self._hello, self._heard = None, self._clock()
        frames = [frame for data in peer.take_datagrams() if (frame := self._receive(data))]
        if len(frames) > _MOST_APPLIED:
            frames[: 1 - _MOST_APPLIED] = [merged(frames[: 1 - _MOST_APPLIED])]
        for frame in frames:
            self._apply(frame)
        if peer.closed is not None:
            raise SheliakError(peer.closed.reason)
        # A server that offers match after match must not keep this loading them all.
        for data in peer.take_messages()[-1:]:
            self._accept(read_offer(data))
        replica, now = self.replica, self._clock()
        if replica is None:
            if self._hello is None and now > self._heard + _ANSWER_SECONDS:
                raise SheliakError("the server did not offer a match")
        elif self._ready is not None:
            if replica.game.loader.pump():
                load_coder()
                peer.send_message(write_message(self._ready))
                self._ready = None
        elif self.silence > SILENT_SECONDS and not replica.game.state.finished:
            raise SheliakError(f"nothing came from the server for {SILENT_SECONDS:.0f} seconds")
        elif self._seated and now - self._sent > 1.5 * self._tick_seconds:
            self._send_input()

    def _accept(self, offer: Offer) -> None:
        catalog = self._catalog
        mine = contents_of(catalog, offer.contents.features)
        if found := difference(offer.contents, mine):
            raise SheliakError(f"your content is not the server's: {found}")
        if self._map not in (None, offer.map):
            raise SheliakError(f"the server plays on {offer.map}, not on your --map {self._map}")
        experience = catalog.resolve(offer.experience, "experiences")
        catalog = on_map(catalog, experience, offer.map if offer.mapped else None)
        check_own_features(catalog, experience)
        replica = self._make_replica(catalog, experience, offer.tick_rate)
        if self.replica is not None:
            self.replica.close()
        self.replica, self.experience_id, self._map = replica, experience, None
        self.state, self._ready = ConnectionState.LOADING, Ready(offer.number, mine.digest())
        if self._remember and offer.token != self.token:
            self._tokens().write(offer.token)
        self.token = offer.token
        self._begin(offer.number, offer.tick_rate)

    def _receive(self, datagram: bytes) -> Frame | None:
        number, spare, received, piece = read_output(datagram)
        if number != self._number or self.replica is None or self._ready is not None:
            return None
        self._seated, unheard = True, self._unheard
        while unheard and (received - unheard[0].sequence) & 0xFFFF < 0x8000:
            unheard.popleft()
        frame = self._frames.receive(piece)
        if frame is not None and received:
            self._pacer.note(spare)
        return frame

    def _apply(self, frame: Frame) -> None:
        assert self.replica is not None
        try:
            self.replica.apply(frame)
        except SheliakError:
            raise
        except Exception as error:
            raise WireError(f"a frame does not fit this game ({error!r:.200})") from error
        self.state, self._heard = ConnectionState.PLAYING, self._clock()

    def _send_input(self) -> None:
        ack, commands = self._frames.ack(), list(self._unheard)
        while len(data := write_input(self._number, ack, commands)) > MAX_DATAGRAM:
            del commands[: max(len(commands) // 4, 1)]
        self._peer.send_datagram(data)
        self._sent = self._clock()

    def _tokens(self) -> TokenStore:
        return TokenStore(self._dialer.address.fingerprint or "", self._name)

    def _end(self, reason: str, tell: str = "") -> None:
        if self.state is not ConnectionState.CLOSED:
            self.state, self.reason = ConnectionState.CLOSED, printable(reason)
            # The reason may name this machine's files and options.
            self._peer.close(tell or self.reason.partition(":")[0])
