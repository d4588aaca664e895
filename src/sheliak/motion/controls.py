"""What a clip tells the animator, besides its pose.

Naming core.kernels here makes an edit to this file renew their cache.
"""

from typing import NamedTuple


class Controls(NamedTuple):
    """The curves of a montage's clip that steer the animator. One that it lacks is 0."""

    aim: float = 1.0
    """How far the spine and head still follow the aim."""
    left_grip: float = 1.0
    """How far the hand is on the weapon, and not where the clip has it."""
    right_grip: float = 1.0
    magazine: float = 0.0
    """Moves the left hand from its grip to the magazine."""
    pull: float = 0.0
    """Metres that the left hand draws the magazine down."""
    weapon_x: float = 0.0
    weapon_y: float = 0.0
    weapon_z: float = 0.0
    weapon_yaw: float = 0.0
    weapon_pitch: float = 0.0
    weapon_roll: float = 0.0
