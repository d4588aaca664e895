"""Montages and sockets."""

from .montage import Montage, MontageEvent
from .montages import Montages
from .sockets import BodySockets

__all__ = ["BodySockets", "Montage", "MontageEvent", "Montages"]
