"""What a bot expects of the board: when each cell will burn, and where there is time to go."""

from collections.abc import Container, Mapping
from math import inf
from typing import NamedTuple

from sheliak.core import Actor
from sheliak.physics import Movement

from .board import Board
from .grid import Cell, chain


class Charge(NamedTuple):
    due: float
    reach: int


class Stop(NamedTuple):
    """A cell on a way from a pawn."""

    steps: int
    time: float
    """When the pawn would be at its centre."""
    before: Cell | None


class Outlook:
    """Times are the clock's. A blast sets off the bombs that it reaches, and clears its blocks."""

    def __init__(
        self,
        board: Board,
        charges: Mapping[Cell, Charge],
        walls: Mapping[Cell, float],
        linger: float,
        horizon: float,
    ) -> None:
        self.board, self.charges, self.horizon = board, charges, horizon
        self.now = now = board.scene.clock.now
        self._walls, self._linger = walls, linger
        self._fires = {cell: [(now, flame.until)] for cell, flame in board.flames.items()}
        reaches = {cell: charge.reach for cell, charge in charges.items()}
        stops = {*board.obstacles, *charges}
        for first, charge in sorted(charges.items(), key=lambda item: item[1].due):
            if first in reaches:
                for cell in chain(first, reaches, board.floor, stops):
                    self._fires.setdefault(cell, []).append((charge.due, charge.due + linger))
                    reaches.pop(cell, None)
                    stops.discard(cell)
        for cell, due in walls.items():
            if due < now + horizon:
                self._fires.setdefault(cell, []).append((due, inf))

    def supposing(self, cell: Cell, charge: Charge) -> "Outlook":
        charges = {**self.charges, cell: charge}
        return Outlook(self.board, charges, self._walls, self._linger, self.horizon)

    def is_threatened(self, cell: Cell) -> bool:
        return cell in self._fires

    def safety(self, cell: Cell, arrival: float) -> float:
        """Seconds from now until it burns under one who arrives then; at most the horizon."""
        starts = (start for start, end in self._fires.get(cell, ()) if end > arrival)
        return min(min(starts, default=inf) - self.now, self.horizon)

    def ways(
        self, pawn: Actor, margin: float, *, daring: bool, shunned: Container[Cell] = ()
    ) -> dict[Cell, Stop]:
        """The cells that a pawn can walk to, nearest first.

        If `daring`, it crosses a threatened cell when it can be `margin` seconds clear of the fire.
        """
        board, fires, movement = self.board, self._fires, pawn.get(Movement)
        grid, speed = board.grid, max(movement.run_speed * movement.speed_scale, 0.01)
        stride, start = grid.cell_size / speed, grid.cell_at(pawn.position)
        spare = stride / 2 + margin
        found, queue = {start: Stop(0, self.now, None)}, [start]
        neighbours, obstacles, floor = grid.neighbours, board.obstacles, board.floor
        for cell in queue:
            steps, time, _ = found[cell]
            for near in neighbours.get(cell, ()):
                if near in found or near in obstacles or near not in floor or near in self.charges:
                    continue
                if near in shunned:
                    continue
                arrival = time + stride
                if not steps:
                    arrival = time + (grid.centre(near) - pawn.position).length / speed
                if near in fires and not (
                    daring
                    and all(a > arrival + spare or b < arrival - spare for a, b in fires[near])
                ):
                    continue
                found[near] = Stop(steps + 1, arrival, cell)
                queue.append(near)
        return found

    def refuge(self, pawn: Actor, margin: float, shunned: Container[Cell] = ()) -> Cell | None:
        """The nearest unthreatened cell that a pawn can get to in time."""
        ways = self.ways(pawn, margin, daring=True, shunned=shunned)
        return next((cell for cell in ways if cell not in self._fires), None)
