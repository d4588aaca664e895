"""Where the camera is: modes as data, blended on a stack and kept out of walls.

A `CameraMode` is a pure function from a `Subject` to a `View`. A window updates one `CameraStack`
for each local player every drawn frame; all smoothing lives there. Nothing here affects a match.
Units are metres, seconds and degrees, and a field of view is horizontal.
"""

from .modes import CameraMode, Fixed, Orbit, ThirdPerson, TopDown
from .stack import CameraStack
from .views import Subject, View

__all__ = [
    "CameraMode",
    "CameraStack",
    "Fixed",
    "Orbit",
    "Subject",
    "ThirdPerson",
    "TopDown",
    "View",
]
