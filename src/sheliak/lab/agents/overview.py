"""The whole match as one vector, for a critic that may know more than any agent."""

import numpy as np
from gymnasium import spaces

from sheliak.core import Actor
from sheliak.gameplay.game import Game
from sheliak.gameplay.health import Health, is_alive
from sheliak.physics import Movement

from .layout import Layout
from .options import Vector

_PAWN = (
    *("alive", "team", "health", "place.x", "place.y", "place.z"),
    *("speed.x", "speed.y", "speed.z", "facing.x", "facing.y"),
)
_FEWEST_OTHERS = 8
_SPEED = 20.0


class Overview:
    """Time, scores, each player's pawn (agents first), then the oldest pawns of no player."""

    def __init__(self, game: Game, layout: Layout) -> None:
        self._bounds, self._teams = layout.bounds, len(game.experience.teams)
        self._players = len(game.players)
        others = max(len(_unowned(game)), _FEWEST_OTHERS)
        rows = [f"player.{n}" for n in range(self._players)] + [f"other.{n}" for n in range(others)]
        scores = (f"score.{team}" for team in range(1, self._teams + 1))
        self.names = ("time", *scores, *(f"{row}.{part}" for row in rows for part in _PAWN))
        self.space = spaces.Box(-1.0, 1.0, (len(self.names),), np.float32)

    def state(self, game: Game, progress: float) -> Vector:
        state = np.zeros(len(self.names), np.float32)
        state[0] = progress
        for team in range(1, self._teams + 1):
            score = game.state.scores.get(team, 0)
            state[team] = score / (game.state.target or abs(score) + 10)
        pawns = [player.pawn for player in game.players.values()][: self._players]
        pawns += [*[None] * (self._players - len(pawns)), *_unowned(game)]
        for row, pawn in zip(state[1 + self._teams :].reshape(-1, len(_PAWN)), pawns, strict=False):
            if pawn is not None and is_alive(pawn):
                health, body = pawn.find(Health), pawn.find(Movement)
                row[:3] = 1.0, (pawn.team or 0) / self._teams, health.fraction if health else 1.0
                row[3:6] = (np.array(pawn.position) - self._bounds[0]) / self._bounds[1]
                row[6:9] = np.array(body.velocity) / _SPEED if body else 0.0
                row[9:] = pawn.forward[:2]
        return state.clip(-1.0, 1.0)


def _unowned(game: Game) -> list[Actor]:
    return [pawn for pawn in game.living() if pawn.owner is None]
