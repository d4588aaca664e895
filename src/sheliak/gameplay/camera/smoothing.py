"""Takes the jolts of stairs and crouching out of a subject's motion."""

from math import dist, exp

from sheliak.core import Triple

from .modes import CameraMode
from .views import Subject

MAX_STEP_LAG = 0.5
TELEPORT_DISTANCE = 5.0


def ease(value: float, goal: float, dt: float, lag: float) -> float:
    """Close the gap by the same share in the same time, at any frame rate."""
    return goal + (value - goal) * exp(-dt / lag) if lag else goal


class SubjectSmoother:
    def __init__(self) -> None:
        self._last: Triple | None = None
        self._height = 0.0
        self._crouch = 0.0

    def reset(self) -> None:
        self._last = None

    def is_cut(self, subject: Subject) -> bool:
        """Whether the subject is new, or too far from where it was to have walked."""
        return self._last is None or dist(self._last, subject.position) > TELEPORT_DISTANCE

    def update(self, dt: float, subject: Subject, mode: CameraMode) -> Subject:
        x, y, z = subject.position
        goal = float(subject.crouched)
        if self.is_cut(subject):
            self._height, self._crouch = z, goal
        self._last = (x, y, z)
        height = ease(self._height, z, dt, mode.step_time)
        self._height = max(z - MAX_STEP_LAG, min(height, z + MAX_STEP_LAG))
        most = dt / mode.crouch_time if mode.crouch_time else 1.0
        crouch = self._crouch = max(self._crouch - most, min(goal, self._crouch + most))
        eased = crouch * crouch * (3.0 - 2.0 * crouch)
        return Subject((x, y, self._height), subject.yaw, subject.pitch, eased, subject.aspect)
