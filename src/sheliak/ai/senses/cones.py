"""The kernel that finds which points lie in which eyes' range and cone."""

from math import sqrt

import numpy as np
from numpy.typing import NDArray

from sheliak.core.kernels import kernel

_Floats = NDArray[np.float64]

# An eye and a source each start with a place and a team, which is NaN for none.
X, Y, Z, TEAM = range(4)
# A source goes on with the factor on its heights, their number, and each of them.
SCALE, COUNT, HEIGHTS = range(4, 7)
SOURCE_WIDTH = HEIGHTS + 8
# An eye, with its direction, the cosine of its half angle, its ranges, and whom it heeds.
AHEAD_X, AHEAD_Y, AHEAD_Z, NARROWEST, NEAR, FAR, FRIENDS, ENEMIES, NEUTRALS, OWN_ROW = range(4, 14)
EYE_WIDTH = 14


@kernel("i8(f8[:, ::1], i8, f8[:, ::1], i8, f8[:, ::1], i8[:, ::1])")
def find_sightlines(
    eyes: _Floats,
    eye_count: int,
    sources: _Floats,
    source_count: int,
    lines: _Floats,
    ends: NDArray[np.int64],
) -> int:
    """Write each line, with its eye, its source and whether it is past `NEAR`.

    Returns their number, which may be more than there was room for.
    """
    count = 0
    for eye in range(eye_count):
        eye_x, eye_y, eye_z, team = eyes[eye, X], eyes[eye, Y], eyes[eye, Z], eyes[eye, TEAM]
        far = eyes[eye, FAR]
        for source in range(source_count):
            x, y, other = sources[source, X], sources[source, Y], sources[source, TEAM]
            dx, dy = x - eye_x, y - eye_y
            flat = dx * dx + dy * dy
            if flat > far * far or source == eyes[eye, OWN_ROW]:
                continue
            relation = NEUTRALS if np.isnan(team + other) else FRIENDS if team == other else ENEMIES
            if not eyes[eye, relation]:
                continue
            ahead = dx * eyes[eye, AHEAD_X] + dy * eyes[eye, AHEAD_Y]
            for column in range(HEIGHTS, HEIGHTS + int(sources[source, COUNT])):
                z = sources[source, Z] + sources[source, column] * sources[source, SCALE]
                dz = z - eye_z
                distance = sqrt(flat + dz * dz)
                if distance > far:
                    continue
                if ahead + dz * eyes[eye, AHEAD_Z] < eyes[eye, NARROWEST] * distance:
                    continue
                if count < len(lines):
                    lines[count, 0], lines[count, 1], lines[count, 2] = eye_x, eye_y, eye_z
                    lines[count, 3], lines[count, 4], lines[count, 5] = x, y, z
                    ends[count, 0], ends[count, 1] = eye, source
                    ends[count, 2] = distance > eyes[eye, NEAR]
                count += 1
    return count
