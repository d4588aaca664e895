"""The feature's classes, and how Elimination is scored."""

from sheliak.gameplay import Player, Scoring

from .accolades import Accolades, Award
from .control import ControlScoring
from .control_points import ControlPoint, ControlReport


class EliminationScoring(Scoring):
    """Each enemy killed scores one for the killer's team."""

    def on_kill(self, killer: Player, victim: Player | None) -> None:
        self.add_score(killer.team)


CLASSES = (Accolades, Award, ControlPoint, ControlReport, ControlScoring, EliminationScoring)
