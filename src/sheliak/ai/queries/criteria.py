"""The tests of a query. Each measures the points, and then filters them, scores them, or both."""

from collections.abc import Sequence
from itertools import pairwise
from math import atan2, degrees, dist
from typing import Annotated, ClassVar, Self

import numpy as np
from pydantic import Field, model_validator

from sheliak.content import Definition
from sheliak.core import Triple

from .situation import QUERIER, Place, Situation

_Number = Annotated[float, Field(ge=-1e9, le=1e9)]
_Height = Annotated[float, Field(ge=-100, le=100)]
Measures = Sequence[float | None]


class Criterion(Definition):
    """Subclass it and define `measure`."""

    cost: ClassVar[int] = 1
    """Cheaper filters run first: 1 for arithmetic, 10 for a trace, 100 for a path."""
    yes_or_no: ClassVar[bool] = False
    """It measures 1 or 0. With no weight, it keeps only the points that measure 1."""

    name: Annotated[str, Field(max_length=100)] = ""
    min: _Number | None = None
    max: _Number | None = None
    weight: _Number = 0.0
    """What the highest measure adds to a score, the lowest adding 0. Negative prefers low ones."""
    ideal: _Number | None = None
    """Score by nearness to this measure instead."""
    scale: tuple[_Number, _Number] | None = None
    """The measures that count as lowest and highest. By default, those of the points left."""

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if type(self).measure is Criterion.measure:
            raise ValueError('a test needs a type, such as type = "Distance"')
        if not (self.weight or self.filters):
            raise ValueError("a test needs a weight to score by, or a min or max to filter by")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError(f"nothing is at least {self.min:g} and at most {self.max:g}")
        if self.scale is not None and self.scale[0] >= self.scale[1]:
            raise ValueError("a scale goes from a lower measure to a higher one")
        if not self.weight and (self.ideal, self.scale) != (None, None):
            raise ValueError("ideal and scale need a weight")
        return self

    @property
    def filters(self) -> bool:
        return self.min is not None or self.max is not None or (self.yes_or_no and not self.weight)

    def measure(self, points: Sequence[Triple], situation: Situation) -> Measures:
        """A number for each point. None drops the point."""
        raise NotImplementedError

    def _bounds(self) -> tuple[float, float]:
        least = 1.0 if self.yes_or_no and not self.weight and self.max is None else -1e300
        return least if self.min is None else self.min, 1e300 if self.max is None else self.max

    def _scores(self, measures: Sequence[float]) -> list[float]:
        scale = self.scale or ((0.0, 1.0) if self.yes_or_no else None)
        low, high = scale or (min(measures), max(measures))
        weight, ideal = self.weight, self.ideal
        if scale:
            measures = [low if m < low else high if m > high else m for m in measures]
        if ideal is not None:
            worst = max(ideal - low, high - ideal)
            shares = [1.0 - abs(m - ideal) / worst if worst else 1.0 for m in measures]
        elif high > low:
            shares = [(m - low) / (high - low) for m in measures]
        else:
            return [0.0] * len(measures)
        return [weight * s if weight > 0.0 else weight * (s - 1.0) for s in shares]


class Distance(Criterion):
    to: Place = QUERIER
    flat: bool = False
    """As seen from above."""

    def measure(self, points: Sequence[Triple], situation: Situation) -> Measures:
        place = situation[self.to]
        if self.flat:
            return [dist(point[:2], place[:2]) for point in points]
        return [dist(point, place) for point in points]


class Height(Criterion):
    above: Place = QUERIER

    def measure(self, points: Sequence[Triple], situation: Situation) -> Measures:
        floor = situation[self.above].z
        return [point[2] - floor for point in points]


class Angle(Criterion):
    """At one place, the angle between another and the point: 0 to 180, seen from above."""

    at: Place = QUERIER
    toward: Place

    def measure(self, points: Sequence[Triple], situation: Situation) -> Measures:
        x, y, _ = corner = situation[self.at]
        ahead_x, ahead_y, _ = situation[self.toward] - corner
        offsets = ((point[0] - x, point[1] - y) for point in points)
        return [
            degrees(atan2(abs(ahead_x * dy - ahead_y * dx), ahead_x * dx + ahead_y * dy + 0.0))
            for dx, dy in offsets
        ]


class Visible(Criterion):
    """Whether a clear line leads from an eye above a place to a spot above the point."""

    cost: ClassVar[int] = 10
    yes_or_no: ClassVar[bool] = True

    to: Place = QUERIER
    eye_height: _Height = 1.6
    height: _Height = 1.6

    def measure(self, points: Sequence[Triple], situation: Situation) -> Measures:
        x, y, z = situation[self.to]
        if situation.tracer is None:
            return [1.0] * len(points)
        eye, height = z + self.eye_height, self.height
        lines = np.array([(x, y, eye, p[0], p[1], p[2] + height) for p in points], np.float64)
        return [float(clear) for clear in situation.tracer.clear_lines(lines).tolist()]


class Hidden(Visible):
    """The opposite of `Visible`."""

    def measure(self, points: Sequence[Triple], situation: Situation) -> Measures:
        return [0.0 if seen else 1.0 for seen in super().measure(points, situation)]


class Reachable(Criterion):
    """Whether a path leads from a place to the point; if `straight`, one with no corner."""

    cost: ClassVar[int] = 5
    yes_or_no: ClassVar[bool] = True

    start: Place = QUERIER
    straight: bool = False

    def measure(self, points: Sequence[Triple], situation: Situation) -> Measures:
        start, navmesh = situation[self.start], situation.navmesh
        if navmesh is None:
            return [1.0] * len(points)
        leads = navmesh.walkable_line if self.straight else navmesh.reachable
        return [float(leads(start, point)) for point in points]


class PathLength(Criterion):
    """The length of the walk from a place. It drops the points that no path leads to."""

    cost: ClassVar[int] = 100

    start: Place = QUERIER

    def measure(self, points: Sequence[Triple], situation: Situation) -> Measures:
        start, navmesh = situation[self.start], situation.navmesh
        if navmesh is None:
            return [dist(start, point) for point in points]
        paths = (navmesh.find_path(start, point) for point in points)
        return [None if p is None else sum(dist(*leg) for leg in pairwise(p)) for p in paths]
