"""The arithmetic of sensing, for all agents at once."""

from math import atan2, cos, degrees, hypot, radians, sin, sqrt

import numpy as np
from numpy.typing import NDArray

from sheliak.core.kernels import kernel, subkernel

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

# A thing is a row. It is seen if either height is, and the lower is what one aims at.
X, Y, Z, VX, VY, VZ, YAW, HIGH, LOW, TEAM, SORTS = range(11)
THING_WIDTH = 11
# An eye is a row: which thing it belongs to (-1 with no living pawn), and how it looks.
BODY, EYE_HEIGHT, VIEW_YAW, VIEW_PITCH = range(4)
# A ray is a row, relative to the view.
RAY_YAW, RAY_PITCH, RAY_HEIGHT, RAY_RANGE = range(4)
# A sort is a row. Its side is 1 for allies, -1 for enemies and 0 for any.
COUNT, SIDE, RANGE, MARKED, COLUMN = range(5)
# A pair is a row: an eye, a thing, the sorts that it may count as, its first line and how many.
PAIR_WIDTH = 5

BODY_FEATURES = (
    *("alive", "speed.right", "speed.forward", "speed.up", "pitch"),
    *("facing.x", "facing.y", "place.x", "place.y", "place.z"),
)
THING_FEATURES = (
    *("seen", "distance", "left", "ahead", "turn", "turn.fine", "tilt", "tilt.fine"),
    *("drift", "closing", "facing", "side"),
)
_BODY_WIDTH, _THING_FEATURE_COUNT = len(BODY_FEATURES), len(THING_FEATURES)
# What makes a feature about a half.
_COARSE_DEGREES, _FINE_DEGREES, _DRIFT_DEGREES, _SPEED = 20.0, 3.0, 25.0, 5.0


@subkernel
def _squash(value: float, half: float) -> float:
    return value / (abs(value) + half)


@subkernel
def _side(things: Floats, body: int, thing: int) -> float:
    if things[thing, TEAM] == 0.0 or things[body, TEAM] == 0.0:
        return 0.0
    return 1.0 if things[thing, TEAM] == things[body, TEAM] else -1.0


@subkernel
def _put(lines: Floats, line: int, at: int, x: float, y: float, z: float) -> None:
    lines[line, at], lines[line, at + 1], lines[line, at + 2] = x, y, z


@kernel(
    "UniTuple(i8, 2)(f8[:, ::1], f8[:, ::1], f8[:, ::1], f8[:, ::1], f8, f8[:, ::1], i8[:, ::1])"
)
def plan_lines(
    eyes: Floats,
    things: Floats,
    rays: Floats,
    sorts: Floats,
    narrowest: float,
    lines: Floats,
    pairs: Ints,
) -> tuple[int, int]:
    """Write each living eye's rays, then its lines of sight. Returns how many lines and pairs."""
    line = pair = 0
    for eye in range(len(eyes)):
        body = int(eyes[eye, BODY])
        if body < 0:
            continue
        for ray in range(len(rays)):
            x, y, z = things[body, X], things[body, Y], things[body, Z] + rays[ray, RAY_HEIGHT]
            yaw, pitch = radians(eyes[eye, VIEW_YAW] + rays[ray, RAY_YAW]), rays[ray, RAY_PITCH]
            flat, rise = rays[ray, RAY_RANGE] * cos(pitch), rays[ray, RAY_RANGE] * sin(pitch)
            _put(lines, line, 0, x, y, z)
            _put(lines, line, 3, x - sin(yaw) * flat, y + cos(yaw) * flat, z + rise)
            line += 1
    for eye in range(len(eyes)):
        body = int(eyes[eye, BODY])
        if body < 0:
            continue
        x, y, z = things[body, X], things[body, Y], things[body, Z]
        ahead_x, ahead_y = -sin(radians(eyes[eye, VIEW_YAW])), cos(radians(eyes[eye, VIEW_YAW]))
        for thing in range(len(things)):
            dx, dy, dz = things[thing, X] - x, things[thing, Y] - y, things[thing, Z] - z
            flat = sqrt(dx * dx + dy * dy)
            far = sqrt(flat * flat + dz * dz)
            in_view = dx * ahead_x + dy * ahead_y >= narrowest * flat
            counts_as, needs_sight = 0, False
            for sort in range(len(sorts) if thing != body else 0):
                if (
                    int(things[thing, SORTS]) >> sort & 1
                    and far <= sorts[sort, RANGE]
                    and sorts[sort, SIDE] in (0.0, _side(things, body, thing))
                    and (in_view or sorts[sort, MARKED] > 0.0)
                ):
                    counts_as |= 1 << sort
                    needs_sight = needs_sight or sorts[sort, MARKED] == 0.0
            if not counts_as:
                continue
            count = (1 if things[thing, HIGH] == things[thing, LOW] else 2) if needs_sight else 0
            pairs[pair, 0], pairs[pair, 1], pairs[pair, 2] = eye, thing, counts_as
            pairs[pair, 3], pairs[pair, 4] = line, count
            pair += 1
            for point in range(count):
                height = things[thing, Z] + things[thing, HIGH + point]
                _put(lines, line, 0, x, y, z + eyes[eye, EYE_HEIGHT])
                _put(lines, line, 3, things[thing, X], things[thing, Y], height)
                line += 1
    return line, pair


