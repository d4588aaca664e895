"""The shape of the board, and how blasts cross it."""

from collections.abc import Container, Mapping
from functools import cached_property
from math import floor
from typing import Annotated

from pydantic import Field

from sheliak.content import Definition
from sheliak.core import Triple, Vec3

Cell = tuple[int, int]
WAYS = ((1, 0), (0, 1), (-1, 0), (0, -1))


class Grid(Definition):
    """It is centred on the origin, with a pillar wherever the column and the row are both odd."""

    columns: Annotated[int, Field(ge=3, le=41)] = 13
    rows: Annotated[int, Field(ge=3, le=41)] = 11
    cell_size: Annotated[float, Field(ge=0.5, le=10)] = 1.2

    @cached_property
    def neighbours(self) -> dict[Cell, tuple[Cell, ...]]:
        """Every cell that is no pillar, with those beside it."""
        cells = dict.fromkeys(
            (x, y) for y in range(self.rows) for x in range(self.columns) if not x % 2 & y % 2
        )
        return {
            (x, y): tuple(near for dx, dy in WAYS if (near := (x + dx, y + dy)) in cells)
            for x, y in cells
        }

    @cached_property
    def spiral(self) -> tuple[Cell, ...]:
        """The same cells, round and round from the rim to the middle."""
        order: dict[Cell, None] = {}
        x, y, way = 0, 0, 0
        for _ in range(self.columns * self.rows):
            order[x, y] = None
            ahead = (x + WAYS[way][0], y + WAYS[way][1])
            if ahead in order or not (0 <= ahead[0] < self.columns and 0 <= ahead[1] < self.rows):
                way = (way + 1) % 4
            x, y = x + WAYS[way][0], y + WAYS[way][1]
        return tuple(cell for cell in order if cell in self.neighbours)

    def cell_at(self, position: Triple) -> Cell:
        size = self.cell_size
        return (
            floor(position[0] / size + self.columns / 2),
            floor(position[1] / size + self.rows / 2),
        )

    def centre(self, cell: Cell) -> Vec3:
        size = self.cell_size
        return Vec3(
            (cell[0] - (self.columns - 1) / 2) * size, (cell[1] - (self.rows - 1) / 2) * size, 0.0
        )


def steps_between(one: Cell, other: Cell) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


def cross(origin: Cell, reach: int, floor: Container[Cell], stops: Container[Cell]) -> list[Cell]:
    """The cells that one blast burns. Each arm ends before it leaves the floor, or on a stop."""
    cells = [origin]
    for dx, dy in WAYS:
        x, y = origin
        for _ in range(reach):
            cell = x, y = x + dx, y + dy
            if cell not in floor:
                break
            cells.append(cell)
            if cell in stops:
                break
    return cells


def chain(
    first: Cell, reaches: Mapping[Cell, int], floor: Container[Cell], stops: Container[Cell]
) -> dict[Cell, Cell]:
    """Each cell that burns when a bomb goes off, with the bomb whose blast gets there first.

    `reaches` has every bomb. A chain takes no time, so a block stops all of its blasts.
    """
    burnt: dict[Cell, Cell] = {}
    lit = [first]
    for bomb in lit:
        for cell in cross(bomb, reaches[bomb], floor, stops):
            if cell not in burnt:
                burnt[cell] = bomb
                if cell in reaches and cell != first:
                    lit.append(cell)
    return burnt
