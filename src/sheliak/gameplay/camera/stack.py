"""One player's camera: the modes that it is blending, and its distance from walls."""

from dataclasses import dataclass
from math import dist, hypot, isfinite, radians, tan

from sheliak.core import Handle, SheliakError, Tracer

from .modes import CameraMode, ThirdPerson
from .smoothing import SubjectSmoother, ease
from .views import Subject, View

NEAR_PLANE = 0.1
MIN_RADIUS = 0.2
MAX_RADIUS = 0.33
"""Any more and the probe would not fit inside a pawn."""
TOO_CLOSE = 1.15
MAX_LAYERS = 32


@dataclass(slots=True, eq=False)
class _Layer:
    mode: CameraMode
    time: float = 0.0


class CameraStack:
    """The latest override, or else the default, blends in over whatever was showing."""

    def __init__(self, tracer: Tracer | None = None) -> None:
        self.tracer = tracer
        self.distance = 0.0
        """From the camera to the pawn's head, at the last update."""
        self._default: CameraMode = ThirdPerson()
        self._overrides: list[_Layer] = []
        self._layers: list[_Layer] = []
        self._smoother = SubjectSmoother()
        self._reach = 1.0

    @property
    def mode(self) -> CameraMode:
        return self._overrides[-1].mode if self._overrides else self._default

    @property
    def too_close(self) -> bool:
        """Whether the pawn's body would fill the view, and is better hidden."""
        return self.distance < TOO_CLOSE

    def set_default(self, mode: CameraMode) -> None:
        """Set the pawn's own mode."""
        self._default = mode

    def push(self, mode: CameraMode) -> Handle:
        """Override the default until the handle closes."""
        override = _Layer(mode)
        self._overrides.append(override)
        return Handle(lambda: self._overrides.remove(override))

    def cut(self) -> None:
        """Show the top mode at the next update, with no blend and no lag."""
        self._layers.clear()
        self._smoother.reset()

    def update(self, dt: float, subject: Subject) -> View:
        total = dt + sum(subject.position) + subject.yaw + subject.pitch + subject.crouched
        if not isfinite(total) or dt < 0:
            raise SheliakError(f"a camera needs finite numbers and dt >= 0, not {dt} and {subject}")
        mode = self.mode
        self._advance(mode, dt)
        if self._smoother.is_cut(subject):
            self._reach = 1.0
        smoothed = self._smoother.update(dt, subject, mode)
        bottom, *rest = self._layers
        view = bottom.mode.view(smoothed, bottom.time)
        for layer in rest:
            view = view.blend(layer.mode.view(smoothed, layer.time), layer.mode.weight(layer.time))
        # The anchor must be inside the real pawn, so it never lags above it.
        sunk = smoothed.crouched > subject.crouched
        body = subject._replace(crouched=smoothed.crouched) if sunk else subject
        view = self._avoid_walls(view, body, dt)
        self.distance = dist(view.position, CameraMode.anchor(mode, body))
        return view

    def _advance(self, mode: CameraMode, dt: float) -> None:
        layers = self._layers
        if not layers or (layers[-1].mode is not mode and layers[-1].mode != mode):
            layers.append(_Layer(mode))
        hidden = max(0, len(layers) - MAX_LAYERS)
        for index, layer in enumerate(layers):
            layer.time += dt
            if layer.time >= layer.mode.blend_time:
                hidden = max(hidden, index)
        del layers[:hidden]

    def _avoid_walls(self, view: View, body: Subject, dt: float) -> View:
        mode = None
        for layer in self._layers:
            mode = layer.mode if layer.mode.collides else mode
        if mode is None or self.tracer is None:
            self._reach = 1.0
            return view
        anchor = mode.anchor(body)
        free = self.tracer.sweep_sphere(anchor, view.position, _probe_radius(view.field_of_view))
        self._reach = min(free, ease(self._reach, free, dt, mode.recover_time))
        return View(anchor.lerp(view.position, self._reach), *view[1:])


def _probe_radius(field_of_view: float) -> float:
    """Enough to hold the near plane's corners, in any window that is no taller than wide."""
    half_width = NEAR_PLANE * tan(radians(field_of_view / 2.0))
    return max(MIN_RADIUS, min(hypot(NEAR_PLANE, half_width, half_width), MAX_RADIUS))
