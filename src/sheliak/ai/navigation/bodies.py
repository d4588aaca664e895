"""How the pawns of a scene lie in one array, a row each.

Kernels compile these numbers in. Naming core.kernels here makes an edit renew their cache.
"""

# Written by the system: the position (columns 0 to 2), the body, and its orders.
RADIUS, SOLID, MODE, ACCEPT, GOAL_X, GOAL_Y, GOAL_Z = range(3, 10)
IDLE, FOLLOWING, DRIFTING = range(3)

# The answer: where to walk, and what happened.
OUT_X, OUT_Y, JUMP, BLOCKED, EVENT = range(10, 15)
NOTHING, ARRIVED, GAVE_UP, REPLAN = range(4)

# Motion, as seen from one tick to the next. `STILL` is the time spent near the `REST` point.
LAST_X, LAST_Y, SPEED_X, SPEED_Y, REST_X, REST_Y, STILL, STANDING, PLUG = range(15, 24)

# Its nearest place on the mesh, and the way that it would go if it were alone.
POLYGON, ON_X, ON_Y, ON_Z, WISH_X, WISH_Y = range(24, 30)

# Its route: the corner that it heads for, how many there are, and how long that has been hidden.
CORNER, CORNERS, LOST = range(30, 33)

# Progress. `STALLED` is the time spent near the `STALL` point; `FRUITLESS` is the time since the
# way left was at its `SHORTEST`; `YIELDING` is the time left of making way for row `YIELD_TO`.
STALL_X, STALL_Y, STALLED, SHORTEST, FRUITLESS, DETOURS, YIELDING, YIELD_TO = range(33, 41)

# How fast to drift, from 0 to 1.
THROTTLE = 41

BODY_WIDTH = 42
MAX_CORNERS = 32
