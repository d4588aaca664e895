"""The hands of a pawn that no player has: far lighter than a bot's `Pilot`."""

from math import atan2, degrees, hypot
from typing import Annotated

from pydantic import Field

from sheliak.abilities import AbilitySystem
from sheliak.ai import Brain, Senses
from sheliak.ai.navigation import Navigator
from sheliak.core import Actor, Component, HandleGroup, Scene, TickStage, Triple
from sheliak.physics import Movement

from .. import tags
from ..controllers import Controller
from ..pawn_extension import PawnExtension

SELF_KEY = "SelfActor"
_MOST_SPEED_SCALE = 10.0


class Driver(Component):
    """On a controller. Walks its pawn as the navigator says, and runs its `Brain` until it dies."""

    authority_only = True

    turn_speed: Annotated[float, Field(gt=0, le=10_000)] = 360.0
    """Degrees a second."""
    speed_attribute: str = "SpeedScale"
    """If the pawn has this attribute, it multiplies the speed."""

    def on_attach(self) -> None:
        self.pawn: Actor | None = None
        self.senses = self.actor.find(Senses)
        self.abilities: AbilitySystem | None = None
        self.look_at: Actor | Triple | None = None
        """What to face; None faces the way that it walks."""
        self._controller = self.actor.get(Controller)
        self._speed: float | None = None
        self._rooted = self._walking = False
        self._aboard = self.handles.add(HandleGroup())
        self.handles.add(self._controller.possessed.connect(self._board))
        if self._controller.pawn is not None:
            self._board(self._controller.pawn)

    def on_detach(self) -> None:
        self._board(None)

    @property
    def speed(self) -> float | None:
        """Metres a second; None for the pawn's `run_speed`."""
        return self._speed

    @speed.setter
    def speed(self, speed: float | None) -> None:
        self._speed = speed
        self._update_mobility()

    @property
    def off_aim(self) -> float:
        """The degrees that it has yet to turn to face `look_at`."""
        return 0.0 if self.pawn is None else abs(self._turn_left(self.pawn, 0.0, 0.0))

    def tap(self, tag: str) -> None:
        """Press and release an ability's input."""
        if self.abilities is not None:
            self.abilities.press(tag)
            self.abilities.release(tag)

    def stop(self) -> None:
        """Stop walking and turning."""
        self.look_at = None
        if self.pawn is not None:
            self.navigator.stop()

    def _board(self, pawn: Actor | None) -> None:
        brain = self.actor.find(Brain)
        if brain is not None and brain.attached:
            brain.stop()
        self.stop()
        self._aboard.close()
        if self._walking and self._movement.attached:
            self._movement.steer(0.0, 0.0, 0.0)
        self.pawn, self.abilities, self._walking = pawn, None, False
        if self.senses is not None and self.senses.attached:
            self.senses.body = pawn
        if pawn is None:
            return
        self.navigator: Navigator = pawn.get(Navigator)
        self._movement: Movement = pawn.get(Movement)
        drivers = (self.scene.find(_Drivers) or _Drivers(self.scene)).members
        drivers[self] = pawn
        self._aboard.on_close(lambda: drivers.pop(self))
        self._aboard.add(pawn.get(PawnExtension).when_abilities(self._use))
        self._update_mobility()
        if brain is not None and brain.tree is not None:
            brain.restart()
            self._controller.note_goal()
            if SELF_KEY in brain.blackboard:
                brain.blackboard[SELF_KEY] = pawn

    def _use(self, system: AbilitySystem) -> None:
        self.abilities = system
        self._aboard.add(system.watch(self.speed_attribute, self._update_mobility))
        self._aboard.add(system.tags.watch(tags.MOVEMENT_STOPPED, self._update_mobility))
        self._aboard.add(system.tags.watch(tags.DEAD, lambda *_: self._board(None)))
        self._update_mobility()

    def _update_mobility(self, *_: object) -> None:
        if self.pawn is None:
            return
        system, movement = self.abilities, self._movement
        self._rooted = system is not None and tags.MOVEMENT_STOPPED in system.tags
        scale = 1.0 if system is None else system.get(self.speed_attribute, 1.0)
        if self._speed is not None and movement.run_speed:
            scale *= self._speed / movement.run_speed
        movement.speed_scale = min(scale, _MOST_SPEED_SCALE)

    def _turn_left(self, pawn: Actor, x: float, y: float) -> float:
        """Degrees from its yaw to `look_at`, or failing that to the direction given."""
        if (mark := self.look_at) is not None:
            there, here = mark.position if isinstance(mark, Actor) else mark, pawn.position
            x, y = there[0] - here[0], there[1] - here[1]
        if hypot(x, y) < 1e-6:
            return 0.0
        return (degrees(atan2(-x, y)) - pawn.yaw + 180.0) % 360.0 - 180.0

    def _drive(self, pawn: Actor, dt: float) -> None:
        navigator = self.navigator
        x = y = 0.0
        if navigator.moving and not self._rooted:
            x, y = navigator.direction
            self._movement.steer(x, y, 0.0, navigator.wants_jump)
            self._walking = True
        elif self._walking:
            self._movement.steer(0.0, 0.0, 0.0)
            self._walking = False
        if turn := self._turn_left(pawn, x, y):
            most = self.turn_speed * dt
            pawn.yaw = self._controller.yaw = (pawn.yaw + max(-most, min(most, turn))) % 360.0


class _Drivers:
    """Drives every such pawn, in one place in the tick."""

    def __init__(self, scene: Scene) -> None:
        self.members: dict[Driver, Actor] = {}
        scene.provide(_Drivers, self)
        scene.handles.add(scene.ticker.add(TickStage.COMMANDS, self._tick, "drivers"))

    def _tick(self, dt: float) -> None:
        for driver, pawn in self.members.items():
            if driver._walking or driver.navigator.moving or driver.look_at is not None:
                driver._drive(pawn, dt)
