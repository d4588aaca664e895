"""The columns of the arrays that kernels share with Python.

Kernels compile these numbers in. Naming core.kernels here makes this file part of their cache key.
"""

# A face is a row: three corners, unit normal, bounds, material, and what it belongs to.
A, B, C, NORMAL, LOW, HIGH = 0, 3, 6, 9, 12, 15
MATERIAL, OWNER = 18, 19
FACE_WIDTH = 20
# An owner is a platform's row, or one of these. A pawn keeps its feet in A and radius in B.
LEVEL, PAWN = -1.0, -2.0

# `faces` is the level. Its row 0 describes the grid, with the bounds in LOW and HIGH.
CELL_SIZE, CELL_COUNTS = 0, 1
# `cells[n]` to `cells[n + 1]` is the part of `cells` that lists the faces in cell n.
# An entry's low bits are a face's row. Then, for each axis, come where its bounds end in the cell,
# and how far from the cell's end they start. Each is in `ROUGH_STEPS`, under a guard bit.
FACE_BITS, ROUGH_BITS, ROUGH_STEPS = 21, 7, 64
FACE_MASK = (1 << FACE_BITS) - 1
ROUGH_GUARDS = sum(ROUGH_STEPS << (FACE_BITS + field * ROUGH_BITS) for field in range(6))

# `platforms` has their count in row 0, then a row each, then all their faces, unmoved.
OFFSET, SHIFT, FIRST_FACE, END_FACE = 0, 3, 6, 7
BLOCKER = 8  # A box that never moves or pushes, and lets out a pawn that is inside it.

# A pawn is a row: first its state, which is all that a step carries over.
X, Y, Z, VX, VY, VZ, GROUNDED, CROUCHED, SOLID, SURFACE = range(10)
FLOOR_Z = 10  # Where it last touched the ground, which on an edge is above its feet.
COYOTE_LEFT, BUFFER_LEFT, HOLD_LEFT, HOLD_X, HOLD_Y = range(11, 16)
THROWN = 16  # Keeps its speed until it lands.
PLACED = 17  # Was put here, so it may be inside something.
FELL = 18
AIR_JUMPS_USED = 19
STATE_END = 20
# Then its input.
RIGHT, FORWARD, YAW, JUMP, CROUCH, SPEED_SCALE = range(20, 26)
LAUNCHING, LAUNCH_X, LAUNCH_Y, LAUNCH_Z, LAUNCH_SECONDS = range(26, 31)
INPUT_END = 31
# Then its settings.
RADIUS, HEIGHT, CROUCH_HEIGHT, STEP_HEIGHT, MIN_FLOOR_NORMAL = range(31, 36)
RUN_SPEED, CROUCH_SPEED, ACCELERATION, BRAKING, LAUNCH_DRAG, AIR_CONTROL = range(36, 42)
GRAVITY, JUMP_HEIGHT, MAX_FALL_SPEED, COYOTE_TIME, JUMP_BUFFER = range(42, 47)
HIT_MARGIN, HEAD_RADIUS, AIR_JUMPS, AIR_JUMP_HEIGHT = range(47, 51)
# Then notes that last one step: its platform's velocity, and what happened.
RIDE_X, RIDE_Y, RIDE_Z, CARRIED, IMPACT = range(51, 56)
PAWN_WIDTH = 56

# A step reports each pawn that it moved as a row: position, the pawn's row, events.
REPORT_WIDTH = 5
JUMPED, LANDED, FELL_OUT, LAUNCHED, AIR_JUMPED = 1, 2, 4, 8, 16

# What a ray hit.
NOTHING, FACE, BODY, HEAD = range(4)
