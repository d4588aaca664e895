"""What a local match is opened with, kept so that it can be opened again."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from sheliak.content import Catalog, Listing
from sheliak.gameplay.roster import Slot
from sheliak.gameplay.saves.travel import Trip

from ..assets import Assets
from ..local_feed import LocalFeed
from ..menu import FRONT_END

_SECOND_PLAYER = "Player 2"


@dataclass(frozen=True)
class Launch:
    experience: str = FRONT_END
    listing: Listing | None = None
    """The one that was chosen, which gives a map unless there is one here."""
    map: str | None = None
    bots: int | None = None
    skill: Sequence[str] | None = None
    seed: int | None = None
    """With none, each opening draws its own."""
    players: int = 1
    roster: Sequence[Slot] | None = None
    arrival: Trip | None = None

    def completed(self, usual: Listing | None) -> Self:
        """With what its listing adds. `usual` stands in for one, but for the map."""
        map, bots, listing = self.map, self.bots, self.listing or usual
        if map is None and self.listing is not None and self.listing.map is not None:
            map = self.listing.map.id
        if self.roster is not None:
            bots = bots or 0
        if bots is None and self.arrival is None and listing and listing.bots is not None:
            bots = max(listing.bots - (self.players - 1), 0)
        return replace(self, listing=listing, map=map, bots=bots)

    def feed(
        self,
        assets: Assets,
        catalog: Catalog,
        *,
        name: str,
        latency: float,
        saves: Path | None,
        record: Path | None,
    ) -> LocalFeed:
        return LocalFeed(
            assets,
            catalog,
            catalog.resolve(self.experience, "experiences"),
            map=self.map,
            players=(name, _SECOND_PLAYER)[: self.players],
            seed=secrets.randbits(31) if self.seed is None else self.seed,
            bots=self.bots,
            skill=self.skill,
            roster=self.roster,
            latency=latency,
            saves=saves,
            arrival=self.arrival,
            record=record,
        )
