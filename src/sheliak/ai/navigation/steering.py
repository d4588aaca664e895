"""One tick of every navigator: follow the route, notice trouble, pick a direction."""

from math import inf

from sheliak.core.kernels import kernel, subkernel

from . import bodies as b
from .avoidance import blocker_of, choose_heading, in_the_way
from .layout import FALLS, LEFT, TABLES, Floats, Tables, X, Y, Z
from .plugs import closes_passage, plugs_for, side_by_side, watch_motion
from .probes import locate, sees
from .search import is_plugged, length

_OFF_MESH_REACH = 3.0
# Higher than this above its floor, a pawn is in the air.
_AIRBORNE = 0.6
_CORNER_REACHED = 0.2
_LEDGE_REACHED = 0.4
_LEDGE_THROTTLE = 0.6
_BRAKING_DISTANCE = 1.2
_SLOWEST_THROTTLE = 0.25
_LOST_SECONDS = 0.15
_STALL_RADIUS = 0.6
_YIELD_AFTER = 0.45
_YIELD_SECONDS = 0.4
_RETRY_SECONDS = 0.7
_GIVE_UP_STALLED = 4.0
_GIVE_UP_FRUITLESS = 10.0
# How hard it leans against sliding sideways, for each m/s; and back to the mesh, for each metre.
_GRIP = 0.08
_PULL = 2.0
_FAR = 100.0


@subkernel
def _steer(bodies: Floats, me: int, x: float, y: float, throttle: float) -> None:
    slide = (bodies[me, b.SPEED_Y] * x - bodies[me, b.SPEED_X] * y) * _GRIP
    x, y = x + y * slide, y - x * slide
    x += (bodies[me, b.ON_X] - bodies[me, X]) * _PULL
    y += (bodies[me, b.ON_Y] - bodies[me, Y]) * _PULL
    size = length(x, y)
    scale = throttle / size if size > 0.2 else 0.0
    bodies[me, b.OUT_X], bodies[me, b.OUT_Y] = x * scale, y * scale


@subkernel
def _advance(mesh: Tables, bodies: Floats, route: Floats, me: int, agent_radius: float) -> bool:
    """Move on to the farthest corner worth heading for, and return whether it is in plain view."""
    polygon, corner = int(bodies[me, b.POLYGON]), int(bodies[me, b.CORNER])
    x, y, z = bodies[me, b.ON_X], bodies[me, b.ON_Y], bodies[me, b.ON_Z]
    in_view = False
    while corner + 1 < bodies[me, b.CORNERS]:
        after = corner + 1
        gap = length(
            length(route[corner, X] - x, route[corner, Y] - y), 0.3 * (route[corner, Z] - z)
        )
        to_x, to_y, to_z = route[after, X], route[after, Y], route[after, Z]
        if route[after, FALLS]:
            bodies[me, b.CORNER] = after if gap < _LEDGE_REACHED else corner
            break
        seen = sees(mesh, polygon, x, y, to_x, to_y, to_z)
        cuts = seen and not is_plugged(
            plugs_for(bodies, me, agent_radius), x, y, z, to_x, to_y, to_z
        )
        if not cuts and gap > _CORNER_REACHED:
            break
        corner, in_view = after, seen
        bodies[me, b.CORNER] = corner
    return in_view or sees(
        mesh, polygon, x, y, route[corner, X], route[corner, Y], route[corner, Z]
    )


@subkernel
def _has_arrived(bodies: Floats, me: int, left: float, in_view: bool) -> bool:
    """Near enough to the goal, or up against a pawn who is on it."""
    accept = bodies[me, b.ACCEPT]
    if left <= accept and in_view:
        return True
    if left > accept + 2.0:
        return False
    other = blocker_of(bodies, me, 0.3)
    if other < 0:
        return False
    x, y = bodies[other, X] - bodies[me, b.GOAL_X], bodies[other, Y] - bodies[me, b.GOAL_Y]
    covered = length(x, y) + accept < bodies[me, b.RADIUS] + bodies[other, b.RADIUS] + 0.15
    return bool(covered and bodies[other, b.STILL] > 0.2)


