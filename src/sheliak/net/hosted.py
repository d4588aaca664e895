"""One match as a server runs it: waiting for players, playing, and showing its end."""

from functools import cached_property

from sheliak.content import Catalog
from sheliak.match import Match
from sheliak.match.contents import contents_of
from sheliak.match.deltas import Broadcast

from .guest import Guest, Play
from .protocol import Offer, write_message
from .seats import Seats

_ENDING_SECONDS = 1.0
"""How long the last frame is sent for, so that no loss hides it."""


class HostedMatch:
    """`catalog` is the match's before any other map was put in, as a client's is."""

    def __init__(
        self, match: Match, catalog: Catalog, number: int, *, mapped: bool, most_clients: int
    ) -> None:
        self.match = match
        self.number = number % 256
        self.seats = Seats(match, most_clients)
        self.started = False
        self._mapped = mapped
        self._broadcast = Broadcast(match.game)
        self._ending_ticks = round(_ENDING_SECONDS * match.tick_rate)
        used = {asset_id.partition(":")[0] for asset_id in match.game.library.loaded}
        self._contents = contents_of(catalog, catalog.with_dependencies(sorted(used)))

    @cached_property
    def digest(self) -> bytes:
        return self._contents.digest()

    @property
    def over(self) -> bool:
        return self._ending_ticks <= 0

    @property
    def needs_a_human(self) -> bool:
        """Whether its bots are not meant to play it by themselves while people are expected."""
        bots = self.match.experience.bots
        return bots is None or not bots.with_humans

    def offer(self, guest: Guest, now: float) -> None:
        match = self.match
        # The time to load runs on through the next offer, or short matches would never end it.
        if guest.ready:
            guest.ready, guest.since = False, now
        offer = Offer(
            self.number,
            match.experience_id,
            match.experience.map.id,
            self._mapped,
            match.tick_rate,
            self._contents,
            guest.token,
        )
        guest.peer.send_message(write_message(offer))

    def seat(self, guest: Guest, now: float) -> None:
        player = self.seats.take(guest.token, guest.name)
        tags = self.match.catalog.tags
        guest.play = Play(guest.peer, self.number, player, self._broadcast, tags, now)
        guest.since = now

    def unseat(self, guest: Guest) -> None:
        if guest.play is not None:
            guest.play.close()
            guest.play = None
            # After the end the humans stay as they were, which is how they travel.
            if not self.match.finished:
                self.seats.vacate(guest.token)

    def tick(self, plays: list[Play]) -> None:
        match = self.match
        if match.finished:
            self._ending_ticks -= 1
        else:
            self.seats.expire()
            tick = match.tick
            match.step({play.player: play.command(tick) for play in plays if play.player.attached})

    def send(self, plays: list[Play]) -> None:
        """One frame each, of all the ticks since the last."""
        self._broadcast.capture()
        for play in plays:
            play.send()

    def close(self) -> None:
        self._broadcast.close()
        self.match.close()
