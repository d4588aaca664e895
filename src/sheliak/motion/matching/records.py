"""The layouts that matchers share with their kernels. Angles in them are radians.

Naming core.kernels here makes an edit to this file renew their cache.
"""

from dataclasses import fields

import numpy as np

from .settings import Tuning

FRAME = np.dtype(
    [
        ("next", "i8"),
        ("start", "i8"),
        ("stop", "i8"),
        ("mask", "i8"),
        ("velocity", "f8", 2),
        ("turn_rate", "f8"),
        ("origin", "f8", 3),
        ("hips", "f8", 2),
        ("contacts", "u1", 2),
        ("ending", "?"),
    ],
    align=True,
)

LEG = np.dtype(
    [
        ("joints", "i8", 4),  # Thigh, knee, foot and toe.
        ("forward", "f8", 3),  # The way that the knee points, in the thigh's frame.
        ("floor", "f8"),  # The lowest that the toe is in any clip.
    ]
)

TUNING = np.dtype([(field.name, "f8") for field in fields(Tuning)] + [("frame_rate", "f8")])

STATE = np.dtype(
    [
        # What the caller asks for.
        ("required", "i8"),
        ("active", "?"),
        # What this update did.
        ("started", "?"),
        ("fresh", "?"),
        ("searched", "?"),
        ("left_frame", "i8"),  # The frame that it jumped from, or -1.
        ("contacts", "u1", 2),
        ("landed", "u1", 2),
        # Playback is `share` of the way from `frame` to the next.
        ("frame", "i8"),
        ("share", "f8"),
        ("rate", "f8"),
        ("cost", "f8"),
        ("until_search", "f8"),
        ("stagger", "f8"),
        ("searched_for", "f8", 3),  # The desired velocity and yaw at the last search.
        # The body.
        ("root", "f8", 4),  # Its yaw is in degrees, for callers.
        ("origin", "f8", 3),
        # What is left of past jumps.
        ("origin_offset", "f8", 3),
        ("origin_drift", "f8", 3),
        ("velocity_offset", "f8", 2),
        # The feet.
        ("locked", "u1", 2),
        ("locks", "f8", (2, 2)),
        ("foot_offsets", "f8", (2, 2)),
        ("foot_drifts", "f8", (2, 2)),
        ("lifts", "f8", 2),
        ("sink", "f8"),
    ],
    align=True,
)

# The columns of a capsule's row. Its yaws are in degrees.
X, Y, Z, YAW, VX, VY, DESIRED_VX, DESIRED_VY, DESIRED_YAW, FACES_TRAVEL = range(10)
CAPSULE_WIDTH = 10

# The columns of a joint's row. The offset is what is left of past jumps, and the drift is its rate.
LOCAL, WORLD, POSITION, OFFSET, DRIFT = 0, 4, 8, 11, 14
JOINT_WIDTH = 17
