"""Where each number lies in the arrays that the kernels read.

Kernels freeze these values. Naming core.kernels here makes an edit to this file recompile them.
"""

MAX_ROLES = 4

# A role's features, in its root's frame. Every query has those before PHASE.
HORIZONS = (0.2, 0.4, 0.6)
VELOCITY, TRAJECTORY, HEADING, PHASE, POSE, ROLE_WIDTH = 0, 2, 8, 10, 12, 25
# A pair's features: their distance, then the direction in which each sees the other.
PAIR_WIDTH = 5
# An entry frame's row is role 0, then for each further role its pairs with earlier ones and its
# own features; except that the first pair, which rules out the most, leads.
MAX_WIDTH = MAX_ROLES * ROLE_WIDTH + PAIR_WIDTH * MAX_ROLES * (MAX_ROLES - 1) // 2

# A character's state. Its owner gives the part before CEILING, and prediction fills in the rest.
X, Y, Z, YAW, VX, VY, WISH_X, WISH_Y, GAIT, POSED, CEILING, SIN, COS, FEATURES = range(14)
STATE_WIDTH = FEATURES + ROLE_WIDTH

# An offer: one character's availability.
DATABASE, ROLES, KIND, RADIUS, HEIGHT, OFFER_WIDTH = range(6)
# A database's line in the catalogue's table.
ROLE_COUNT, WIDTH, ROW_COUNT, LEAVES, LIMITS_AT, SCALE_AT, ROWS_AT, BOXES_AT = range(8)
# A candidate: its cost, the character in each role (-1 for no role), its database and entry frame.
CANDIDATE_WIDTH = MAX_ROLES + 3

# How a search runs.
PRUNED, EXHAUSTIVE, UNLIMITED = range(3)
