"""Plaza's rules.

The `Crowd` brings people together in a `Meeting`, which opens their offers and steers them at one
another. Which clip they play, and from when, is left to the interaction search. A bot's `Stroller`
decides where to go, and its `Walker` turns that into commands. A human's pawn has a `Visitor`.
Places on the ground are complex numbers, x + yj, in metres.
"""

from .crowd import Crowd
from .greetings import Greeting
from .spray import Spray
from .stroller import Stroller
from .tally import StayOpen, Tally
from .visitor import Hail, Visitor
from .walker import Walker

__all__ = [
    "Crowd",
    "Greeting",
    "Hail",
    "Spray",
    "StayOpen",
    "Stroller",
    "Tally",
    "Visitor",
    "Walker",
]