@subkernel
def _watch_progress(bodies: Floats, me: int, left: float, dt: float) -> None:
    """When it gets nowhere: make way, then hop and plan again, and at last give up."""
    x, y, before = bodies[me, X], bodies[me, Y], bodies[me, b.STALLED]
    stalled = before + dt
    if length(x - bodies[me, b.STALL_X], y - bodies[me, b.STALL_Y]) > _STALL_RADIUS:
        bodies[me, b.STALL_X], bodies[me, b.STALL_Y], stalled = x, y, 0.0
    bodies[me, b.STALLED] = stalled
    bodies[me, b.FRUITLESS] += dt
    if left < bodies[me, b.SHORTEST] - 0.25:
        bodies[me, b.SHORTEST], bodies[me, b.FRUITLESS] = left, 0.0
    if stalled > _GIVE_UP_STALLED or bodies[me, b.FRUITLESS] > _GIVE_UP_FRUITLESS:
        bodies[me, b.EVENT] = b.GAVE_UP
    elif stalled > _YIELD_AFTER:
        other = blocker_of(bodies, me, 0.3)
        if other >= 0 and bodies[other, b.MODE] == b.FOLLOWING and not bodies[me, b.YIELDING]:
            # The later row makes way, as does anyone in front of a pawn who is backing off.
            backing = bodies[other, b.YIELDING] > 0.0 and bodies[other, b.YIELD_TO] != me
            if backing or (other < me and not bodies[other, b.YIELDING]) or stalled > 2.0:
                bodies[me, b.YIELDING], bodies[me, b.YIELD_TO] = _YIELD_SECONDS, other
        if int(stalled / _RETRY_SECONDS) > int(before / _RETRY_SECONDS):
            bodies[me, b.EVENT], bodies[me, b.JUMP] = b.REPLAN, other < 0


@subkernel
def _make_way(bodies: Floats, me: int, dt: float) -> tuple[float, float]:
    """The direction out of another pawn's lane: back along it, and aside."""
    other = int(bodies[me, b.YIELD_TO])
    x, y = bodies[me, X] - bodies[other, X], bodies[me, Y] - bodies[other, Y]
    lane_x, lane_y = bodies[other, b.WISH_X], bodies[other, b.WISH_Y]
    aside = lane_x * y - lane_y * x
    in_lane = abs(aside) < bodies[me, b.RADIUS] + bodies[other, b.RADIUS]
    in_front = x * lane_x + y * lane_y > 0.0 and length(x, y) < 2.0
    coming = bodies[other, b.MODE] == b.FOLLOWING and bodies[other, b.STALLED] < 1.5
    if not (in_lane and in_front and coming and in_the_way(bodies, me, other)):
        bodies[me, b.YIELDING] = max(bodies[me, b.YIELDING] - dt, 0.0)
    side = 1.2 if aside > 0.0 else -1.2
    return lane_x - lane_y * side, lane_y + lane_x * side


@subkernel
def _follow(
    mesh: Tables, bodies: Floats, route: Floats, me: int, agent_radius: float, dt: float
) -> tuple[float, float, bool]:
    """Set its wish; return its throttle, how far it means to go, and whether that way is clear."""
    corner = int(bodies[me, b.CORNER])
    airborne = bodies[me, Z] - bodies[me, b.ON_Z] > _AIRBORNE
    falling = False
    if route[corner, FALLS]:
        halfway = 0.5 * (route[corner - 1, Z] + route[corner, Z])
        falling = bodies[me, Z] > halfway
    in_view = falling or _advance(mesh, bodies, route, me, agent_radius)
    corner, before = int(bodies[me, b.CORNER]), corner
    if falling or (corner != before and route[corner, FALLS]):
        falling = in_view = True
        bodies[me, b.ON_X], bodies[me, b.ON_Y] = bodies[me, X], bodies[me, Y]
    x, y = route[corner, X] - bodies[me, b.ON_X], route[corner, Y] - bodies[me, b.ON_Y]
    distance = length(x, y)
    left = distance + route[corner, LEFT]
    bodies[me, b.LOST] = 0.0 if in_view else bodies[me, b.LOST] + dt
    if _has_arrived(bodies, me, left, in_view and not falling and not airborne):
        bodies[me, b.EVENT] = b.ARRIVED
        return 0.0, 0.0, False
    # A long path is held a stretch at a time.
    ran_out = corner + 1 == bodies[me, b.CORNERS] and route[corner, LEFT] > 0.0 and not falling
    if (bodies[me, b.LOST] > _LOST_SECONDS or ran_out) and not airborne:
        bodies[me, b.EVENT] = b.REPLAN
    _watch_progress(bodies, me, left, dt)

    throttle = min(max(left / _BRAKING_DISTANCE, _SLOWEST_THROTTLE), 1.0)
    if falling:
        throttle = _LEDGE_THROTTLE
    elif bodies[me, b.YIELDING]:
        x, y = _make_way(bodies, me, dt)
        throttle, left, in_view = 0.8, _FAR, False
    elif bodies[me, b.STALLED] > 2.0 * _RETRY_SECONDS and blocker_of(bodies, me, 0.3) < 0:
        # Something that the mesh does not know is in the way: try each side of it in turn.
        side = 2.0 if int(bodies[me, b.STALLED] / _RETRY_SECONDS) % 2 else -2.0
        x, y, in_view = x - y * side, y + x * side, False
    size = max(length(x, y), 1e-9)
    bodies[me, b.WISH_X], bodies[me, b.WISH_Y] = x / size, y / size
    return throttle, 0.0 if falling else max(left, 0.1), in_view


