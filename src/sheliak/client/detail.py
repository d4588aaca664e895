"""How often a figure is posed, by how large it looks."""

from math import radians, tan

from sheliak.core import Vec3, direction_of
from sheliak.gameplay.camera import View

FEW_FIGURES = 12
"""With no more than this, all are posed in full in every frame."""
_NEAR = 7.0
_SECONDS_PER_METRE = 1 / 330
_SLOWEST_SEEN = 1 / 12
_UNSEEN = 1 / 5
# Room for a body, its shadow and a moment's turn of the camera.
_MARGIN = 3.0


class Detail:
    """For one view in one frame."""

    def __init__(self, view: View, aspect: float, figures: int) -> None:
        self._eye, self._forward = view.position, direction_of(view.yaw, view.pitch)
        self._zoom = tan(radians(view.field_of_view) / 2)
        self._spread = self._zoom * (1.0 + 1.0 / aspect**2) ** 0.5
        self._crowded = figures > FEW_FIGURES

    def interval(self, position: Vec3) -> float:
        """Seconds between poses for a figure that stands here; 0 for every frame, in full."""
        if not self._crowded:
            return 0.0
        (x, y, z), (ex, ey, ez), (fx, fy, fz) = position, self._eye, self._forward
        x, y, z = x - ex, y - ey, z + 1.0 - ez
        depth, squared = x * fx + y * fy + z * fz, x * x + y * y + z * z
        reach = depth * self._spread + _MARGIN
        if reach < 0.0 or squared - depth * depth > reach * reach:
            return _UNSEEN
        apparent = squared**0.5 * self._zoom
        return 0.0 if apparent < _NEAR else min(apparent * _SECONDS_PER_METRE, _SLOWEST_SEEN)
