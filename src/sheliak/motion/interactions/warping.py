"""Warping: where a take is laid in the world, and how its members are drawn onto it."""

from collections.abc import Sequence
from itertools import combinations
from math import atan2, cos, degrees, hypot, radians, sin

from ...core import Triple, wrap_angle
from .availability import eased
from .database import InteractionDatabase

# Turning on the spot by a radian is as bad as sliding this many metres.
TURN_LEVER = 0.4
_UNMOVED = 1e12


class Warp:
    """Lays a take where it needs the least correction. Placements are x, y and yaw."""

    def __init__(
        self, database: InteractionDatabase, take: str, time: float, placements: Sequence[Triple]
    ) -> None:
        self._database = database
        self._parts = database.parts(take)
        self._start = time
        self._pairs = tuple(combinations(range(len(placements)), 2))
        self.seconds = self._parts[0].seconds
        roots = [part.root_at(time) for part in self._parts]
        heaviest = max(database.warp_weights)
        firmness = [heaviest / share if share else _UNMOVED for share in database.warp_weights]
        self._from, self._to = _centre(roots, firmness), _centre(placements, firmness)
        along = across = 0.0
        for firm, root, placement in zip(firmness, roots, placements, strict=True):
            ax, ay = root[0] - self._from[0], root[1] - self._from[1]
            bx, by = placement[0] - self._to[0], placement[1] - self._to[1]
            turn = radians(placement[2] - root[2])
            along += firm * (ax * bx + ay * by + TURN_LEVER**2 * cos(turn))
            across += firm * (ax * by - ay * bx + TURN_LEVER**2 * sin(turn))
        angle = atan2(across, along)
        self._turn, self._sin, self._cos = degrees(angle), sin(angle), cos(angle)
        self._errors = [
            (actual[0] - x, actual[1] - y, wrap_angle(actual[2] - yaw))
            for actual, (x, y, yaw) in zip(placements, self.laid(time), strict=True)
        ]

    def laid(self, time: float) -> list[Triple]:
        """Each role's placement in the take as it is laid."""
        s, c, (from_x, from_y), (to_x, to_y) = self._sin, self._cos, self._from, self._to
        placements = []
        for part in self._parts:
            x, y, yaw = part.root_at(time)
            x, y = x - from_x, y - from_y
            yaw = wrap_angle(yaw + self._turn)
            placements.append((to_x + x * c - y * s, to_y + x * s + y * c, yaw))
        return placements

    def targets(self, time: float, laid: list[Triple]) -> list[Triple]:
        """Where each member should be: from where it started, more and more onto `laid(time)`."""
        left = 1.0 - eased((time - self._start) / self._database.warp_seconds)
        if not left:
            return laid
        return [
            (x + dx * left, y + dy * left, wrap_angle(yaw + turn * left))
            for (x, y, yaw), (dx, dy, turn) in zip(laid, self._errors, strict=True)
        ]

    def misfit(self, placements: Sequence[Triple], laid: Sequence[Triple]) -> float:
        """The placement's share of a search's cost."""
        weights, total = self._database.weights, 0.0
        for first, second in self._pairs:
            a, b, laid_a, laid_b = placements[first], placements[second], laid[first], laid[second]
            x, y, laid_x, laid_y = (
                b[0] - a[0],
                b[1] - a[1],
                laid_b[0] - laid_a[0],
                laid_b[1] - laid_a[1],
            )
            gap = hypot(x, y) - hypot(laid_x, laid_y)
            swing = atan2(y, x) - atan2(laid_y, laid_x)
            aligned = cos(swing - radians(a[2] - laid_a[2])) + cos(
                swing - radians(b[2] - laid_b[2])
            )
            total += weights.distance * gap * gap + weights.facing * (2.0 - aligned)
        return total / len(self._pairs)


def _centre(placements: Sequence[Triple], weights: Sequence[float]) -> tuple[float, float]:
    x, y = (sum(w * p[axis] for w, p in zip(weights, placements, strict=True)) for axis in (0, 1))
    return x / sum(weights), y / sum(weights)