@subkernel
def _review_plugs(
    mesh: Tables, bodies: Floats, routes: Floats, agent_radius: float, changed: list[int]
) -> None:
    """Find who closes a passage, and have those whose routes lead through one plan again."""
    fresh = False
    for me in range(len(bodies)):
        affected = False
        if bodies[me, b.STANDING]:
            for other in changed:
                affected = affected or side_by_side(bodies, me, other, agent_radius)
        if affected:
            plug = closes_passage(mesh, bodies, me, agent_radius)
            fresh = fresh or (plug and not bodies[me, b.PLUG])
            bodies[me, b.PLUG] = plug
    for me in range(len(bodies)):
        if not fresh or bodies[me, b.MODE] != b.FOLLOWING:
            continue
        plugs = plugs_for(bodies, me, agent_radius)
        x, y, z = bodies[me, X], bodies[me, Y], bodies[me, Z]
        for corner in range(int(bodies[me, b.CORNER]), int(bodies[me, b.CORNERS])):
            to_x, to_y, to_z = routes[me, corner, X], routes[me, corner, Y], routes[me, corner, Z]
            if is_plugged(plugs, x, y, z, to_x, to_y, to_z):
                bodies[me, b.EVENT] = b.REPLAN
            x, y, z = to_x, to_y, to_z


@kernel(f"i8({TABLES}, f8[:, ::1], f8[:, :, ::1], f8, f8)")
def steer_crowd(
    mesh: Tables, bodies: Floats, routes: Floats, agent_radius: float, dt: float
) -> int:
    """Give every navigator its direction, and return how many have an event."""
    changed = watch_motion(bodies, dt)
    if changed:
        _review_plugs(mesh, bodies, routes, agent_radius, changed)
    events = 0
    for me in range(len(bodies)):
        bodies[me, b.JUMP] = 0.0
        if bodies[me, b.MODE] == b.IDLE:
            continue
        polygon, x, y, z = locate(
            mesh, bodies[me, X], bodies[me, Y], bodies[me, Z], _OFF_MESH_REACH
        )
        bodies[me, b.POLYGON] = polygon
        bodies[me, b.ON_X], bodies[me, b.ON_Y], bodies[me, b.ON_Z] = x, y, z
        drifting = bodies[me, b.MODE] == b.DRIFTING
        if polygon < 0:
            # In a long fall, or out of the level.
            bodies[me, b.OUT_X], bodies[me, b.OUT_Y], bodies[me, b.BLOCKED] = 0.0, 0.0, drifting
            if not drifting:
                _watch_progress(bodies, me, inf, dt)
        else:
            if drifting:
                throttle, distance, clear = bodies[me, b.THROTTLE], _FAR, False
            else:
                throttle, distance, clear = _follow(mesh, bodies, routes[me], me, agent_radius, dt)
            x, y = wish_x, wish_y = bodies[me, b.WISH_X], bodies[me, b.WISH_Y]
            if distance > 0.0:
                x, y = choose_heading(mesh, bodies, me, x, y, distance, clear)
            _steer(bodies, me, x, y, throttle)
            if drifting:
                turned = x * wish_x + y * wish_y < 0.6
                bodies[me, b.BLOCKED] = turned or blocker_of(bodies, me, 0.05) >= 0
        events += bodies[me, b.EVENT] != b.NOTHING
    return events


@kernel("f8[:, ::1](f8[:, ::1], i8, f8)")
def list_plugs(bodies: Floats, me: int, agent_radius: float) -> Floats:
    return plugs_for(bodies, me, agent_radius)
