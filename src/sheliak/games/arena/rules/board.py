"""What stands in each cell."""

from typing import TYPE_CHECKING

from sheliak.core import Actor, Component
from sheliak.gameplay import ActorTemplate, Game

from .grid import Cell, Grid

if TYPE_CHECKING:
    from .pieces import Bomb, Flame, Piece, PowerUp


class Board(Component):
    """On the game state; find it with `scene.get(Board)`. Pieces enter themselves."""

    grid: Grid = Grid()

    def on_attach(self) -> None:
        self.floor = dict.fromkeys(self.grid.neighbours)
        """The cells with no pillar or wall."""
        self.obstacles: dict[Cell, Piece] = {}
        """The blocks and the bombs."""
        self.bombs: dict[Cell, Bomb] = {}
        self.flames: dict[Cell, Flame] = {}
        self.power_ups: dict[Cell, PowerUp] = {}
        self.walls: dict[Cell, Piece] = {}
        self.handles.add(self.scene.provide(Board, self))

    def is_open(self, cell: Cell) -> bool:
        return cell in self.floor and cell not in self.obstacles

    def has_block(self, cell: Cell) -> bool:
        return cell in self.obstacles and cell not in self.bombs

    def put(self, template: ActorTemplate, cell: Cell, owner: Actor | None = None) -> Actor:
        """Spawn a piece, which is the player's of an `owner` pawn."""
        team, player = (None, None) if owner is None else (owner.team, owner.owner)
        return self.scene.get(Game).spawn(template, self.grid.centre(cell), team=team, owner=player)

    def clear(self, cell: Cell) -> None:
        for layer in (self.obstacles, self.flames, self.power_ups, self.walls):
            if cell in layer:
                layer[cell].actor.dismantle()
