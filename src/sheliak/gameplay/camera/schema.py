"""The classes of camera that data may name."""

from .modes import CameraMode, Fixed, Orbit, ThirdPerson, TopDown

CLASSES = (CameraMode, Fixed, Orbit, ThirdPerson, TopDown)
