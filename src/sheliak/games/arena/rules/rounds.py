"""Rounds: how one is laid out, played and scored."""

from typing import Annotated

from pydantic import Field

from sheliak.abilities import Activation, Phase, Step
from sheliak.content import Definition
from sheliak.core import Cue, SheliakError, Task, first_of
from sheliak.gameplay import ActorTemplate, Game, Scoring
from sheliak.motion import Montage, Montages

from .blasts import Blasts
from .board import Board
from .grid import steps_between
from .pieces import Block, PowerUp, having
from .sudden_death import SuddenDeath


class Prize(Definition):
    power_up: Annotated[ActorTemplate, having(PowerUp)]
    count: Annotated[int, Field(ge=0, le=2000)]
    """How many blocks hide one."""


class Rounds(Scoring):
    """The last one standing scores a point. Each round starts on a fresh board."""

    block: Annotated[ActorTemplate, having(Block)]
    block_share: Annotated[float, Field(ge=0, le=1)] = 0.7
    """Of the cells that are not kept clear."""
    clearing: Annotated[int, Field(ge=0, le=100)] = 2
    """No block lies within this many steps of a start."""
    prizes: Annotated[tuple[Prize, ...], Field(max_length=32)] = ()
    most_rounds: Annotated[int, Field(ge=1, le=1000)] = 15
    """After this many, the leader wins."""

    def on_attach(self) -> None:
        self.number = 0
        self.survivor: int | None = None
        """The team that won the last round."""
        self.handles.add(self.scene.get(Game).when_loaded(self._check_board))
        super().on_attach()

    def on_reset(self) -> None:
        self.number += 1
        for player in self.game.players.values():
            player.abilities.remove_effects("Effect.PowerUp")
        board, random = self.actor.get(Board), self.scene.random["blocks"]
        starts = [board.grid.cell_at(at.position) for at in self.game.experience.map.all_starts()]
        free = []
        for cell in board.grid.neighbours:
            board.clear(cell)
            if all(steps_between(cell, start) > self.clearing for start in starts):
                free.append(cell)
        cells = random.sample(free, round(len(free) * self.block_share))
        # Spawned in the grid's order, so that a block's id says nothing of what it hides.
        blocks = {cell: board.put(self.block, cell).get(Block) for cell in sorted(cells)}
        hidden = (prize.power_up for prize in self.prizes for _ in range(prize.count))
        for cell, power_up in zip(cells, hidden, strict=False):
            blocks[cell].prize = power_up

    def settle(self, survivor: int | None) -> None:
        self.survivor = survivor
        self.scene.messages.send("Round.Ended", round=self.number, winner=survivor)
        self.add_score(survivor)
        if self.number >= self.most_rounds:
            self.game.state.decide(self.game.state.leader)

    def _check_board(self) -> None:
        experience = self.scene.get(Game).experience
        for rule in (Board, Blasts, SuddenDeath):
            if self.actor.find(rule) is None:
                raise SheliakError(f"{experience.id}: Rounds needs [rules.{rule.name}] too")
        grid = self.actor.get(Board).grid
        for start in experience.map.all_starts():
            if grid.cell_at(start.position) not in grid.neighbours:
                x, y, _ = start.position
                raise SheliakError(
                    f"{experience.id}: rules.Board.grid does not fit {experience.map.id}: "
                    f"the start at ({x:g}, {y:g}) is off the board or in a pillar"
                )


class AnnounceRound(Step):
    async def run(self, use: Activation) -> None:
        state = use.scene.get(Game).state
        number = state.actor.get(Rounds).number
        state.announce(f"Round {number}", f"Last one standing. First to {state.target} wins")


class PlayRound(Step):
    """Waits until at most one team stands, with the walls closing in if that takes too long."""

    grace: Annotated[float, Field(ge=0, le=60)] = 0.6
    """The last one must live this much longer, or the round is a draw."""

    async def run(self, use: Activation) -> None:
        game = use.scene.get(Game)
        rules, messages = game.state.actor, use.scene.messages
        walls = use.hold(Task(rules.get(SuddenDeath).run()))
        walls.start()
        # One who plays alone has the board until they fall.
        enough = 2 if len(_standing(game)) > 1 else 1
        while len(_standing(game)) >= enough:
            await first_of(messages.wait("Death.Started"), messages.wait("Player.Left"))
        walls.close()
        await use.wait(self.grace)
        rules.get(Blasts).defuse()
        standing = _standing(game)
        rules.get(Rounds).settle(standing[0] if len(standing) == 1 else None)


class AnnounceSurvivor(Step):
    montage: Montage | None = None

    async def run(self, use: Activation) -> None:
        game = use.scene.get(Game)
        team = game.state.actor.get(Rounds).survivor
        use.scene.cues.send(Cue("Cue.Round.Ended"))
        if team is None:
            game.state.announce("Draw", "No one is left standing")
            return
        names = ", ".join(p.nickname for p in game.players.values() if p.team == team)
        game.state.announce(f"{game.experience.teams[team - 1].name} takes the round", names)
        for pawn in game.living():
            pawn.yaw = 180.0
            if self.montage is not None:
                pawn.get(Montages).play(self.montage)


class LeaveIfDecided(Step):
    """Goes on to another phase than the usual next, once the match has its result."""

    phase: Phase

    async def run(self, use: Activation) -> None:
        if use.scene.get(Game).state.decided:
            use.phases.start(self.phase)


def _standing(game: Game) -> list[int | None]:
    return list(dict.fromkeys(pawn.team for pawn in game.living()))
