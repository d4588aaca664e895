"""Critically damped springs, as plain functions that kernels compile too.

Naming core.kernels here makes an edit to this file renew their cache.
"""

from math import atan2, exp, log, pi

STILL = 0.05
"""A stick that asks for less speed than this has no direction."""


def decayed(value: float, rate: float, halflife: float, time: float) -> tuple[float, float]:
    """A value and its rate of change, after `time` on their way to zero."""
    damping = 2 * log(2) / halflife
    push, fade = rate + value * damping, exp(-damping * time)
    return (value + push * time) * fade, (rate - push * damping * time) * fade


def travelled(value: float, rate: float, halflife: float, time: float) -> float:
    """The integral of that value until `time`."""
    damping = 2 * log(2) / halflife
    push, fade = rate + value * damping, exp(-damping * time)
    return ((value + push / damping) * (1 - fade) - push * time * fade) / damping


def wrapped(radians: float) -> float:
    return (radians + pi) % (2 * pi) - pi


def heading(x: float, y: float, otherwise: float) -> float:
    """The yaw of a velocity, in radians."""
    return atan2(-x, y) if x * x + y * y > STILL * STILL else otherwise
