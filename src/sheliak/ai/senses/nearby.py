"""Finds who may be near a place without asking everyone, so that crowds cost no more per head."""

from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

from sheliak.core import Actor

from .targets import Affiliation, affiliation

FEW = 16
"""Up to so many, asking everyone is quicker."""
_CELL = 24.0

_T = TypeVar("_T")


class Nearby(Generic[_T]):
    """A snapshot of where some actors are, by team and by cell. Each carries a value."""

    def __init__(self, entries: Iterable[tuple[Actor, _T]]) -> None:
        self._entries = list(entries)
        self._teams: dict[int | None, list[int]] = {}
        self._cells: dict[int | None, dict[tuple[float, float], list[int]]] = {}
        for index, (actor, _) in enumerate(self._entries):
            self._teams.setdefault(actor.team, []).append(index)

    def around(
        self, x: float, y: float, reach: float, team: int | None, wanted: Sequence[Affiliation]
    ) -> list[tuple[Actor, _T]]:
        """All within reach whom that team wants, and perhaps more, in their first order."""
        found: list[int] = []
        for other, members in self._teams.items():
            if affiliation(team, other) not in wanted:
                continue
            if len(members) <= max(FEW, (2.0 * reach / _CELL + 1.0) ** 2):
                found += members
                continue
            cells = self._cells.get(other) or self._sort(other)
            rows = range(int((y - reach) // _CELL), int((y + reach) // _CELL) + 1)
            for column in range(int((x - reach) // _CELL), int((x + reach) // _CELL) + 1):
                for row in rows:
                    found += cells.get((column, row), ())
        found.sort()
        return [self._entries[index] for index in found]

    def _sort(self, team: int | None) -> dict[tuple[float, float], list[int]]:
        cells: dict[tuple[float, float], list[int]] = {}
        for index in self._teams[team]:
            x, y, _ = self._entries[index][0].position
            cells.setdefault((x // _CELL, y // _CELL), []).append(index)
        self._cells[team] = cells
        return cells
