"""Where a query's points come from."""

from collections.abc import Sequence
from math import cos, radians, sin
from typing import Annotated, Self

from pydantic import Field, model_validator

from sheliak.content import Definition
from sheliak.core import SheliakError, Triple

from .situation import QUERIER, Place, Situation

MAX_POINTS = 4096
_Metres = Annotated[float, Field(gt=0, le=10_000)]
_Reach = Annotated[float, Field(ge=0, le=100)]


class PointGenerator(Definition):
    """Subclass it and define `points`."""

    around: Place = QUERIER

    @model_validator(mode="after")
    def _makes_points(self) -> Self:
        if type(self).points is PointGenerator.points:
            raise ValueError('a generator needs a type, such as type = "RingPoints"')
        return self

    def points(self, situation: Situation) -> Sequence[Triple]:
        raise NotImplementedError


class RingPoints(PointGenerator):
    """`count` points on each ring, from +Y round to the left."""

    radii: Annotated[tuple[_Metres, ...], Field(min_length=1, max_length=16)]
    count: Annotated[int, Field(ge=1, le=256)] = 8
    snap: _Reach = 2.0
    """Points move this far to reach the navmesh, or are dropped. Zero leaves them be."""

    def points(self, situation: Situation) -> Sequence[Triple]:
        x, y, z = situation[self.around]
        angles = [radians(360.0 * index / self.count) for index in range(self.count)]
        ring = [(x - r * sin(a), y + r * cos(a), z) for r in self.radii for a in angles]
        return _on_navmesh(ring, situation, self.snap)


class GridPoints(PointGenerator):
    """A square that reaches `extent` each way, row by row from its least x and y."""

    extent: _Metres
    spacing: Annotated[float, Field(ge=0.001, le=10_000)] = 1.0
    snap: _Reach = 2.0

    @model_validator(mode="after")
    def _is_bounded(self) -> Self:
        if (count := (2 * self._steps() + 1) ** 2) > MAX_POINTS:
            raise ValueError(f"a query has at most {MAX_POINTS} points, but this grid has {count}")
        return self

    def _steps(self) -> int:
        return int(self.extent / self.spacing + 1e-9)

    def points(self, situation: Situation) -> Sequence[Triple]:
        x, y, z = situation[self.around]
        offsets = [step * self.spacing for step in range(-self._steps(), self._steps() + 1)]
        grid = [(x + across, y + along, z) for along in offsets for across in offsets]
        return _on_navmesh(grid, situation, self.snap)


class NavMeshPoints(PointGenerator):
    """Random points that the querier can walk to, on any storey."""

    count: Annotated[int, Field(ge=1, le=MAX_POINTS)] = 8
    radius: _Metres | None = None
    """Seen from above. With none, they lie anywhere."""

    def points(self, situation: Situation) -> Sequence[Triple]:
        navmesh, random, radius = situation.navmesh, situation.random, self.radius
        if navmesh is None:
            raise SheliakError("NavMeshPoints needs a navmesh, but the situation has none")
        start, centre = situation.querier, None if radius is None else situation[self.around]
        drawn = (navmesh.random_point(random, start, centre, radius) for _ in range(self.count))
        return [point for point in drawn if point is not None]


def _on_navmesh(points: Sequence[Triple], situation: Situation, reach: float) -> Sequence[Triple]:
    if situation.navmesh is None or not reach:
        return points
    nearest = situation.navmesh.nearest
    return [moved for point in points if (moved := nearest(point, reach)) is not None]
