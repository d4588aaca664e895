"""From a corridor of polygons to a few corners: the funnel, then short cuts, then elbow room."""

import numpy as np

from sheliak.core.kernels import kernel, subkernel

from .layout import (
    AX,
    AY,
    BX,
    BY,
    DROP,
    EAST,
    FALLS,
    INSET,
    LEFT,
    NORTH,
    SIDE,
    SOUTH,
    TABLES,
    TARGET,
    WEST,
    Floats,
    Ints,
    Tables,
    X,
    Y,
    Z,
)
from .probes import cast, clamp_into, floor_at, sees
from .search import is_plugged, length, search

# A gate is a line that the path must cross, inside one polygon. A `_FIXED` gate is a point that
# must be a corner: an end, a ledge or a landing.
_LEFT_X, _LEFT_Y, _RIGHT_X, _RIGHT_Y, _POLYGON, _FIXED = range(6)
_FIXED_POINT, _LANDING = 1.0, 2.0


@subkernel
def _set_point(gates: Floats, gate: int, x: float, y: float, polygon: int, fixed: float) -> None:
    gates[gate, _LEFT_X] = gates[gate, _RIGHT_X] = x
    gates[gate, _LEFT_Y] = gates[gate, _RIGHT_Y] = y
    gates[gate, _POLYGON], gates[gate, _FIXED] = polygon, fixed


@subkernel
def _add_gates(links: Floats, corridor: Ints, polygon: int, gates: Floats) -> None:
    """Two gates for each link, just before it and just after."""
    for step in range(len(corridor)):
        link, gate = corridor[len(corridor) - 1 - step], 2 * step + 1
        side, target = links[link, SIDE], int(links[link, TARGET])
        ax, ay, bx, by = links[link, AX], links[link, AY], links[link, BX], links[link, BY]
        if side == DROP:
            _set_point(gates, gate, ax, ay, polygon, _FIXED_POINT)
            _set_point(gates, gate + 1, bx, by, target, _LANDING)
        else:
            if side == EAST or side == SOUTH:  # noqa: SIM109
                ax, ay, bx, by = bx, by, ax, ay
            dx = INSET if side == EAST else -INSET if side == WEST else 0.0
            dy = INSET if side == NORTH else -INSET if side == SOUTH else 0.0
            for after in range(2):
                sign, row = 2.0 * after - 1.0, gate + after
                gates[row, _LEFT_X], gates[row, _LEFT_Y] = ax + dy + sign * dx, ay - dx + sign * dy
                gates[row, _RIGHT_X] = bx - dy + sign * dx
                gates[row, _RIGHT_Y] = by + dx + sign * dy
                gates[row, _POLYGON], gates[row, _FIXED] = target if after else polygon, 0.0
        polygon = target


@subkernel
def _next_corner(gates: Floats, apex: int, x: float, y: float) -> tuple[int, float, float]:
    """Narrow a funnel from (x, y) until its sides cross, and return that gate and its corner."""
    left = right = apex
    left_x = left_y = right_x = right_y = 0.0
    for gate in range(apex + 1, len(gates)):
        ax, ay = gates[gate, _LEFT_X] - x, gates[gate, _LEFT_Y] - y
        bx, by = gates[gate, _RIGHT_X] - x, gates[gate, _RIGHT_Y] - y
        if right_x * by - right_y * bx >= 0.0:
            if left_x * by - left_y * bx > 0.0:
                return left, gates[left, _LEFT_X], gates[left, _LEFT_Y]
            right, right_x, right_y = gate, bx, by
        if left_x * ay - left_y * ax <= 0.0:
            if right_x * ay - right_y * ax < 0.0:
                return right, gates[right, _RIGHT_X], gates[right, _RIGHT_Y]
            left, left_x, left_y = gate, ax, ay
        if gates[gate, _FIXED]:
            break
    return gate, gates[gate, _LEFT_X], gates[gate, _LEFT_Y]


@subkernel
def _give_room(mesh: Tables, corners: Floats, homes: Ints, corner: int, room: float) -> None:
    """Move a corner out from the wall that it bends round, if both its legs stay clear."""
    before, after = corner - 1, corner + 1
    x, y = corners[corner, X], corners[corner, Y]
    ax, ay = x - corners[before, X], y - corners[before, Y]
    bx, by = x - corners[after, X], y - corners[after, Y]
    a, b = length(ax, ay), length(bx, by)
    dx, dy = ax / a + bx / b, ay / a + by / b
    if not length(dx, dy) > 1e-3:
        return
    scale = 2.0 * room / length(dx, dy)
    scale *= 0.5 * cast(mesh, homes[corner], x, y, dx * scale, dy * scale)[0]
    home = cast(mesh, homes[corner], x, y, dx * scale, dy * scale)[1]
    x, y = x + dx * scale, y + dy * scale
    for end in (before, after):
        if not sees(mesh, home, x, y, corners[end, X], corners[end, Y], corners[end, Z]):
            return
    corners[corner, X], corners[corner, Y], corners[corner, Z] = x, y, floor_at(mesh, home, x, y)
    homes[corner] = home


@kernel(f"f8[:, ::1]({TABLES}, i8, f8, f8, i8, f8, f8, f8, f8[:, ::1], f8)")
def find_corners(
    mesh: Tables,
    start: int,
    x: float,
    y: float,
    goal: int,
    goal_x: float,
    goal_y: float,
    goal_z: float,
    plugs: Floats,
    room: float,
) -> Floats:
    """A path's corners, with both ends. With `goal` -1, it ends as near the point as it can."""
    corridor, end = search(mesh, start, x, y, goal, goal_x, goal_y, goal_z, plugs)
    goal_x, goal_y = clamp_into(mesh[0], end, goal_x, goal_y, 2 * INSET)
    gates = np.empty((2 * len(corridor) + 2, 6))
    _set_point(gates, len(gates) - 1, goal_x, goal_y, end, _FIXED_POINT)
    _add_gates(mesh[1], corridor, start, gates)

    corners, homes = np.empty((len(gates), 5)), np.empty(len(gates), np.int64)
    gate, count, home, fixed, settled = 0, 0, start, _FIXED_POINT, 0
    while True:
        z = floor_at(mesh, home, x, y)
        # A corridor is not always the straightest way: drop the corners that this one makes idle.
        while fixed != _LANDING and count > settled + 1:
            back = count - 2
            from_x, from_y, from_z = corners[back, X], corners[back, Y], corners[back, Z]
            if not sees(mesh, homes[back], from_x, from_y, x, y, z):
                break
            if is_plugged(plugs, from_x, from_y, from_z, x, y, z):
                break
            count -= 1
        corners[count, X], corners[count, Y], corners[count, Z] = x, y, z
        corners[count, FALLS], homes[count] = fixed == _LANDING, home
        if fixed:
            settled = count
        count += 1
        if gate == len(gates) - 1:
            break
        gate, x, y = _next_corner(gates, gate, x, y)
        home, fixed = int(gates[gate, _POLYGON]), gates[gate, _FIXED]

    corners[count - 1, LEFT] = 0.0
    for corner in range(count - 2, -1, -1):
        after = corner + 1
        if room and corner and not corners[corner, FALLS] + corners[after, FALLS]:
            _give_room(mesh, corners, homes, corner, room)
        leg = length(corners[after, X] - corners[corner, X], corners[after, Y] - corners[corner, Y])
        corners[corner, LEFT] = corners[after, LEFT] + leg
    return corners[:count]
