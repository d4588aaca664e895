"""Steering that keeps a pawn to the lanes."""

from math import copysign
from typing import Annotated

from pydantic import Field

from sheliak.core import Component, angles_of
from sheliak.gameplay import Hero, PawnExtension
from sheliak.physics import Movement

from .board import Board

_Pair = tuple[float, float]
_STOPPED = ("Status.Dead", "Status.Rooted")
_FAINT = 0.45
"""An axis that is pushed less than this share of the other is a slip of the thumb."""
_EVEN = 0.8


class Lanes(Component):
    """Bends the player's move down the middle of a lane, round corners and into side openings.

    Up is north, whatever the view. Pawns pass through each other.
    """

    corner_assist: Annotated[float, Field(ge=0, le=0.5)] = 0.4
    """A pawn that misses an opening's cell by at most this share of a cell slides into it."""

    def on_attach(self) -> None:
        self._hero, self._movement = self.actor.get(Hero), self.actor.get(Movement)
        self._extension = self.actor.get(PawnExtension)
        self._movement.solid = False
        self._before: _Pair = (0.0, 0.0)
        self._newest = 0

    def tick(self, dt: float) -> None:
        move, before, system = self._hero.move, self._before, self._extension.abilities
        self._before = move
        if not any(move) or system is None or system.tags.has_any(_STOPPED):
            return
        for axis in (0, 1):
            if abs(move[axis]) > _FAINT >= abs(before[axis]):
                self._newest = axis
        movement = self._movement
        stride = max(movement.run_speed * movement.speed_scale * dt, 1e-6)
        east, north = self._bend(move, stride)
        movement.steer(east, north, 0.0)
        facing = (east, north) if abs(east) + abs(north) > 0.3 else move
        self.actor.yaw = angles_of((*facing, 0.0))[0] % 360.0

    def _axes(self, move: _Pair) -> tuple[int, ...]:
        """Those that the player means, by preference. Of two keys, the newer one leads."""
        main = int(abs(move[1]) > abs(move[0]))
        share = abs(move[1 - main] / move[main])
        if share < _FAINT:
            return (main,)
        first = self._newest if share > _EVEN else main
        return first, 1 - first

    def _bend(self, move: _Pair, stride: float) -> _Pair:
        board, position = self.scene.get(Board), self.actor.position
        x, y = cell = board.grid.cell_at(position)
        off = position - board.grid.centre(cell)
        push, axes = min((move[0] ** 2 + move[1] ** 2) ** 0.5, 1.0), self._axes(move)

        def is_open(axis: int, ahead: float, aside: float) -> bool:
            dx, dy = _on(axis, ahead, aside)
            return board.is_open((x + int(dx), y + int(dy)))

        def homeward(axis: int) -> float:
            return max(-push, min(-off[axis] / stride, push))

        for axis in axes:
            if is_open(axis, sign := copysign(1.0, move[axis]), 0.0):
                return _on(axis, sign * push, homeward(1 - axis))
        axis = axes[0]
        sign, side = copysign(1.0, move[axis]), copysign(1.0, off[1 - axis])
        near = abs(off[1 - axis]) >= (0.5 - self.corner_assist) * board.grid.cell_size
        if len(axes) == 1 and near and is_open(axis, 0.0, side) and is_open(axis, sign, side):
            return _on(axis, 0.0, side * push)
        # Nothing is open: go as far as the middle of this cell, where no blast beside it reaches.
        east, north = (
            homeward(axis) if axis in axes and off[axis] * move[axis] < 0.0 else 0.0
            for axis in (0, 1)
        )
        return east, north


def _on(axis: int, along: float, across: float) -> _Pair:
    return (across, along) if axis else (along, across)
