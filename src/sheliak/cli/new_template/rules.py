"""The one rule that data does not cover. Data may name any component that is defined here."""

from collections import Counter

from sheliak import Scoring, Script, Zone


class Hill(Script):
    """The team with the most players on the hill holds it, and scores."""

    seconds_per_point: float = 1.0  # An annotated field is a setting: see actors/hill.toml.

    def on_start(self) -> None:
        self.every(self.seconds_per_point, self.award_point)

    def award_point(self) -> None:
        crowd = Counter(pawn.team for pawn in self.actor.get(Zone).occupants)
        leaders = [team for team in crowd if crowd[team] == max(crowd.values())]
        self.actor.team = leaders[0] if len(leaders) == 1 else None
        if self.game.phases.is_active("Game.Playing"):
            self.game.state.actor.get(Scoring).add_score(self.actor.team)
