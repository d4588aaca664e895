"""The generator and the tests that bots' environment queries are written from."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from sheliak.ai import Agent
from sheliak.ai.queries import Criterion, PointGenerator, RunQuery, Situation
from sheliak.core import Triple
from sheliak.gameplay import PawnExtension

from .grid import Cell, cross, steps_between
from .pilot import GridPilot
from .placing import BLAST_RANGE


class ChooseCell(RunQuery):
    """Runs a query from the pawn of a `GridPilot`."""

    def situation(self, agent: Agent) -> Situation:
        querier = agent.actor.get(GridPilot).body.position
        return Situation(querier, {}, agent.actor.scene.random[self.stream], actor=agent.actor)


class ReachableCells(PointGenerator):
    """The centres of the cells that the bot can walk to unburnt, nearest first."""

    daring: bool = False
    """Also by way of cells that are going to burn."""
    within: Annotated[int, Field(ge=0, le=2000)] = 2000
    """Steps."""

    def points(self, situation: Situation) -> Sequence[Triple]:
        pilot = situation.actor.get(GridPilot)
        centre, ways = pilot.outlook.board.grid.centre, pilot.ways(daring=self.daring)
        return [centre(cell) for cell, stop in ways.items() if stop.steps <= self.within]


class _CellTest(Criterion):
    def measure(self, points: Sequence[Triple], situation: Situation) -> Sequence[float | None]:
        pilot = situation.actor.get(GridPilot)
        return self._measure(list(map(pilot.outlook.board.grid.cell_at, points)), pilot)

    def _measure(self, cells: list[Cell], pilot: GridPilot) -> Sequence[float | None]:
        raise NotImplementedError


class Safety(_CellTest):
    """Seconds until a flame or a wall comes there, chains included; at most the horizon."""

    def _measure(self, cells: list[Cell], pilot: GridPilot) -> Sequence[float | None]:
        ways, outlook = pilot.ways(daring=True), pilot.outlook
        return [outlook.safety(cell, ways[cell].time) if cell in ways else None for cell in cells]


class Steps(_CellTest):
    """The length of the walk there."""

    daring: bool = False

    def _measure(self, cells: list[Cell], pilot: GridPilot) -> Sequence[float | None]:
        ways = pilot.ways(daring=self.daring)
        return [ways[cell].steps if cell in ways else None for cell in cells]


class Exits(_CellTest):
    """The open cells beside it."""

    def _measure(self, cells: list[Cell], pilot: GridPilot) -> Sequence[float | None]:
        board = pilot.outlook.board
        return [sum(map(board.is_open, board.grid.neighbours.get(cell, ()))) for cell in cells]


class HasPowerUp(_CellTest):
    yes_or_no = True

    def _measure(self, cells: list[Cell], pilot: GridPilot) -> Sequence[float | None]:
        power_ups = pilot.outlook.board.power_ups
        return [float(cell in power_ups) for cell in cells]


class BlocksInReach(_CellTest):
    """The blocks that a bomb there would break, and that nothing else is about to."""

    def _measure(self, cells: list[Cell], pilot: GridPilot) -> Sequence[float | None]:
        outlook, reach = pilot.outlook, reach_of(pilot)
        board = outlook.board
        blocks = {cell for cell in board.obstacles if not outlook.is_threatened(cell)}
        blocks.difference_update(board.bombs)
        if not blocks:
            return [0.0] * len(cells)
        return [
            len(blocks.intersection(cross(cell, reach, board.floor, board.obstacles)))
            for cell in cells
        ]


class RivalDistance(_CellTest):
    """Steps to the nearest rival, as if nothing stood between."""

    def _measure(self, cells: list[Cell], pilot: GridPilot) -> Sequence[float | None]:
        rivals = [pilot.outlook.board.grid.cell_at(rival.position) for rival in pilot.rivals]
        return [min((steps_between(cell, at) for at in rivals), default=0) for cell in cells]


class Whim(_CellTest):
    """A random liking, from 0 to 1, which keeps two bots from mirroring each other for ever."""

    def _measure(self, cells: list[Cell], pilot: GridPilot) -> Sequence[float | None]:
        return list(map(pilot.whim, cells))


def reach_of(pilot: GridPilot) -> int:
    system = pilot.body.get(PawnExtension).abilities
    return 0 if system is None else int(system[BLAST_RANGE])
