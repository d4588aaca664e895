"""Sounds made from data: layers of noise and tones, shaped, mixed and given a room.

A `Sound` renders to mono samples, the same every time for each of its variations. Times are
seconds, pitches hertz, distances metres. The client's `Audio` plays them.
"""

from .definitions import Echo, Layer, Noise, Reverb, Sound, Tone
from .signals import SAMPLE_RATE

__all__ = ["SAMPLE_RATE", "Echo", "Layer", "Noise", "Reverb", "Sound", "Tone"]
