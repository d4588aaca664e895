"""One player's input for one tick. Humans, bots and agents all send this."""

from math import isfinite

import msgspec
from msgspec.structs import force_setattr

from .errors import SheliakError
from .vectors import Triple

MAX_PITCH = 89.0
MAX_INPUTS = 32
VIEW_STEPS = 16
_FARTHEST = 1e9
_LAST_TICK = 1 << 40
MOVE_STEPS = 127.0
STEPS_PER_DEGREE = 1000.0
_STEPS_PER_TURN = 360 * STEPS_PER_DEGREE
_WHOLE = 1.5 * 2**52
"""Floats this large have no fraction: `x + _WHOLE - _WHOLE` is `round(x)`, far more quickly."""


class CommandError(SheliakError, ValueError):
    """A command holds something that no input could give."""


def _millimetres(metres: float) -> float:
    return round(min(max(metres, -_FARTHEST), _FARTHEST) * 1000) / 1000


class Request(msgspec.Struct, frozen=True):
    """Something asked of the match that must arrive, such as a choice of character."""

    name: str
    values: dict[str, str | int | float | bool] = {}

    def __post_init__(self) -> None:
        for name, value in self.values.items():
            if isinstance(value, float) and not isfinite(value):
                raise CommandError(f"{name} in the request {self.name!r} must be finite")


class Command(msgspec.Struct, frozen=True, omit_defaults=True):
    """Values are clamped and quantised here, so a command means the same after any journey."""

    move: tuple[float, float] = (0.0, 0.0)
    """Right and forward of the view, each from -1 to 1."""
    yaw: float | None = None
    """The absolute view angle; None keeps the last one."""
    pitch: float | None = None
    camera: Triple | None = None
    """Where the player looks from, so that shots land under the crosshair; None is the eye."""
    held: tuple[str, ...] = ()
    """Input tags that are down. A change from the last command is a press or a release."""
    pressed: tuple[str, ...] = ()
    """Presses since the last command, which count even if already released."""
    released: tuple[str, ...] = ()
    view_tick: float = 0
    """The tick that the player was looking at, in sixteenths. Hits are rewound to it, unless 0."""
    sequence: int = 0
    """Numbers a predicting client's commands; frames acknowledge it."""
    requests: tuple[Request, ...] = ()
    """A typed `PlayerRequest` may be given in place of each."""

    def __post_init__(self) -> None:
        yaw, pitch, camera = self.yaw, self.pitch, self.camera
        try:
            x, y = self.move
            total = x + y + (yaw or 0.0) + (pitch or 0.0)
            if camera is not None:
                camera_x, camera_y, camera_z = camera
                total += camera_x + camera_y + camera_z
            finite = isfinite(total)
        except (TypeError, ValueError, OverflowError):
            finite = False
        if not finite:
            raise CommandError(
                "a command needs finite numbers: two for move, three for camera, one for each "
                f"angle; got move={self.move!r}, yaw={yaw!r}, pitch={pitch!r}, camera={camera!r}"
            )
        x = -1.0 if x < -1.0 else 1.0 if x > 1.0 else float(x)
        y = -1.0 if y < -1.0 else 1.0 if y > 1.0 else float(y)
        x, y = x * MOVE_STEPS + _WHOLE - _WHOLE, y * MOVE_STEPS + _WHOLE - _WHOLE
        force_setattr(self, "move", (x / MOVE_STEPS, y / MOVE_STEPS))
        if yaw is not None:
            steps = float(yaw) % 360.0 * STEPS_PER_DEGREE + _WHOLE - _WHOLE
            force_setattr(self, "yaw", steps % _STEPS_PER_TURN / STEPS_PER_DEGREE)
        if pitch is not None:
            pitch = -MAX_PITCH if pitch < -MAX_PITCH else MAX_PITCH if pitch > MAX_PITCH else pitch
            steps = float(pitch) * STEPS_PER_DEGREE + _WHOLE - _WHOLE
            force_setattr(self, "pitch", steps / STEPS_PER_DEGREE)
        if camera is not None:
            place = (_millimetres(camera_x), _millimetres(camera_y), _millimetres(camera_z))
            force_setattr(self, "camera", place)
        if tick := self.view_tick:
            if not (isinstance(tick, int | float) and 0 < tick <= _LAST_TICK):
                raise CommandError(f"a view_tick must be from 0 to {_LAST_TICK}, not {tick!r}")
            force_setattr(self, "view_tick", round(tick * VIEW_STEPS) / VIEW_STEPS)
        held = self.held
        # Checked here if it is one tag, as for a trigger on most ticks.
        if held and not (type(held) is tuple and len(held) == 1 and type(held[0]) is str):
            self._check_inputs("held")
        if self.pressed or self.released:
            self._check_inputs("pressed")
            self._check_inputs("released")
        if self.requests:
            self._check_requests()

    def _check_requests(self) -> None:
        if not isinstance(self.requests, tuple | list):
            force_setattr(self, "requests", (self.requests,))
        if len(self.requests) > MAX_INPUTS:
            raise CommandError(f"a command holds at most {MAX_INPUTS} requests")
        requests = [r.as_request() if hasattr(r, "as_request") else r for r in self.requests]
        for request in requests:
            if not isinstance(request, Request):
                raise CommandError(f"requests holds Request objects, not {request!r}")
        force_setattr(self, "requests", tuple(requests))

    def _check_inputs(self, field: str) -> None:
        tags = getattr(self, field)
        if type(tags) is not tuple:
            # A set's order depends on the hash seed, and order decides what activates first.
            ordered = sorted(tags) if isinstance(tags, set | frozenset) else tags
            tags = (tags,) if isinstance(tags, str) else tuple(ordered)
            force_setattr(self, field, tags)
        if len(tags) > MAX_INPUTS:
            raise CommandError(f"a command holds at most {MAX_INPUTS} {field} inputs")
        for tag in tags:
            if not isinstance(tag, str):
                raise CommandError(f"{field} holds input tags such as 'Input.Jump', not {tag!r}")