@subkernel
def _describe_thing(
    eyes: Floats, things: Floats, eye: int, thing: int, height: float, reach: float,
    out: NDArray[np.float32], at: int,
) -> None:  # fmt: skip
    body, yaw = int(eyes[eye, BODY]), radians(eyes[eye, VIEW_YAW])
    dx, dy = things[thing, X] - things[body, X], things[thing, Y] - things[body, Y]
    dz = things[thing, Z] - things[body, Z]
    vx, vy = things[thing, VX] - things[body, VX], things[thing, VY] - things[body, VY]
    flat = max(hypot(dx, dy), 1e-3)
    left, ahead = -(dx * cos(yaw) + dy * sin(yaw)), dy * cos(yaw) - dx * sin(yaw)
    turn = degrees(atan2(left, ahead))
    tilt = degrees(atan2(dz + height - eyes[eye, EYE_HEIGHT], flat)) - eyes[eye, VIEW_PITCH]
    its_yaw = radians(things[thing, YAW])
    out[eye, at] = 1.0
    out[eye, at + 1] = min(hypot(flat, dz) / reach, 1.0)
    out[eye, at + 2] = left / flat
    out[eye, at + 3] = ahead / flat
    out[eye, at + 4] = _squash(turn, _COARSE_DEGREES)
    out[eye, at + 5] = _squash(turn, _FINE_DEGREES)
    out[eye, at + 6] = _squash(tilt, _COARSE_DEGREES)
    out[eye, at + 7] = _squash(tilt, _FINE_DEGREES)
    out[eye, at + 8] = _squash(degrees((dx * vy - dy * vx) / (flat * flat)), _DRIFT_DEGREES)
    out[eye, at + 9] = _squash(-(dx * vx + dy * vy) / flat, _SPEED)
    out[eye, at + 10] = (dx * sin(its_yaw) - dy * cos(its_yaw)) / flat
    out[eye, at + 11] = _side(things, body, thing)


@kernel("void(f8[:, ::1], f8[:, ::1], i8, f8[:, ::1], f8[:, ::1], i8[:, ::1], f8[::1], f4[:, ::1])")
def describe(
    eyes: Floats,
    things: Floats,
    ray_count: int,
    sorts: Floats,
    bounds: Floats,
    pairs: Ints,
    shares: Floats,
    out: NDArray[np.float32],
) -> None:
    """Fill each living eye's row: its body, its rays, then the nearest things of each sort."""
    line = first = 0
    for eye in range(len(eyes)):
        body = int(eyes[eye, BODY])
        if body < 0:
            continue
        yaw, vx, vy = radians(eyes[eye, VIEW_YAW]), things[body, VX], things[body, VY]
        out[eye, 0] = 1.0
        out[eye, 1] = _squash(vx * cos(yaw) + vy * sin(yaw), _SPEED)
        out[eye, 2] = _squash(vy * cos(yaw) - vx * sin(yaw), _SPEED)
        out[eye, 3] = _squash(things[body, VZ], _SPEED)
        out[eye, 4] = _squash(eyes[eye, VIEW_PITCH], _COARSE_DEGREES)
        out[eye, 5], out[eye, 6] = -sin(yaw), cos(yaw)
        for axis in range(3):
            place = (things[body, X + axis] - bounds[0, axis]) / bounds[1, axis]
            out[eye, 7 + axis] = min(max(place, -1.0), 1.0)
        for ray in range(ray_count):
            out[eye, _BODY_WIDTH + ray] = shares[line]
            line += 1
        end = first
        while end < len(pairs) and pairs[end, 0] == eye:
            end += 1
        for sort in range(len(sorts)):
            for rank in range(int(sorts[sort, COUNT])):
                best, nearest, aim = -1, np.inf, 0.0
                for pair in range(first, end):
                    if not pairs[pair, 2] >> sort & 1:
                        continue
                    thing, seen = pairs[pair, 1], sorts[sort, MARKED] > 0.0
                    height = things[thing, LOW]
                    for point in range(pairs[pair, 4]):
                        if shares[pairs[pair, 3] + point] >= 1.0:
                            seen, height = True, things[thing, HIGH + point]
                    far = 0.0
                    for axis in range(3):
                        far += (things[thing, X + axis] - things[body, X + axis]) ** 2
                    if seen and far < nearest:
                        best, nearest, aim = pair, far, height
                if best < 0:
                    break
                pairs[best, 2] &= ~(1 << sort)
                at = int(sorts[sort, COLUMN]) + rank * _THING_FEATURE_COUNT
                _describe_thing(eyes, things, eye, pairs[best, 1], aim, sorts[sort, RANGE], out, at)
        first = end
