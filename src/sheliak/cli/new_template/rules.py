"""The one rule that data does not cover. Data may name any component that is defined here."""

from collections import Counter

from sheliak.core import Component
from sheliak.gameplay import Game, Scoring, Zone


class Hill(Component):
    """The team with the most players on the hill holds it, and scores."""

    authority_only = True

    seconds_per_point: float = 1.0  # An annotated field is a setting: see actors/hill.toml.

    def on_attach(self) -> None:
        self.start(self.keep_score())

    async def keep_score(self) -> None:
        game = self.scene.get(Game)
        while True:
            await self.scene.clock.wait(self.seconds_per_point)
            crowd = Counter(pawn.team for pawn in self.actor.get(Zone).occupants)
            leaders = [team for team in crowd if crowd[team] == max(crowd.values())]
            self.actor.team = leaders[0] if len(leaders) == 1 else None
            if game.phases.is_active("Game.Playing"):
                game.state.actor.get(Scoring).add_score(self.actor.team)
