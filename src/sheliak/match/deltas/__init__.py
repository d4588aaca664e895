"""Frames as differences from earlier frames, for the network and for replays."""

from .bounds import MAX_FRAME_BYTES, WireError
from .broadcast import Broadcast
from .feed import DeltaWriter
from .reading import DeltaReader
from .rounding import rounded

__all__ = ["MAX_FRAME_BYTES", "Broadcast", "DeltaReader", "DeltaWriter", "WireError", "rounded"]
