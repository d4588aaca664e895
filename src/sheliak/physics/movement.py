"""The component that makes an actor a moving pawn."""

from array import array
from collections.abc import Callable, Sequence
from functools import cache
from math import cos, hypot, isfinite, radians
from struct import Struct
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, get_type_hints

from pydantic import Field

from sheliak.core import Component, Handle, SheliakError, Signal, Triple, Vec3, replicated_property

from .kernels import layout as at

if TYPE_CHECKING:
    from .colliders import Colliders

MAX_LAUNCH_SPEED = 200.0
MAX_SPEED_SCALE = 10.0
TELEPORT_SPEED = 120.0
"""Whatever moved faster than this between two ticks, in m/s, was never in between."""

_Rate = Annotated[float, Field(ge=0, le=10_000)]
_Speed = Annotated[float, Field(ge=0, le=100)]
_Tall = Annotated[float, Field(ge=0.1, le=20)]
_Unit = Annotated[float, Field(ge=0, le=1)]

_new = tuple.__new__
_pack_steering = Struct("3d").pack_into
_STEERING_OFFSET = at.RIGHT * 8


class Launch(Handle):
    """One call of `Movement.launch`. Closing it withdraws it."""

    __slots__ = ("seconds", "velocity")

    def __init__(self, velocity: Triple, seconds: float, withdraw: Callable[[], object]) -> None:
        super().__init__(withdraw)
        self.velocity = velocity
        self.seconds = seconds


class MoveInput(NamedTuple):
    """All that one predicted step was given."""

    tick: int
    right: float
    forward: float
    yaw: float
    jump: bool
    crouch: bool
    speed_scale: float
    launches: tuple[Launch, ...] = ()


