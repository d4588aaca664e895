"""Frames as differences from earlier frames, for the network."""

from .bounds import MAX_FRAME_BYTES as MAX_FRAME_BYTES
from .bounds import WireError as WireError
from .broadcast import Broadcast as Broadcast
from .rounding import rounded as rounded
