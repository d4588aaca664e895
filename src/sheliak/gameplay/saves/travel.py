"""Travel: a match ends with a trip, and another begins with it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sheliak.core import SheliakError

from ..players import Player
from ..roster import BOT, Slot
from .capture import Capture, checked_parts
from .fields import from_plain, to_plain
from .restore import Restoration, check
from .slot_format import FORMAT, KIND, SavedPlayer, SavedSlot, decode, encode

if TYPE_CHECKING:
    from ..game import Game


@dataclass(frozen=True)
class Trip:
    """Where the players go, and all that they take. It is plain data, so it can be recorded."""

    experience: str
    luggage: bytes
    """In the format of a slot."""

    def data(self, kind: Any = Any) -> Any:
        """What `travel` was given, as a `kind`; None if nothing was."""
        plain = decode(self.luggage).data
        return None if plain is None else from_plain(plain, kind, "the trip's data")


def depart(game: "Game", experience: str, carry: Iterable[str], data: Any) -> Trip:
    feature, catalog = game.experience.id.partition(":")[0], game.library.catalog
    own = f"{feature}:experiences/{experience}".lower()
    destination = own if own in catalog.ids("experiences") else experience
    destination = catalog.resolve(destination, "experiences")
    players = list(game.players.values())
    state = Capture(game, players, checked_parts(carry), rules=True, world=False).take()
    plain = to_plain(data, type(data), "the trip's data")
    return Trip(destination, encode(SavedSlot(KIND, FORMAT, state, data=plain)))


def arrive(game: "Game", trip: Trip) -> None:
    """Join the travellers, humans first. Bots stay behind if there is no room for them."""
    experience = game.experience
    try:
        snapshot = decode(trip.luggage).state
        check(game, snapshot)
    except SheliakError as error:
        raise SheliakError(f"cannot travel to {experience.id}: {error}") from None
    game.arrival = trip
    seats: dict[Player, SavedPlayer] = {}
    for saved in sorted(snapshot.players, key=lambda saved: saved.bot):
        team = saved.state.team
        if team is not None and team > experience.joinable_teams:
            team = None
        if not saved.bot:
            seats[game.seating.seat_human(saved.name, team)] = saved
        elif experience.bots is not None and len(game.players) < experience.max_players:
            bot = Slot(name=saved.name, team=team, controller=BOT, skill=saved.skill or None)
            seats[game.seating.seat(bot)] = saved
    game.saves.follow(Restoration(game, snapshot)).begin(seats)