class Movement(Component):
    """Runs, jumps, crouches and dashes as `steer` and `launch` say. Settings may change any time.

    Its state is a row of the scene's `Physics`, which must exist first.
    """

    radius: Annotated[float, Field(ge=0.05, le=10)] = 0.35
    """Of its capsule."""
    height: _Tall = 1.8
    crouch_height: _Tall = 1.2
    step_height: Annotated[float, Field(ge=0, le=10)] = 0.45
    """The highest ledge that it walks up."""
    max_slope: Annotated[float, Field(ge=5, le=80)] = 46.0
    """The steepest ground that it stands on, in degrees."""
    run_speed: _Speed = 6.0
    """In m/s."""
    crouch_speed: _Speed = 3.0
    acceleration: _Rate = 60.0
    """In m/s²."""
    braking: _Rate = 50.0
    """How fast it stops when it is not steered, in m/s²."""
    launch_drag: _Rate = 22.0
    """How fast speed above `run_speed` fades, in m/s²."""
    air_control: _Unit = 0.3
    """The share of `acceleration` that works in the air."""
    gravity: Annotated[float, Field(ge=0, le=200)] = 22.0
    """In m/s²."""
    jump_height: Annotated[float, Field(ge=0, le=50)] = 1.15
    """How far a jump lifts its feet."""
    air_jumps: Annotated[int, Field(ge=0, le=100)] = 0
    """How many more times it can jump before it lands: 1 is a double jump."""
    air_jump_height: Annotated[float, Field(ge=0, le=50)] = 1.0
    max_fall_speed: Annotated[float, Field(ge=0, le=200)] = 50.0
    coyote_time: _Unit = 0.1
    """How long after walking off an edge it can still jump."""
    jump_buffer: _Unit = 0.12
    """How long before landing a press still jumps."""
    eye_depth: Annotated[float, Field(ge=0, le=10)] = 0.15
    """How far its eyes are under the top of its head."""
    hit_margin: _Unit = 0.05
    """How much larger it is to a trace."""
    head_radius: Annotated[float, Field(ge=0, le=5)] = 0.17
    """Of the `head` hit shape."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.jumped: Signal[None] = Signal()
        self.air_jumped: Signal[None] = Signal()
        self.landed: Signal[float] = Signal()
        """Emits the speed of the impact."""
        self.fell_out: Signal[None] = Signal()
        """Emits once, as it passes the kill height."""
        self.predicted = False
        """Whether this replica steps it, so that frames no longer move it."""
        self.server_state: tuple[float, ...] = ()
        """In a replica, the last `state` that a frame brought."""
        self._colliders: Colliders | None = None
        self._launches: tuple[Launch, ...] = ()
        self._row: memoryview[float] = _own_row([0.0] * at.PAWN_WIDTH)
        self._row[at.SOLID] = self._row[at.SPEED_SCALE] = self._row[at.PLACED] = 1.0
        self._write_settings()

    if not TYPE_CHECKING:

        def __setattr__(self, name, value):
            if (bounds := _bounds().get(name)) is None:
                object.__setattr__(self, name, value)
                return
            low, high = bounds
            if not (isinstance(value, int | float) and low <= value <= high):
                cause = f"must be from {low:g} to {high:g}, not {value!r}"
                raise SheliakError(f"{self.name}.{name} {cause}")
            object.__setattr__(self, name, value)
            if hasattr(self, "_row"):
                self._write_settings()

    def on_attach(self) -> None:
        from .system import Physics

        self._place(self.actor.position)
        self.handles.add(self.scene.get(Physics)._enlist(self))

    def on_detach(self) -> None:
        for signal in (self.jumped, self.air_jumped, self.landed, self.fell_out):
            signal.clear()
        self._launches, self._colliders = (), None

    def steer(
        self, right: float, forward: float, yaw: float, jump: bool = False, crouch: bool = False
    ) -> None:
        """Set the input, which lasts until it is changed. `jump` is a press, and is taken once."""
        if not isfinite(right + forward + yaw):
            raise SheliakError(f"steering must be finite, not {(right, forward, yaw)}")
        row = self._row
        _pack_steering(row, _STEERING_OFFSET, right, forward, yaw)
        row[at.CROUCH] = 1.0 if crouch else 0.0
        if jump:
            row[at.JUMP] = 1.0

    def launch(self, velocity: Triple, seconds: float = 0.0) -> Handle:
        """Set the velocity at the next step, and hold its level part for `seconds`.

        A Z of 0 leaves the rise or fall as it is. Closing the handle withdraws the launch from
        that step, and from replays of it.
        """
        if not (hypot(*velocity) <= MAX_LAUNCH_SPEED and 0.0 <= seconds <= 60.0):
            cause = f"at most {MAX_LAUNCH_SPEED:g} m/s for 0 to 60 s"
            raise SheliakError(f"a launch must be {cause}, not {velocity} for {seconds}")
        launch = Launch(velocity, seconds, lambda: self._set_launches(self._launches))
        self._set_launches((*self._launches, launch))
        return launch

    def teleport(self, position: Triple) -> None:
        """Put it somewhere, at rest. Its next step frees it from anything that it is inside."""
        self._place(position)
        row = self._row
        for column in (at.VX, at.VY, at.VZ, at.GROUNDED, *range(at.FLOOR_Z, at.STATE_END)):
            row[column] = 0.0
        row[at.PLACED] = 1.0
        self._set_launches(())
        self.actor.position = Vec3(*position)

    def follow(self) -> None:
        """In a replica: block and be hit where `actor.position` now is."""
        if not self.predicted:
            row = self._row
            row[at.X], row[at.Y], row[at.Z] = self.actor.position

    @property
    def speed_scale(self) -> float:
        """Multiplies its running and crouching speeds."""
        return self._row[at.SPEED_SCALE]

    @speed_scale.setter
    def speed_scale(self, scale: float) -> None:
        if not 0.0 <= scale <= MAX_SPEED_SCALE:
            raise SheliakError(f"a speed scale must be from 0 to {MAX_SPEED_SCALE:g}, not {scale}")
        self._row[at.SPEED_SCALE] = scale

    @property
    def solid(self) -> bool:
        """If not, it passes through pawns and traces miss it. The level still holds it."""
        return self._row[at.SOLID] > 0.0

    @solid.setter
    def solid(self, solid: bool) -> None:
        self._row[at.SOLID] = 1.0 if solid else 0.0

    @property
    def velocity(self) -> Vec3:
        """On the ground it is level, and relative to any platform underfoot."""
        row = self._row
        return _new(Vec3, (row[at.VX], row[at.VY], row[at.VZ]))

    @property
    def speed(self) -> float:
        """The level part of its velocity."""
        return hypot(self._row[at.VX], self._row[at.VY])

    @property
    def grounded(self) -> bool:
        return self._row[at.GROUNDED] > 0.0

    @property
    def crouched(self) -> bool:
        return self._row[at.CROUCHED] > 0.0

    @property
    def current_height(self) -> float:
        return self._row[at.CROUCH_HEIGHT if self._row[at.CROUCHED] else at.HEIGHT]

    @property
    def eye(self) -> Vec3:
        x, y, z = self.actor.position
        height = self._row[at.CROUCH_HEIGHT if self._row[at.CROUCHED] else at.HEIGHT]
        return _new(Vec3, (x, y, z + height - self.eye_depth))

    @property
    def surface(self) -> str:
        """The name of the material underfoot; empty in the air."""
        materials = self._colliders.materials if self._colliders and self.grounded else ()
        index = int(self._row[at.SURFACE])
        return materials[index] if 0 <= index < len(materials) else ""

    def _get_state(self) -> tuple[float, ...]:
        return tuple(self._row[: at.STATE_END].tolist())

    def _set_state(self, state: Sequence[float]) -> None:
        self.server_state = _checked_state(state)
        if not self.predicted:
            self._restore(self.server_state)

    def _get_public_state(self) -> tuple[int, ...]:
        x, y, z, grounded, crouched, solid, surface = self._row[at.VX : at.SURFACE + 1].tolist()
        flags = int(grounded + 2 * crouched + 4 * solid + 8 * surface)
        return round(x * 100), round(y * 100), round(z * 100), flags

    def _set_public_state(self, state: Sequence[int]) -> None:
        x, y, z, flags = state
        self._row[at.SOLID] = flags >> 2 & 1
        # An owner has the exact state, which this must not round.
        if not (self.predicted or tuple(state) == self._get_public_state()):
            values = (x / 100, y / 100, z / 100, flags & 1, flags >> 1 & 1)
            self._row[at.VX : at.SOLID] = _own_row(values)
            self._row[at.SURFACE] = flags >> 3

    state = replicated_property(_get_state, _set_state, owner_only=True)
    """Exactly what a step carries over to the next."""
    public_state = replicated_property(_get_public_state, _set_public_state)
    """Its velocity in cm/s, then its flags and surface as one number."""

    def _restore(self, state: Sequence[float]) -> None:
        self._row[: at.STATE_END] = _own_row(_checked_state(state))

    def _record(self, tick: int) -> MoveInput:
        right, forward, yaw, jump, crouch, scale = self._row[at.RIGHT : at.LAUNCHING].tolist()
        return MoveInput(tick, right, forward, yaw, jump > 0, crouch > 0, scale, self._launches)

    def _play(self, record: MoveInput) -> None:
        self._row[at.JUMP] = 0.0
        self.steer(record.right, record.forward, record.yaw, record.jump, record.crouch)
        self._row[at.SPEED_SCALE] = record.speed_scale
        self._set_launches(record.launches)

    def _set_launches(self, launches: tuple[Launch, ...]) -> None:
        """Of those that wait for one step, the last that is not withdrawn wins."""
        self._launches = tuple(launch for launch in launches if not launch.closed)
        self._row[at.LAUNCHING] = 0.0
        if self._launches:
            last = self._launches[-1]
            self._row[at.LAUNCHING : at.INPUT_END] = _own_row((1, *last.velocity, last.seconds))

    def _announce(self, events: int, impact: float) -> None:
        if events & at.JUMPED:
            self.jumped.emit(None)
        if events & at.AIR_JUMPED:
            self.air_jumped.emit(None)
        if events & at.LANDED:
            self.landed.emit(impact)
        if events & at.FELL_OUT:
            self.fell_out.emit(None)

    def _place(self, position: Triple) -> None:
        if not hypot(*position) <= 1e9:
            raise SheliakError(f"a pawn's position must be finite and within 1e9 m: {position}")
        self._row[at.X : at.Z + 1] = _own_row(position)

    def _write_settings(self) -> None:
        row = self._row
        size = row[at.RADIUS], row[at.HEIGHT], row[at.CROUCH_HEIGHT]
        for name, column in _COLUMNS:
            row[column] = getattr(self, name)
        # A capsule is at least a ball.
        row[at.HEIGHT] = max(self.height, 2 * self.radius)
        row[at.CROUCH_HEIGHT] = min(max(self.crouch_height, 2 * self.radius), row[at.HEIGHT])
        row[at.MIN_FLOOR_NORMAL] = cos(radians(self.max_slope)) - 1e-9
        if size != (row[at.RADIUS], row[at.HEIGHT], row[at.CROUCH_HEIGHT]):
            row[at.PLACED] = 1.0


_COLUMNS = [(n, getattr(at, n.upper())) for n in Movement.setting_names if hasattr(at, n.upper())]
"""The settings that kernels read as they are."""


def _own_row(values: Sequence[float]) -> "memoryview[float]":
    return memoryview(array("d", values))


def _checked_state(state: Sequence[float]) -> tuple[float, ...]:
    if len(state) != at.STATE_END or not isfinite(sum(state)):
        raise SheliakError(f"a movement state is {at.STATE_END} finite numbers")
    return tuple(state)


@cache
def _bounds() -> dict[str, tuple[float, float]]:
    """Each setting's range, read from its annotation."""
    hints = get_type_hints(Movement, include_extras=True)
    limits = {name: hints[name].__metadata__[0].metadata for name in Movement.setting_names}
    return {name: (low.ge, high.le) for name, (low, high) in limits.items()}
