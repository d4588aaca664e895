"""The sound classes, for the loader."""

from .definitions import Layer, Noise, Sound, Tone

CLASSES = (Sound, Layer, Noise, Tone)
