"""The classes of this package that data can name."""

from .keyframes import Keyframe, Keyframes
from .montage import Montage, MontageEvent
from .montages import Montages
from .sockets import BodySockets
from .style import AnimationStyle

CLASSES = (Keyframe, Keyframes, Montage, MontageEvent, Montages, BodySockets, AnimationStyle)
