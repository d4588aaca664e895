"""A bot ninja's hands: it turns what its tree wants into the commands that a human sends."""

from math import cos, hypot, radians, sin
from typing import Annotated

from pydantic import Field

from sheliak.ai import Brain, Senses
from sheliak.ai.navigation import Navigation, Navigator, NavMesh
from sheliak.core import (
    Actor,
    Command,
    Component,
    Handle,
    Tracer,
    Triple,
    Vec3,
    angles_of,
    wrap_angle,
)
from sheliak.gameplay import Controller, Game, Health, Player, Skill
from sheliak.physics import Movement

from ..band import Ninja
from .inputs import CROUCH, JUMP

Metres = Annotated[float, Field(ge=0, le=1000)]
Seconds = Annotated[float, Field(ge=0, le=600)]
Share = Annotated[float, Field(ge=0, le=1)]

BEAT = 0.1
"""How often a task looks again at what it is doing."""
_IDLE = Command()
_ON_TARGET = 4.0
_GOAL_SLACK = 0.5


class NinjaPilot(Component):
    """On a bot's controller. It knows the level as a player would, and enemies by its `Senses`."""

    authority_only = True

    def on_attach(self) -> None:
        self.pawn: Actor | None = None
        self.senses = self.actor.get(Senses)
        self.game, self._controller = self.scene.get(Game), self.actor.get(Controller)
        self.view: tuple[float, float] | None = None
        """A yaw and pitch to turn to; None looks where it walks."""
        self.charge: Vec3 | None = None
        """A direction to run in, on the navmesh or off it."""
        self.sneaking: bool | None = None
        """None leaves it to `quiet`."""
        self.holding: tuple[str, ...] = ()
        self.mark: Actor | None = None
        """The guard that it is stalking, whom its partner leaves to it."""
        self.spared: dict[Actor, float] = {}
        """Until when it leaves alone each enemy or anchor that it could not get at."""
        self.quiet = False
        """It sneaks, unless its task is in a hurry."""
        self.bold_until = 0.0
        """Until then it walks on, whoever may see it."""
        self._taps: tuple[str, ...] = ()
        self._controller.pilot = self._command
        self.handles.add(self._controller.possessed.connect(self._board))
        self._board(self._controller.pawn)

    def on_detach(self) -> None:
        self._controller.pilot = None

    @property
    def player(self) -> Player:
        return self.game.players[self.actor.owner or 0]

    @property
    def skill(self) -> Skill:
        return self.player.skill or Skill()

    @property
    def body(self) -> Actor:
        """The pawn, which it has whenever its tree runs."""
        assert self.pawn is not None
        return self.pawn

    @property
    def position(self) -> Vec3:
        return self.body.position

    @property
    def navmesh(self) -> NavMesh:
        return self.scene.get(Navigation).navmesh

    @property
    def partners(self) -> list[Player]:
        """The other players who have a pawn."""
        return [p for p in self.game.players.values() if p.id != self.actor.owner and p.pawn]

    @property
    def enemies(self) -> list[Actor]:
        """Those that it knows of and that still stand, nearest first."""
        known = (target.actor for target in self.senses.targets)
        return sorted(filter(stands, known), key=self.distance_to)

    def distance_to(self, actor: Actor) -> float:
        return (actor.position - self.position).length

    def sees(self, actor: Actor) -> bool:
        """Whether nothing of the level lies between its eyes and the other's."""
        return self.scene.get(Tracer).clear_line(self.movement.eye, actor.get(Movement).eye)

    def spares(self, actor: Actor) -> bool:
        return self.spared.get(actor, 0.0) > self.scene.clock.now

    def can(self, tag: str) -> bool:
        """Whether an ability on this input would start now, as the HUD shows a player."""
        return any(g.input == tag and g.check() for g in self.player.abilities.grants)

    def tap(self, tag: str) -> None:
        if tag not in self._taps:
            self._taps += (tag,)

    def errand(self) -> Handle:
        """For a task to hold: it drops the task's wishes as it closes."""
        return Handle(self._relax)

    def head_for(self, goal: Triple, accept: float = 0.5) -> bool:
        """Walk there until told otherwise. False if no path leads there."""
        self.charge = None
        if (self.position - goal).length <= accept:
            self.navigator.stop()
            return True
        old = self.navigator.goal
        if old is not None and (old - goal).length < _GOAL_SLACK:
            return True
        return self.navigator.go_to(goal, accept)

    def halt(self) -> None:
        self.charge = None
        self.navigator.stop()

    def look_at(self, point: Triple) -> None:
        self.view = angles_of(Vec3(*point) - self.movement.eye)

    @property
    def on_target(self) -> bool:
        """Whether it has finished turning to its `view`."""
        if self.view is None:
            return False
        yaw, pitch = self.view
        off = hypot(wrap_angle(yaw - self._controller.yaw), pitch - self._controller.pitch)
        return off < _ON_TARGET

    def _relax(self) -> None:
        self.view = self.charge = self.sneaking = self.mark = None
        self.holding = ()
        if self.pawn is not None:
            self.navigator.stop()

    def _board(self, pawn: Actor | None) -> None:
        brain = self.actor.get(Brain)
        brain.stop()
        self._relax()
        self.pawn = self.senses.body = pawn
        self._taps, self.spared, self.quiet = (), {}, False
        if pawn is not None:
            self.navigator: Navigator = pawn.get(Navigator)
            self.movement: Movement = pawn.get(Movement)
            self.ninja: Ninja = pawn.get(Ninja)
            self.lingering: tuple[Vec3, float] = (pawn.position, self.scene.clock.now)
            """The place that it has stayed near, and since when."""
            brain.restart()

    def _command(self, dt: float) -> Command:
        if self.pawn is None:
            return _IDLE
        east, north = self.navigator.direction if self.charge is None else self.charge[:2]
        yaw, pitch = self._controller.yaw, self._controller.pitch
        view = self.view or (angles_of((east, north, 0.0)) if east or north else (yaw, pitch))
        turn, tilt = wrap_angle(view[0] - yaw), view[1] - pitch
        if off := hypot(turn, tilt):
            share = min(1.0, self.skill.turn_speed * dt / off)
            yaw, pitch = yaw + turn * share, pitch + tilt * share
        if self.navigator.wants_jump:
            self.tap(JUMP)
        taps, self._taps = self._taps, ()
        sneaking = self.quiet if self.sneaking is None else self.sneaking
        held = (*self.holding, CROUCH) if sneaking else self.holding
        cosine, sine = cos(radians(yaw)), sin(radians(yaw))
        move = (east * cosine + north * sine, north * cosine - east * sine)
        return Command(move, yaw, pitch, held=held, pressed=taps)


def stands(enemy: Actor) -> bool:
    return not enemy.destroyed and (health := enemy.find(Health)) is not None and health.alive


def level_line(start: Triple, end: Triple) -> Vec3:
    """From one point to another, seen from above."""
    return Vec3(end[0] - start[0], end[1] - start[1], 0.0)
