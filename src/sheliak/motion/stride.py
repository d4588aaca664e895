"""The pace of stepping, which a match and a window must agree on.

Naming core.kernels here makes an edit to this file renew their cache.
"""

# In metres a second, for a body of the standard size.
MOVING_SPEED = 0.15
WALK_SPEED = 1.6
RUN_SPEED = 5.0


def cadence_at(speed: float, forward: float, crouch: float) -> float:
    """Pairs of steps a second, at a speed of which `forward` is straight ahead."""
    # Strides lengthen with speed, and are short and quick unless forwards.
    return (0.9 + 0.115 * speed) * (1.14 - 0.14 * aheadness(speed, forward) + 0.28 * crouch)


def aheadness(speed: float, forward: float) -> float:
    """From 0, backing away, to 1, going forwards."""
    return min(1.0, max(0.0, 0.55 + 0.6 * forward / speed)) if speed else 0.0
