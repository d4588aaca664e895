"""The walls that close in, so that every round ends."""

from typing import Annotated

from pydantic import Field

from sheliak.core import Component, Cue, replicated
from sheliak.gameplay import ActorTemplate, Game, Health

from .board import Board
from .grid import Cell
from .pieces import Wall, having

_Seconds = Annotated[float, Field(ge=0, le=3600)]


class SuddenDeath(Component):
    """On the game state, after the `Board`. A wall crushes whatever is in its cell."""

    wall: Annotated[ActorTemplate, having(Wall)]
    after: _Seconds = 90.0
    """From the start of play to the alarm."""
    warning: _Seconds = 1.5
    """How long each cell is marked before its wall lands."""
    interval: Annotated[float, Field(ge=0.01, le=60)] = 0.3

    closing: bool = replicated(False)

    def on_attach(self) -> None:
        self.due: dict[Cell, float] = {}
        """Once the alarm has gone, when each cell's wall lands."""

    async def run(self) -> None:
        state, clock = self.scene.get(Game).state, self.scene.clock
        grid = self.actor.get(Board).grid
        try:
            state.deadline_tick = clock.tick_at(clock.now + self.after)
            await clock.wait(self.after)
            state.announce("Sudden death", "The walls close in")
            self.scene.cues.send(Cue("Cue.Round.SuddenDeath"))
            self.scene.messages.send("Round.SuddenDeath")
            self.closing, start = True, clock.now
            events = []
            for number, cell in enumerate(grid.spiral):
                marked = start + number * self.interval
                self.due[cell] = marked + self.warning
                events += [(marked, False, cell), (self.due[cell], True, cell)]
            for time, lands, cell in sorted(events):
                await clock.wait_until(time)
                tag = "Cue.Wall.Landed" if lands else "Cue.Wall.Coming"
                self.scene.cues.send(Cue(tag, position=grid.centre(cell), normal=(0.0, 0.0, 1.0)))
                if lands:
                    self._land(cell)
        finally:
            state.deadline_tick, self.closing, self.due = None, False, {}

    def _land(self, cell: Cell) -> None:
        board = self.actor.get(Board)
        board.clear(cell)
        board.put(self.wall, cell)
        for pawn in self.scene.get(Game).living():
            if board.grid.cell_at(pawn.position) == cell and (health := pawn.find(Health)):
                health.kill()
