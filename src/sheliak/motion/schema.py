"""The classes of this package that data can name."""

from .montage import Montage, MontageEvent
from .montages import Montages
from .sockets import BodySockets
from .style import AnimationStyle

CLASSES = (Montage, MontageEvent, Montages, BodySockets, AnimationStyle)
