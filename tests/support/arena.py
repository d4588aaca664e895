"""Arena matches with players who do only as they are told."""

from sheliak.gameplay import ActorTemplate
from sheliak.games.arena.rules import Blasts, Board
from sheliak.lab import Scenario
from tests.support.matches import catalog

BARE = "arena:experiences/arena.rules.Rounds.block_share=0"
BOMB = "Input.Ability.Bomb"


class Garden(Scenario):
    """A match whose first round has just begun, where places are cells."""

    def __init__(self, *overrides, players=("Ada", "Bob", "Cy"), **options):
        super().__init__("arena", catalog=catalog(*overrides), players=players, **options)
        self.board, self.blasts = self.scene.get(Board), self.scene.get(Blasts)
        self.run(3.1)

    def stand(self, player, cell, off=(0, 0, 0)):
        self.place(player, self.board.grid.centre(cell) + off)

    def cell(self, player):
        return self.board.grid.cell_at(player.pawn.position)

    def put(self, name, cell):
        return self.board.put(self.game.library.get(f"arena:actors/{name}", ActorTemplate), cell)
