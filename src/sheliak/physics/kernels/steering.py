"""From a pawn's input to its velocity. Nothing here knows of collision."""

from math import cos, radians, sin, sqrt

from sheliak.core import Triple
from sheliak.core.kernels import subkernel

from . import layout as at
from .vectors import ZERO, Floats, along, clamp, length, read, scale, sub, write


@subkernel
def leave_ground(pawns: Floats, pawn: int) -> None:
    """Take along the speed of the platform underfoot, but never its fall."""
    if pawns[pawn, at.GROUNDED]:
        pawns[pawn, at.GROUNDED] = 0.0
        x, y, z = read(pawns, pawn, at.RIDE_X)
        pawns[pawn, at.VX] += x
        pawns[pawn, at.VY] += y
        pawns[pawn, at.VZ] += z if z > 0.0 else 0.0
        if x or y:
            pawns[pawn, at.THROWN] = 1.0


@subkernel
def take_launch(pawns: Floats, pawn: int) -> None:
    x, y, z = read(pawns, pawn, at.LAUNCH_X)
    if z > 0.0:
        leave_ground(pawns, pawn)
        pawns[pawn, at.COYOTE_LEFT] = 0.0
    if z == 0.0 or pawns[pawn, at.GROUNDED]:
        z = pawns[pawn, at.VZ]
    write(pawns, pawn, at.VX, (x, y, z))
    write(pawns, pawn, at.HOLD_LEFT, (pawns[pawn, at.LAUNCH_SECONDS], x, y))
    pawns[pawn, at.THROWN] = pawns[pawn, at.LAUNCH_Z] > 0.0
    pawns[pawn, at.LAUNCHING] = 0.0


@subkernel
def take_jump(pawns: Floats, pawn: int, dt: float) -> int:
    """Jump if it was pressed just now or a moment ago, on the ground or a moment after it.

    Any other press takes an air jump, if one is left. Returns the event, or 0.
    """
    pressed, grounded = pawns[pawn, at.JUMP], pawns[pawn, at.GROUNDED]
    buffer = pawns[pawn, at.JUMP_BUFFER] if pressed else pawns[pawn, at.BUFFER_LEFT] - dt
    coyote = pawns[pawn, at.COYOTE_TIME] if grounded else pawns[pawn, at.COYOTE_LEFT] - dt
    jumps = (pressed > 0.0 or buffer > 1e-9) and (grounded > 0.0 or coyote > 1e-9)
    jumps = jumps and pawns[pawn, at.JUMP_HEIGHT] > 0.0
    event = 0
    if jumps:
        event = at.JUMPED
        buffer = coyote = 0.0
        pawns[pawn, at.VZ] = sqrt(2.0 * pawns[pawn, at.GRAVITY] * pawns[pawn, at.JUMP_HEIGHT])
        leave_ground(pawns, pawn)
    elif pressed and not grounded and pawns[pawn, at.AIR_JUMPS_USED] < pawns[pawn, at.AIR_JUMPS]:
        event, buffer = at.AIR_JUMPED, 0.0
        pawns[pawn, at.AIR_JUMPS_USED] += 1.0
        rise = sqrt(2.0 * pawns[pawn, at.GRAVITY] * pawns[pawn, at.AIR_JUMP_HEIGHT])
        if rise > pawns[pawn, at.VZ]:
            pawns[pawn, at.VZ] = rise
    pawns[pawn, at.JUMP] = 0.0
    pawns[pawn, at.BUFFER_LEFT] = buffer if buffer > 0.0 else 0.0
    pawns[pawn, at.COYOTE_LEFT] = coyote if coyote > 0.0 else 0.0
    return event


@subkernel
def wished_velocity(pawns: Floats, pawn: int) -> Triple:
    right, forward, yaw = read(pawns, pawn, at.RIGHT)
    speed = pawns[pawn, at.CROUCH_SPEED if pawns[pawn, at.CROUCHED] else at.RUN_SPEED]
    speed *= pawns[pawn, at.SPEED_SCALE]
    tilt = length((right, forward, 0.0))
    if tilt == 0.0:
        return ZERO
    if tilt > 1.0:
        speed /= tilt
    across, ahead = sin(radians(yaw)), cos(radians(yaw))
    return scale((right * ahead - forward * across, right * across + forward * ahead, 0.0), speed)


@subkernel
def _approach(velocity: Triple, goal: Triple, most: float) -> Triple:
    change = sub(goal, velocity)
    size = length(change)
    return goal if size <= most else along(velocity, change, most / size)


@subkernel
def accelerate(pawns: Floats, pawn: int, wish: Triple, dt: float) -> tuple[Triple, Triple]:
    """The level move over `dt`, and the level velocity after it."""
    before = (pawns[pawn, at.VX], pawns[pawn, at.VY], 0.0)
    wished, speed = length(wish), length(before)
    top = pawns[pawn, at.RUN_SPEED] if pawns[pawn, at.RUN_SPEED] > wished else wished
    held = clamp(pawns[pawn, at.HOLD_LEFT], 0.0, dt)
    if held > 0.0:
        after = hold = (pawns[pawn, at.HOLD_X], pawns[pawn, at.HOLD_Y], 0.0)
        pawns[pawn, at.HOLD_LEFT] -= held
        if pawns[pawn, at.HOLD_LEFT] < 1e-9:
            pawns[pawn, at.HOLD_LEFT] = 0.0
            if not pawns[pawn, at.THROWN]:
                after = _approach(ZERO, hold, top)
        return along(scale(hold, held), after, dt - held), after
    grip = pawns[pawn, at.ACCELERATION] * dt
    loose_grip = grip * pawns[pawn, at.AIR_CONTROL]
    after = before
    if speed > top + 1e-6:
        # Faster than its legs: it steers as in the air, and the excess fades.
        if wished > 0.0:
            after = _approach(before, scale(wish, speed / wished), loose_grip)
        if not pawns[pawn, at.THROWN]:
            fade = clamp(pawns[pawn, at.LAUNCH_DRAG] * dt, 0.0, speed - top)
            after = _approach(after, ZERO, fade)
    elif pawns[pawn, at.GROUNDED]:
        after = _approach(before, wish, grip if wished > 0.0 else pawns[pawn, at.BRAKING] * dt)
    elif wished > 0.0:
        after = _approach(before, wish, loose_grip)
    return along(scale(before, dt * 0.5), after, dt * 0.5), after
