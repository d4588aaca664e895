"""A match in the window's own process, linked to a replica for each player."""

from collections.abc import Sequence
from pathlib import Path

from sheliak.content import Catalog
from sheliak.core import HandleGroup, SheliakError
from sheliak.gameplay.roster import HUMAN, Slot
from sheliak.gameplay.saves.store import SaveSource
from sheliak.gameplay.saves.travel import Trip
from sheliak.match import Match, Replica
from sheliak.net import Link

from .assets import Assets
from .feed import Commands, Feed


def not_for_two(experience: str) -> SheliakError:
    return SheliakError(
        f"{experience} is for one player a window: it has no AllowSplitScreen action"
    )


class LocalFeed(Feed):
    """With no `players`, the viewer looks over the shoulder of the first bot."""

    match: Match

    def __init__(
        self,
        assets: Assets,
        catalog: Catalog,
        experience: str,
        *,
        map: str | None = None,
        players: Sequence[str] = (),
        seed: int = 0,
        bots: int | None = None,
        skill: Sequence[str] | None = None,
        roster: Sequence[Slot] | None = None,
        latency: float = 0.0,
        saves: SaveSource = None,
        arrival: Trip | None = None,
        record: Path | None = None,
    ) -> None:
        self._human, self._latency = bool(players), latency
        if roster is not None:
            # The viewers are the match's first players.
            roster = [*(Slot(name, controller=HUMAN) for name in players), *roster]
        with HandleGroup() as parts:
            self.match = parts.add(
                Match(
                    experience,
                    map=map,
                    seed=seed,
                    bots=bots,
                    skill=skill,
                    players=players if roster is None else (),
                    roster=roster,
                    saves=saves,
                    arrival=arrival,
                    record=record,
                    catalog=catalog,
                    wait=False,
                )
            )
            catalog, predict = self.match.catalog, latency > 0
            # What is built for the first replica serves the second too.
            replicas = [
                parts.add(Replica(catalog, experience, predict=predict, jobs=jobs, wait=False))
                for jobs in (assets.jobs, *(None for _ in players[1:]))
            ]
            self._parts = parts.move()
        super().__init__(self.match.experience_id, replicas, assets)
        self._loaders.insert(0, self.match.game.loader)

    def load_more(self, seconds: float) -> bool:
        if not self.match.load_more(seconds):
            return False
        if len(self.replicas) > self.match.game.local_players:
            raise not_for_two(self.experience_id)
        return super().load_more(seconds)

    def start(self) -> None:
        players = self.match.players
        link = Link(self.match, self.replicas[0], next(iter(players), None), self._latency)
        self._link = self._parts.add(link)
        for replica, player in zip(self.replicas[1:], players[1:], strict=False):
            link.add(replica, player)

    def advance(self, dt: float, commands: Commands) -> None:
        for _ in range(self._due_ticks(dt)):
            self._link.tick(*(commands() if self._human else ()))

    def close(self) -> None:
        self._parts.close()
