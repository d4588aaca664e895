"""How Elimination is scored."""

from sheliak.gameplay import Player, Scoring


class EliminationScoring(Scoring):
    """Each enemy killed scores one for the killer's team."""

    def on_kill(self, killer: Player, victim: Player | None) -> None:
        self.add_score(killer.team)
