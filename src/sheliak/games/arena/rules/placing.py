"""The ability that places bombs."""

from sheliak.abilities import Ability, Activation
from sheliak.core import Tag
from sheliak.motion import Montage, Montages

from .blasts import Blasts
from .board import Board

BOMB_LIMIT = "BombLimit"
BLAST_RANGE = "BlastRange"


class PlaceBomb(Ability):
    """Puts a bomb in the pawn's cell, while its player has fewer out than `BombLimit`."""

    predicted: bool = False

    cue: Tag | None = None
    montage: Montage | None = None

    def can_activate(self, use: Activation) -> bool:
        board, pawn = use.scene.get(Board), use.avatar
        out = sum(bomb.actor.owner == pawn.owner for bomb in board.bombs.values())
        return out < use.system[BOMB_LIMIT] and board.is_open(board.grid.cell_at(pawn.position))

    async def run(self, use: Activation) -> None:
        use.commit()
        pawn = use.avatar
        cell = use.scene.get(Board).grid.cell_at(pawn.position)
        bomb = use.scene.get(Blasts).place(cell, int(use.system[BLAST_RANGE]), pawn)
        if self.cue is not None:
            use.cue(self.cue, position=bomb.actor.position)
        if self.montage is not None:
            # Not the ability's to hold: the next bomb must not wait for it.
            pawn.get(Montages).play(self.montage)
