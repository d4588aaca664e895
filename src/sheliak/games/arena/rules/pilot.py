"""A bot's eyes and hands."""

from math import copysign
from typing import Annotated, NamedTuple

from pydantic import Field

from sheliak.ai import Brain
from sheliak.core import Actor, Command, Component, Signal
from sheliak.gameplay import Controller, Game, Skill

from .blasts import Blasts
from .board import Board
from .grid import Cell
from .outlook import Charge, Outlook, Stop
from .pieces import Bomb
from .sudden_death import SuddenDeath

_Seconds = Annotated[float, Field(ge=0, le=60)]
_IDLE = Command()
_CENTRED = 0.12


class _Glance(NamedTuple):
    noticed: float
    reach: int


class GridPilot(Component):
    """On a bot's controller. Like a player, it sees the whole board and can misread it."""

    authority_only = True

    margin: _Seconds = 0.12
    """The time that it keeps between itself and a flame."""
    horizon: _Seconds = 3.0
    """How far ahead it looks."""
    slowness: Annotated[float, Field(ge=0, le=100)] = 2.0
    """It notices another's bomb after 1 to this many times its skill's `reaction_time`."""
    misjudging: Annotated[float, Field(ge=0, le=1)] = 0.05
    """Times `aim_error`, the chance that it takes another's bomb for half as strong as it is."""
    inattention: Annotated[float, Field(ge=0, le=100)] = 1.2
    """Times `reaction_time`, the share of the time that it is not `alert`."""
    whim_seconds: _Seconds = 4.0

    def on_attach(self) -> None:
        self.pawn: Actor | None = None
        self.stepped: Signal[None] = Signal()
        """Emits as it enters the next cell of its route."""
        self._route: list[Cell] = []
        self._taps: tuple[str, ...] = ()
        self._glances: dict[Bomb, _Glance] = {}
        self._outlook: Outlook | None = None
        self._ways: dict[bool, dict[Cell, Stop]] = {}
        self._whims: dict[Cell, float] = {}
        self._whims_until = 0.0
        self._alert = True
        self._random = self.scene.random["grid bots"]
        self._game, self._controller = self.scene.get(Game), self.actor.get(Controller)
        self._controller.pilot = self._command
        self.handles.add(self._controller.possessed.connect(self._board))
        self.listen("Death.Started", lambda death: self._on_death(death.actor))
        self._board(self._controller.pawn)

    def on_detach(self) -> None:
        self._controller.pilot = None

    @property
    def skill(self) -> Skill:
        return self._game.players[self.actor.owner or 0].skill or Skill()

    @property
    def body(self) -> Actor:
        """The pawn, which it has whenever its tree runs."""
        assert self.pawn is not None
        return self.pawn

    @property
    def cell(self) -> Cell:
        return self.scene.get(Board).grid.cell_at(self.body.position)

    @property
    def rivals(self) -> list[Actor]:
        return [pawn for pawn in self._game.living() if pawn.team != self.actor.team]

    @property
    def alert(self) -> bool:
        """Whether it minds traps just now: those that it could set, and those set for it."""
        self._change_mood()
        return self._alert

    @property
    def outlook(self) -> Outlook:
        """Made once a tick."""
        now = self.scene.clock.now
        if self._outlook is None or self._outlook.now != now:
            board = self.scene.get(Board)
            seen = self._glances
            self._glances = {b: seen.get(b) or self._glance(b) for b in board.bombs.values()}
            charges = {
                bomb.cell: Charge(bomb.due, glance.reach)
                for bomb, glance in self._glances.items()
                if glance.noticed <= now
            }
            walls, linger = board.actor.get(SuddenDeath).due, self.scene.get(Blasts).linger
            self._outlook, self._ways = Outlook(board, charges, walls, linger, self.horizon), {}
        return self._outlook

    def ways(self, *, daring: bool) -> dict[Cell, Stop]:
        outlook = self.outlook
        if daring not in self._ways:
            self._ways[daring] = outlook.ways(self.body, self.margin, daring=daring)
        return self._ways[daring]

    def whim(self, cell: Cell) -> float:
        """How much it fancies a cell, from 0 to 1. That holds for a while, so it never dithers."""
        self._change_mood()
        if cell not in self._whims:
            self._whims[cell] = self._random.random()
        return self._whims[cell]

    def head_for(self, goal: Cell, *, daring: bool) -> bool:
        """Walk there until told otherwise. False if there is no way."""
        ways = self.ways(daring=daring)
        if goal not in ways:
            return False
        self._route = [goal]
        while (before := ways[self._route[-1]].before) is not None:
            self._route.append(before)
        return True

    def tap(self, tag: str) -> None:
        self._taps = (tag,)

    def _change_mood(self) -> None:
        if (now := self.scene.clock.now) >= self._whims_until:
            self._whims, self._whims_until = {}, now + self.whim_seconds
            self._alert = self._random.random() >= self.skill.reaction_time * self.inattention

    def _glance(self, bomb: Bomb) -> _Glance:
        if bomb.actor.owner == self.actor.owner:
            return _Glance(bomb.placed, bomb.reach)
        skill, random = self.skill, self._random
        delay = skill.reaction_time * random.uniform(1.0, self.slowness)
        short = random.random() < skill.aim_error * self.misjudging
        return _Glance(bomb.placed + delay, max(bomb.reach // 2, 1) if short else bomb.reach)

    def _on_death(self, actor_id: int) -> None:
        if self.pawn is not None and self.pawn.id == actor_id:
            self._board(None)

    def _board(self, pawn: Actor | None) -> None:
        brain = self.actor.get(Brain)
        brain.stop()
        self.pawn, self._route, self._taps, self._outlook = pawn, [], (), None
        if pawn is not None:
            brain.restart()

    def _command(self, _dt: float) -> Command:
        move = self._move() if self._route else (0.0, 0.0)
        taps, self._taps = self._taps, ()
        return Command(move=move, pressed=taps) if taps or any(move) else _IDLE

    def _move(self) -> tuple[float, float]:
        """The route is kept backwards, and ends with the cell that the pawn is in."""
        route, cell = self._route, self.cell
        if len(route) > 1 and route[-2] == cell:
            route.pop()
            self.handles.add(self.scene.clock.call_later(0.0, lambda: self.stepped.emit(None)))
        if route[-1] == cell and len(route) > 1:
            return route[-2][0] - cell[0], route[-2][1] - cell[1]
        east, north, _ = self.scene.get(Board).grid.centre(cell) - self.body.position
        if max(abs(east), abs(north)) < _CENTRED:
            route.clear()
            return 0.0, 0.0
        return (copysign(1.0, east), 0.0) if abs(east) > abs(north) else (0.0, copysign(1.0, north))
