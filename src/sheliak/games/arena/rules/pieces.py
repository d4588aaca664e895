"""The components that make an actor a piece on the board."""

from typing import Any

from pydantic import AfterValidator

from sheliak.abilities import Effect
from sheliak.core import Actor, Component, Tag
from sheliak.gameplay import ActorTemplate

from .board import Board
from .grid import Cell


class Piece(Component):
    def on_attach(self) -> None:
        self.board = self.scene.get(Board)
        self.cell = self.board.grid.cell_at(self.actor.position)

    def _enter(self, layer: dict[Cell, Any]) -> None:
        def leave() -> None:
            if layer.get(self.cell) is self:
                del layer[self.cell]

        layer[self.cell] = self
        self.handles.on_close(leave)


def having(piece: type[Piece]) -> AfterValidator:
    """Refuses, as it loads, a template that is not this kind of piece."""

    def check(template: ActorTemplate) -> ActorTemplate:
        if not any(issubclass(component, piece) for component, _ in template.components):
            raise ValueError(f"the template {template.id} has no {piece.name} component")
        return template

    return AfterValidator(check)


class Block(Piece):
    """A blast breaks it, and goes no further."""

    def on_attach(self) -> None:
        super().on_attach()
        self.prize: ActorTemplate | None = None
        """The power-up inside, which only the match knows."""
        self._enter(self.board.obstacles)


class Wall(Piece):
    """It takes its cell off the floor."""

    def on_attach(self) -> None:
        super().on_attach()
        self._enter(self.board.walls)
        if self.cell in self.board.floor:
            del self.board.floor[self.cell]
            self.handles.on_close(lambda: self.board.floor.setdefault(self.cell))


class Bomb(Piece):
    def on_attach(self) -> None:
        super().on_attach()
        self.placer: Actor | None = None
        self.reach = 1
        self.placed = self.due = self.scene.clock.now
        self._enter(self.board.obstacles)
        self._enter(self.board.bombs)


class Flame(Piece):
    def on_attach(self) -> None:
        super().on_attach()
        self.placer: Actor | None = None
        """The pawn whose bomb made it."""
        self.origin = self.cell
        self.until = self.scene.clock.now
        self.prize: ActorTemplate | None = None
        """What it leaves as it goes out."""
        self._enter(self.board.flames)


class PowerUp(Piece):
    """Gives its effect to the first pawn in its cell, for the rest of the round."""

    effect: Effect
    cue: Tag = "Cue.PowerUp"

    def on_attach(self) -> None:
        super().on_attach()
        self._enter(self.board.power_ups)
