"""Bombs going off, and what becomes of pawns in a cell with a flame or a power-up."""

from typing import Annotated, Any

from pydantic import Field

from sheliak.content import Bundle, Of, Ref
from sheliak.core import Actor, Component, Cue, TickStage
from sheliak.gameplay import ActorTemplate, Game, Hits, Model

from .board import Board
from .grid import Cell, chain
from .pieces import Block, Bomb, Flame, PowerUp, having

_Seconds = Annotated[float, Field(gt=0, le=60)]
_UP = (0.0, 0.0, 1.0)


class Blasts(Component):
    """On the game state, after the `Board`. A flame is the doing of whoever placed its own bomb."""

    authority_only = True
    tick_stage = TickStage.INTERACTIONS

    bomb: Annotated[ActorTemplate, having(Bomb)]
    flame: Annotated[ActorTemplate, having(Flame)]
    fuse: _Seconds = 2.4
    warning: _Seconds = 0.7
    """For this long before it goes off, a bomb shows `warning_prop`."""
    warning_prop: Annotated[Ref[Any] | None, Of("props"), Bundle.CLIENT] = None
    linger: _Seconds = 0.5
    damage: Annotated[float, Field(ge=0, le=1e6)] = 100.0
    """In each tick that a pawn spends in a flame."""

    def on_attach(self) -> None:
        self._board, self._game = self.actor.get(Board), self.scene.get(Game)
        self.handles.add(self.scene.provide(Blasts, self))
        self.listen("Player.Left", lambda left: self.defuse(left.player))

    def place(self, cell: Cell, reach: int, placer: Actor | None = None) -> Bomb:
        clock = self.scene.clock
        bomb = self._board.put(self.bomb, cell, placer).get(Bomb)
        bomb.placer, bomb.reach, bomb.due = placer, reach, clock.now + self.fuse
        bomb.handles.add(clock.call_at(bomb.due, lambda: self.set_off(bomb)))
        if (model := bomb.actor.find(Model)) and (prop := self.warning_prop):

            def warn() -> None:
                model.shown_prop = prop.id

            bomb.handles.add(clock.call_later(max(self.fuse - self.warning, 0.0), warn))
        self.scene.messages.send("Bomb.Placed", actor=bomb.actor.id, player=bomb.actor.owner)
        return bomb

    def set_off(self, first: Bomb) -> None:
        board = self._board
        bombs = dict(board.bombs)
        reaches = {cell: bomb.reach for cell, bomb in bombs.items()}
        for cell, origin in chain(first.cell, reaches, board.floor, board.obstacles).items():
            if (bomb := bombs.get(cell)) is not None:
                self._cue("Cue.Bomb.Blast", cell)
                self.scene.messages.send(
                    "Bomb.Exploded",
                    actor=bomb.actor.id,
                    player=bomb.actor.owner,
                    chained=bomb is not first,
                )
            self._burn(cell, bombs[origin])

    def defuse(self, player_id: int | None = None) -> None:
        """Put out one player's bombs, or all."""
        for cell, bomb in tuple(self._board.bombs.items()):
            if player_id in (None, bomb.actor.owner):
                self._cue("Cue.Fizzle", cell)
                bomb.actor.dismantle()

    def tick(self, dt: float) -> None:
        board = self._board
        if not (board.flames or board.power_ups):
            return
        for player in tuple(self._game.players.values()):
            if (pawn := player.pawn) is None or "Status.Dead" in player.abilities.tags:
                continue
            cell = board.grid.cell_at(pawn.position)
            if (flame := board.flames.get(cell)) is not None:
                away = (pawn.position - board.grid.centre(flame.origin)).unit() + _UP
                self.scene.get(Hits).deal(pawn, self.damage, flame.placer, direction=away.unit())
            elif (power_up := board.power_ups.get(cell)) is not None:
                player.abilities.apply(power_up.effect)
                self._announce(power_up, pawn)
                power_up.actor.dismantle()

    def _announce(self, power_up: PowerUp, pawn: Actor) -> None:
        self.scene.cues.send(Cue(power_up.cue, actor=pawn.id))
        self.scene.messages.send("PowerUp.Taken", actor=pawn.id, effect=power_up.effect.id)

    def _burn(self, cell: Cell, bomb: Bomb) -> None:
        board, clock = self._board, self.scene.clock
        prize = board.flames[cell].prize if cell in board.flames else None
        if isinstance(block := board.obstacles.get(cell), Block):
            prize = block.prize
            self._cue("Cue.Block.Broken", cell)
        elif cell in board.power_ups:
            self._cue("Cue.Fizzle", cell)
        self._cue("Cue.Bomb.Flame", cell)
        board.clear(cell)
        flame = board.put(self.flame, cell).get(Flame)
        flame.placer, flame.origin, flame.prize = bomb.placer, bomb.cell, prize
        flame.until = clock.now + self.linger
        flame.handles.add(clock.call_at(flame.until, lambda: self._go_out(flame)))

    def _go_out(self, flame: Flame) -> None:
        flame.actor.dismantle()
        if flame.prize is not None:
            self._board.put(flame.prize, flame.cell)

    def _cue(self, tag: str, cell: Cell) -> None:
        if self.scene.cues.watched:
            self.scene.cues.send(Cue(tag, position=self._board.grid.centre(cell), normal=_UP))
