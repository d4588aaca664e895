"""The query asset, and what running one gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

from pydantic import Field

from sheliak.content import Definition
from sheliak.core import SheliakError, Triple, Vec3

from .criteria import Criterion
from .generators import PointGenerator
from .situation import QUERIER, Situation, places_named

# Sums of scores are inexact.
_SLACK = 1e-9


class Query(Definition):
    """Finds a place: makes points, then filters and scores them."""

    asset_type = "queries"

    generator: PointGenerator
    tests: Annotated[tuple[Criterion, ...], Field(max_length=32)] = ()
    near_best: Annotated[float, Field(ge=0, le=1)] = 0.0
    """Pick at random among the scores within this share of the best. Zero picks the best."""

    @cached_property
    def places(self) -> tuple[str, ...]:
        """What a situation must name besides the querier, in lower case."""
        names = (name for part in (self.generator, *self.tests) for name in places_named(part))
        return tuple(name for name in dict.fromkeys(names) if name != QUERIER)

    @cached_property
    def _order(self) -> tuple[tuple[int, Criterion, float, float], ...]:
        ranked = sorted(enumerate(self.tests), key=lambda it: (not it[1].filters, it[1].cost))
        return tuple((number, test, *test._bounds()) for number, test in ranked)

    def run(self, situation: Situation) -> "QueryResult":
        points = self.generator.points(situation)
        left = list(range(len(points)))
        measures: list[dict[int, float]] = [{} for _ in self.tests]
        dropped = [0] * len(self.tests)
        for number, test, least, most in self._order:
            if not left:
                break
            found = test.measure([points[index] for index in left], situation)
            if len(found) != len(left):
                raise SheliakError(f"{_title(test)} measured {len(found)} of {len(left)} points")
            measures[number] = kept = {
                index: measure
                for index, measure in zip(left, found, strict=True)
                if measure is not None and least <= measure <= most
            }
            dropped[number], left = len(left) - len(kept), list(kept)
        shares = [
            test._scores([kept[index] for index in left])
            if test.weight and left
            else [0.0] * len(left)
            for test, kept in zip(self.tests, measures, strict=True)
        ]
        totals = [sum(row) for row in zip(*shares, strict=True)] or [0.0] * len(left)
        scores = dict(zip(left, totals, strict=True))
        index = self._pick(scores, situation)
        return QueryResult(self, points, scores, index, measures, shares, dropped)

    def _pick(self, scores: dict[int, float], situation: Situation) -> int | None:
        if not scores:
            return None
        enough = max(scores.values()) * (1.0 - self.near_best) - _SLACK
        best = [index for index, score in scores.items() if score >= enough]
        return situation.random.choice(best) if self.near_best else best[0]


@dataclass(slots=True)
class QueryResult:
    query: Query
    points: Sequence[Triple]
    """All that were generated."""
    scores: dict[int, float]
    """The total of each point that passed the filters, by its index."""
    index: int | None
    """That of the point picked; None if none passed."""
    _measures: list[dict[int, float]]
    _shares: list[list[float]]
    _dropped: list[int]

    @property
    def point(self) -> Vec3 | None:
        return None if self.index is None else Vec3(*self.points[self.index])

    def breakdown(self, index: int) -> list[tuple[str, float, float]]:
        """Each test's name, measure and score, for a point that passed the filters."""
        if index not in self.scores:
            raise SheliakError(f"point {index} is not among those that passed the filters")
        row = list(self.scores).index(index)
        return [
            (_title(test), self._measures[number][index], self._shares[number][row])
            for number, test in enumerate(self.query.tests)
        ]

    def explain(self) -> str:
        """Which tests dropped how many points, and why the winner won."""
        losses = zip(self.query.tests, self._dropped, strict=True)
        lines = [f"{len(self.scores)} of {len(self.points)} points passed"]
        lines += [f"{_title(test)} dropped {count}" for test, count in losses if count]
        if self.index is not None:
            place = ", ".join(f"{round(part, 2) + 0.0:g}" for part in self.points[self.index])
            parts = self.breakdown(self.index)
            lines.append(f"({place}) won with {self.scores[self.index]:.2f}")
            lines += [f"{name} {measure:.3g} gave {score:.2f}" for name, measure, score in parts]
        return "; ".join(lines)


def _title(test: Criterion) -> str:
    return test.name or type(test).__name__
