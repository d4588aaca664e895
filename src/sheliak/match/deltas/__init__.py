"""Frames as differences from earlier frames, for the network."""

from .bounds import MAX_FRAME_BYTES, WireError
from .broadcast import Broadcast
from .rounding import rounded

__all__ = ["MAX_FRAME_BYTES", "Broadcast", "WireError", "rounded"]
