"""Arena matches with players who do only as they are told."""

from functools import cache

from sheliak import Command, Match
from sheliak.gameplay import ActorTemplate
from sheliak.games.arena.rules import Blasts, Board
from sheliak.match import open_catalog
from sheliak.physics import Movement

BARE = "arena:experiences/arena.rules.Rounds.block_share=0"
BOMB = Command(pressed=("Input.Ability.Bomb",))


@cache
def catalog(*overrides):
    return open_catalog((), overrides)


class Garden(Match):
    """A match whose first round has just begun."""

    def __init__(self, *overrides, players=("Ada", "Bob", "Cy"), bots=0, **options):
        super().__init__(
            "arena", catalog=catalog(*overrides), players=players, bots=bots, **options
        )
        self.board, self.blasts = self.scene.get(Board), self.scene.get(Blasts)
        self.heard = []
        self.listen("", self.heard.append)
        self.run(3.1)

    def all(self, event):
        return [message for message in self.heard if message.event == event]

    def stand(self, player, cell, off=(0, 0, 0)):
        player.pawn.get(Movement).teleport(self.board.grid.centre(cell) + off)

    def cell(self, player):
        return self.board.grid.cell_at(player.pawn.position)

    def put(self, name, cell):
        return self.board.put(self.game.library.get(f"arena:actors/{name}", ActorTemplate), cell)

    def push(self, player, move, seconds):
        for _ in range(round(seconds * self.tick_rate)):
            self.step({player: Command(move=move)})
