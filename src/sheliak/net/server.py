"""A dedicated server: match after match, for the clients that connect."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Self

from sheliak.content import Catalog
from sheliak.core import SheliakError
from sheliak.gameplay.experience import MAX_PLAYERS
from sheliak.gameplay.players import Player
from sheliak.gameplay.saves.store import SaveSource
from sheliak.match import Match, open_catalog

from .guest import Guest
from .hosted import HostedMatch
from .passwords import Gate
from .protocol import MAX_CLIENT_MESSAGE, Ask, Ready, printable, read_client_message
from .reception import admit, new_token
from .transport import Identity, Limits, Listener, Socket
from .wire import WireError

log = logging.getLogger("sheliak.server")

GREETING_SECONDS = 10.0
LOADING_SECONDS = 300.0
SILENT_SECONDS = 10.0
HOLD_SECONDS = 15.0
"""How long a new match waits for clients that are still loading it."""
_GONE_SECONDS = 1.0
"""After this much silence, a client gives way to another that has its token."""
_MOST_TICKS_AT_ONCE = 8
_SPARE_CONNECTIONS = 16
_MOST_STRANGERS = 12
"""Connections from one address that have not been let in: too few to take a player's."""


class Server:
    """It plays `experience` again and again, and follows any travel, for up to `max_clients`.

    The first match is loaded here. A match waits to start until `wait_for` clients have loaded it:
    by default none, or one if its bots do not play beside humans unasked. `on_match` is called with
    each match before anyone joins it. Without an `identity`, the user's stored one is used. Give a
    `clock` and a `socket` to run in simulated time.
    """

    def __init__(
        self,
        experience: str,
        *,
        catalog: Catalog | None = None,
        map: str | None = None,
        bots: int | None = None,
        skill: str | Sequence[str] | None = None,
        seed: int = 0,
        saves: SaveSource = None,
        host: str = "127.0.0.1",
        port: int = 0,
        password: str | None = None,
        max_clients: int = 32,
        wait_for: int | None = None,
        identity: Identity | None = None,
        on_match: Callable[[Match], object] | None = None,
        clock: Callable[[], float] = time.monotonic,
        socket: Socket | None = None,
    ) -> None:
        if not 1 <= max_clients <= MAX_PLAYERS:
            raise SheliakError(f"a server takes 1 to {MAX_PLAYERS} clients, not {max_clients}")
        if not 0 <= (wait_for or 0) <= max_clients:
            raise SheliakError(f"a server can wait for 0 to {max_clients} clients, not {wait_for}")
        catalog = self._catalog = catalog or open_catalog()
        self._open = partial(
            Match, experience, catalog=catalog, map=map, bots=bots, skill=skill, saves=saves
        )
        self._gate = Gate(password)
        self._seed, self._mapped, self._matches = seed, map is not None, 0
        self._max_clients, self._wait_for = max_clients, wait_for
        self._on_match, self._clock = on_match, clock
        self._guests: list[Guest] = []
        self._coming: Match | None = None
        self._stranded = False
        """Whether the match that the last one travels to could not be loaded."""
        self._closed = False
        # All its clients may share one address, which still cannot take every connection.
        limits = Limits(
            connections=max_clients + _SPARE_CONNECTIONS,
            per_address=max_clients + _SPARE_CONNECTIONS // 4,
            idle_seconds=LOADING_SECONDS,
            client_message_bytes=4 * MAX_CLIENT_MESSAGE,
        )
        self._listener = Listener(
            identity or Identity.load(), host, port, limits=limits, clock=clock, socket=socket
        )
        try:
            self._hosted = self._host(self._open(seed=seed), mapped=self._mapped)
        except BaseException:
            self._listener.close("the server could not start")
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def match(self) -> Match:
        """The one being played. It is closed when the next takes its place."""
        return self._hosted.match

    @property
    def address(self) -> str:
        """What a client connects to: `HOST:PORT#FINGERPRINT`."""
        return str(self._listener.address)

    @property
    def port(self) -> int:
        return self._listener.address.port

    @property
    def fingerprint(self) -> str:
        return self._listener.address.fingerprint or ""

    @property
    def players(self) -> tuple[Player, ...]:
        """Those whom clients are playing."""
        return tuple(guest.play.player for guest in self._guests if guest.play)

    def run(self, stop: threading.Event) -> None:
        """Serve in real time until `stop` is set."""
        while not stop.is_set():
            # What arrives meanwhile waits in the socket: one wake-up a tick is far cheaper.
            time.sleep(self.poll())

    def poll(self) -> float:
        """Receive, run the ticks that are due, and send. Gives the seconds until the next."""
        if self._closed:
            raise SheliakError("this server is closed")
        now = self._clock()
        self._guests += [Guest(peer, now) for peer in self._listener.poll(flush=False)]
        for guest in tuple(self._guests):
            try:
                self._attend(guest, now)
            except SheliakError as error:
                self._drop(guest, str(error))
        if self._hosted.over:
            self._load_next()
        else:
            self._play(now)
        self._listener.flush()
        return 0.0 if self._hosted.over else max(self._due - self._clock(), 0.0)

    def close(self, reason: str = "the server has stopped") -> None:
        """Tell the clients, and free the port and the match."""
        if not self._closed:
            self._closed = True
            self._guests.clear()
            self._listener.close(reason)
            self._hosted.close()
            if self._coming is not None:
                self._coming.close()

    def _host(self, match: Match, *, mapped: bool) -> HostedMatch:
        try:
            if (self._wait_for or 0) > (most := match.experience.max_players) and not self._matches:
                raise SheliakError(
                    f"{match.experience_id} cannot wait for more than {most} players"
                )
            if self._on_match is not None:
                self._on_match(match)
            self._matches += 1
            hosted = HostedMatch(
                match, self._catalog, self._matches, mapped=mapped, most_clients=self._max_clients
            )
        except BaseException:
            match.close()
            raise
        log.info("match %d: %s, seed %d", self._matches, match.experience_id, match.seed)
        self._due = self._opened = self._clock()
        return hosted

    def _load_next(self) -> None:
        trip = self.match.trip
        if trip is None or self._stranded:
            self._load_more(travelled=False)
            return
        try:
            self._load_more(travelled=True)
        except Exception as error:
            # One broken level must not end a server whose own experience loads.
            self._coming, self._stranded = None, True
            log.error(
                "cannot travel to %s, so the server starts again: %s",
                trip.experience,
                error,
                exc_info=not isinstance(error, SheliakError),
            )

    def _load_more(self, *, travelled: bool) -> None:
        last = self._hosted
        if self._coming is None:
            opener = last.match.follow if travelled else self._open
            self._coming = opener(seed=self._seed + self._matches, wait=False)
        if not self._coming.load_more(0.02):
            return
        match, self._coming = self._coming, None
        self._hosted = self._host(match, mapped=self._mapped and not travelled)
        self._stranded = False
        if travelled:
            self._hosted.seats.welcome_travellers(last.seats.owners)
        for guest in self._guests:
            last.unseat(guest)
            if guest.token:
                self._hosted.offer(guest, self._opened)
        last.close()

    def _play(self, now: float) -> None:
        hosted, step = self._hosted, 1 / self.match.tick_rate
        if not (hosted.started or self._may_start(now)):
            self._due = now + step
            return
        if not hosted.started:
            hosted.started, self._due = True, now
        for guest in tuple(self._guests):
            if guest.ready and guest.play is None and not hosted.match.finished:
                try:
                    hosted.seat(guest, now)
                    log.info("%s joined", guest)
                except SheliakError as error:
                    self._drop(guest, str(error))
        # A server that cannot keep up slows its match, and does not race to make up for it.
        self._due = max(self._due, now - (_MOST_TICKS_AT_ONCE - 1) * step)
        plays = [guest.play for guest in self._guests if guest.play]
        before = self._due
        while self._due <= now + 1e-6 and not hosted.over:
            self._due += step
            hosted.tick(plays)
        # Ticks that are caught up on share a frame, so a server that is late has less to do.
        if self._due > before:
            hosted.send(plays)

    def _may_start(self, now: float) -> bool:
        hosted = self._hosted
        admitted = [guest for guest in self._guests if guest.token]
        ready = sum(guest.ready for guest in admitted)
        wanted = int(hosted.needs_a_human) if self._wait_for is None else self._wait_for
        if hosted.match.game.arrival is not None:
            wanted = min(wanted, len(admitted))
        loading = any(not one.ready and one.silence(now) <= SILENT_SECONDS for one in admitted)
        return ready >= wanted and (not loading or now > self._opened + HOLD_SECONDS)

    def _attend(self, guest: Guest, now: float) -> None:
        """Raises to have the guest dropped."""
        peer = guest.peer
        if peer.closed is not None:
            raise SheliakError(peer.closed.reason)
        for data in peer.take_messages():
            if guest.token:
                self._obey(guest, data)
            else:
                self._let_in(guest, admit(guest, data, self._gate, now), now)
        datagrams, waited = peer.take_datagrams(), now - guest.since
        if guest.play is not None:
            if guest.play.receive(datagrams, now):
                guest.since = now
            elif waited > SILENT_SECONDS and not self._hosted.over:
                raise SheliakError(f"nothing came from you for {SILENT_SECONDS:.0f} seconds")
            if not guest.play.player.attached:
                raise SheliakError("the game removed you from the match")
        elif not guest.token:
            if waited > GREETING_SECONDS:
                raise SheliakError("you sent no greeting")
            strangers = [g for g in self._guests if not g.token and g.origin == guest.origin]
            if len(strangers) > _MOST_STRANGERS:
                raise SheliakError("the server has too many connections from your address")
        elif not guest.ready:
            if waited > LOADING_SECONDS:
                raise SheliakError(f"loading took over {LOADING_SECONDS:.0f} seconds")
        elif peer.silence > SILENT_SECONDS:
            raise SheliakError(f"nothing came from you for {SILENT_SECONDS:.0f} seconds")

    def _let_in(self, guest: Guest, claimed: bytes, now: float) -> None:
        holder = next((one for one in self._guests if claimed and one.token == claimed), None)
        if holder and holder.silence(now) > _GONE_SECONDS and self._hosted.seats.holds(claimed):
            self._drop(holder, "you joined again from somewhere else")
            holder = None
        admitted = [one for one in self._guests if one.token]
        if len(admitted) >= self._max_clients:
            # Loading can stall a client for minutes, so one that is silent goes only for another.
            quiet = [g for g in admitted if not g.ready and g.silence(now) > SILENT_SECONDS]
            if not quiet:
                raise SheliakError(f"the server is full, with {self._max_clients} clients")
            gone = max(quiet, key=lambda one: one.silence(now))
            self._drop(gone, "the server is full, and nothing came from you while you loaded")
        returning = holder is None and self._hosted.seats.holds(claimed)
        guest.token = claimed if returning else new_token()
        guest.since = now
        self._hosted.offer(guest, now)

    def _obey(self, guest: Guest, data: bytes) -> None:
        message, hosted = read_client_message(data), self._hosted
        guest.hear(len(data), self._clock())
        if not isinstance(message, Ready | Ask):
            raise WireError("you greeted the server twice")
        if message.number != hosted.number:
            return
        if isinstance(message, Ready):
            if message.digest != hosted.digest:
                raise SheliakError("your content is not the server's")
            guest.ready = True
        elif guest.play is not None and not hosted.match.finished:
            guest.play.commands.ask(message.request)

    def _drop(self, guest: Guest, reason: str) -> None:
        if guest in self._guests:
            reason = printable(reason)
            log.info("%s %s: %s", guest, "left" if guest.token else "was turned away", reason)
            self._guests.remove(guest)
            self._hosted.unseat(guest)
            guest.peer.close(reason)
