"""A camera that flies where its keys say."""

from collections.abc import Collection

from sheliak.core import Vec3, direction_of
from sheliak.gameplay.camera import View

_METRES_A_SECOND = 9.0
_HURRY = 3.0
_DEGREES_A_PIXEL = 0.2
_FIELD_OF_VIEW = 80.0
_STEEPEST = 89.0


def detach(view: View) -> View:
    """A free view from where another was, without its zoom."""
    return view._replace(field_of_view=_FIELD_OF_VIEW)


def fly(view: View, held: Collection[str], drag: tuple[float, float], dt: float) -> View:
    def axis(more: str, less: str) -> float:
        return (more in held) - (less in held)

    yaw = view.yaw - drag[0] * _DEGREES_A_PIXEL
    pitch = min(max(view.pitch - drag[1] * _DEGREES_A_PIXEL, -_STEEPEST), _STEEPEST)
    heading = (
        direction_of(yaw, pitch) * axis("w", "s")
        + direction_of(yaw - 90.0, 0.0) * axis("d", "a")
        + Vec3(0.0, 0.0, axis("e", "q"))
    )
    speed = _METRES_A_SECOND * (_HURRY if "lshift" in held or "rshift" in held else 1.0)
    return view._replace(position=view.position + heading * (speed * dt), yaw=yaw, pitch=pitch)
