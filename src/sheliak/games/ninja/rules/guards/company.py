"""Which parts of the level have a player in or beside them."""

from itertools import product

from sheliak.core import Scene, Vec3
from sheliak.gameplay import Game

_BESIDE = tuple(product((-1, 0, 1), repeat=2))


class Company:
    """Worked out once a tick for all guards, so that each pays the same however many play."""

    def __init__(self, scene: Scene) -> None:
        self._clock = scene.clock
        self._players = scene.get(Game).players
        self._tick = -1
        self._cells: dict[float, set[tuple[float, float]]] = {}
        scene.provide(Company, self)

    def is_near(self, place: Vec3, reach: float) -> bool:
        """True if a player is within reach, and perhaps if one is a little farther."""
        if self._tick != self._clock.tick:
            self._tick, self._cells = self._clock.tick, {}
        if (cells := self._cells.get(reach)) is None:
            places = [pawn.position for one in self._players.values() if (pawn := one.pawn)]
            cells = self._cells[reach] = {
                (x // reach + right, y // reach + up) for x, y, _ in places for right, up in _BESIDE
            }
        return (place[0] // reach, place[1] // reach) in cells
