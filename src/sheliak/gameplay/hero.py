"""What makes a pawn drivable: it turns commands into movement and ability input."""

from typing import Annotated, Literal

from pydantic import Field

from sheliak.abilities import AbilitySystem, Activation, Step
from sheliak.ai import StimuliSource
from sheliak.content import Bundle, Library, Ref
from sheliak.core import (
    Command,
    Handle,
    InitComponent,
    InitState,
    Peer,
    Vec3,
    angles_of,
    replicated,
)
from sheliak.motion import BodySockets
from sheliak.physics import Movement

from . import tags
from .camera import CameraMode
from .controllers import Controller
from .pawn_extension import PawnExtension

_JUMP, _CROUCH = tags.JUMP.lower(), tags.CROUCH.lower()


class Hero(InitComponent):
    speed_attribute: str = "SpeedScale"
    """If the ability system has this attribute, it multiplies the pawn's speed."""

    facing: Literal["view", "movement"] = "view"
    """Where the pawn turns. Its move is relative to the view either way."""

    turn_rate: Annotated[float, Field(gt=0, le=100_000)] | None = None
    """Degrees a second at which it turns to face its movement; by default, at once."""

    pitch: float = replicated(0.0)
    camera_ids: tuple[str, ...] = replicated((), owner_only=True)

    def on_attach(self) -> None:
        self._extension = self.actor.get(PawnExtension)
        self._movement = self.actor.find(Movement)
        self._cameras: list[CameraMode] = []
        self.move = (0.0, 0.0)
        """The last command's right and forward."""
        self._crouching = False
        self._rooted = False
        if (sockets := self.actor.find(BodySockets)) and (movement := self._movement):
            sockets.stance = lambda: (self.pitch, movement.crouched)

    def missing_for(self, state: InitState) -> str | Peer | None:
        extension = self._extension
        if state is InitState.DATA_AVAILABLE:
            if extension.player is None:
                return "a player state"
            if extension.controller is None:
                return "a controller" if extension.needs_controller else None
            if extension.controller.local and extension.controller.input is None:
                return "an input source"
        elif state is InitState.DATA_INITIALIZED:
            return Peer(extension.name, state)
        return None

    def on_init_state(self, state: InitState) -> None:
        extension = self._extension
        if state is not InitState.DATA_INITIALIZED or extension.player is None:
            return
        extension.attach_abilities(extension.player.abilities)
        self._system: AbilitySystem = extension.abilities or extension.player.abilities
        self._watch_mobility()
        if extension.controller is not None:
            self._bind_input(extension.controller)

    @property
    def camera_override(self) -> CameraMode | None:
        """The mode that an ability has put in place of the pawn's."""
        if self._cameras:
            return self._cameras[-1]
        if self.camera_ids:
            return self.scene.get(Library).get(self.camera_ids[-1], CameraMode)
        return None

    def override_camera(self, mode: CameraMode, *, replicate: bool = True) -> Handle:
        """Use a mode until the handle closes. An owner who predicts this needs no copy."""

        shared = replicate and self.scene.authority

        def restore() -> None:
            self._cameras.remove(mode)
            if shared:
                ids = list(self.camera_ids)
                ids.remove(mode.id)
                self.camera_ids = tuple(ids)

        self._cameras.append(mode)
        if shared:
            self.camera_ids += (mode.id,)
        return Handle(restore)

    @property
    def heading(self) -> Vec3:
        """The way that the player is steering, or else the way the pawn faces."""
        right, forward = self.move
        ahead = self.actor.forward
        if self.facing == "movement":
            return ahead
        steered = ahead * forward + Vec3(ahead.y, -ahead.x, 0.0) * right
        return steered.unit() if right or forward else ahead

    def _watch_mobility(self) -> None:
        system, movement = self._system, self._movement

        def update(*_: float) -> None:
            self._rooted = system.tags.has_any((tags.DEAD, tags.MOVEMENT_STOPPED))
            if movement is not None:
                movement.speed_scale = system.get(self.speed_attribute, 1.0)

        update()
        self.handles.add(system.watch(self.speed_attribute, update))
        self.handles.add(system.tags.watch(tags.DEAD, update))
        self.handles.add(system.tags.watch(tags.MOVEMENT_STOPPED, update))

    def _bind_input(self, controller: Controller) -> None:
        self._controller = controller
        self.handles.add(controller.bind(self._obey))
        controller._steerers[self._obey] = self._steer
        data = self._extension.data
        if controller.input is not None:
            controller.input.yaw, controller.input.pitch = self.actor.yaw, 0.0
            if data is not None and data.input_config is not None:
                self.handles.add(controller.input.bind(data.input_config))

    def _obey(self, command: Command, pressed: tuple[str, ...], released: tuple[str, ...]) -> None:
        self._system.prediction_key = self._controller.sequence
        jump = self._press(command.held, pressed, released) if pressed or released else False
        self._steer(command.move, jump)

    def _steer(self, move: tuple[float, float], jump: bool) -> None:
        controller = self._controller
        right, forward = self.move = move
        if rooted := self._rooted:
            right, forward, jump = 0.0, 0.0, False
        if not (rooted and tags.DEAD in self._system.tags):
            if self.facing == "view":
                self.actor.yaw, self.pitch = controller.yaw, controller.pitch
            elif right or forward:
                self._turn_to(controller.yaw + angles_of((right, forward, 0.0))[0])
        if self._movement is not None:
            self._movement.steer(right, forward, controller.yaw, jump, self._crouching)

    def _press(
        self, held: tuple[str, ...], pressed: tuple[str, ...], released: tuple[str, ...]
    ) -> bool:
        """Pass on the inputs that changed, and say whether jump was pressed."""
        inputs, down, jump = self._system._input, tuple(map(str.lower, held)), False
        self._crouching = _CROUCH in down
        if (source := self.actor.find(StimuliSource)) and (body := self._movement):
            source.height_scale = body.crouch_height / body.height if self._crouching else 1.0
        # A key let go and pressed again between two ticks must end up down; a tap, up.
        up = []
        for key in map(str.lower, released):
            if key in down:
                inputs.change(key, False)
            else:
                up.append(key)
        for key in map(str.lower, pressed):
            jump = jump or key == _JUMP
            inputs.change(key, True)
        for key in up:
            inputs.change(key, False)
        return jump

    def _turn_to(self, yaw: float) -> None:
        if self.turn_rate is not None:
            most, turn = self.turn_rate * self.scene.clock.dt, (yaw - self.actor.yaw + 180) % 360
            yaw = self.actor.yaw + min(max(turn - 180.0, -most), most)
        self.actor.yaw = yaw % 360.0


class UseCamera(Step):
    """Overrides the pawn's camera mode until the ability ends."""

    mode: Annotated[Ref[CameraMode], Bundle.EQUIPPED]

    async def run(self, use: Activation) -> None:
        mode = use.scene.get(Library).get(self.mode)
        predicted = use.key != 0 and use.ability.predicted
        use.hold(use.avatar.get(Hero).override_camera(mode, replicate=not predicted))
