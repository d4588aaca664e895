"""Curves that designers tune: straight lines between points, flat beyond the ends."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import pairwise
from math import inf
from typing import Any

from pydantic import GetCoreSchemaHandler
from pydantic_core import CoreSchema, core_schema


class Curve(tuple[tuple[float, float], ...]):
    """In data, a list of `[x, y]` points with rising x, or one number for a constant."""

    __slots__ = ()

    def __new__(cls, points: float | Iterable[Iterable[float]]) -> "Curve":
        listed = [(0.0, points)] if isinstance(points, int | float) else points
        pairs = [(float(x), float(y)) for x, y in listed]
        if not pairs:
            raise ValueError("a curve needs at least one [x, y] point")
        if any(left[0] >= right[0] for left, right in pairwise(pairs)):
            raise ValueError("a curve's x values must rise")
        return super().__new__(cls, pairs)

    def __call__(self, x: float) -> float:
        if x <= self[0][0]:
            return self[0][1]
        if x >= self[-1][0]:
            return self[-1][1]
        after = bisect_right(self, (x, inf))
        (x0, y0), (x1, y1) = self[after - 1], self[after]
        return y0 + (y1 - y0) * (x - x0) / (x1 - x0)

    @classmethod
    def __get_pydantic_core_schema__(cls, _: Any, __: GetCoreSchemaHandler) -> CoreSchema:
        number = core_schema.float_schema(allow_inf_nan=False, strict=True)
        points = core_schema.tuple_schema(
            [core_schema.tuple_schema([number, number])], variadic_item_index=0
        )
        return core_schema.no_info_before_validator_function(
            lambda value: [(0.0, value)] if isinstance(value, int | float) else value,
            core_schema.no_info_after_validator_function(cls, points),
        )
