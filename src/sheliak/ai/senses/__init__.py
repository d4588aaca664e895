"""Sight, hearing and the sense of damage.

A `StimuliSource` makes an actor noticeable. `Senses` keeps a `Target` for each actor that it has
noticed and not yet forgotten. The scene's `Perception` updates each listener ten times a second,
just before that agent thinks. Units are metres, seconds and degrees.
"""

from .blocker import SightBlocker
from .listener import Senses
from .perception import Perception
from .source import StimuliSource
from .targets import Stimulus, Target

__all__ = ["Perception", "Senses", "SightBlocker", "StimuliSource", "Stimulus", "Target"]
