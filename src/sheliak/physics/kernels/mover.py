"""The step of every pawn, from state and input to state."""

from math import ceil

from sheliak.core import Triple
from sheliak.core.kernels import kernel, subkernel

from . import layout as at
from .capsules import sweep
from .nearby import gather, gather_pawns, height_of
from .pushing import carry, parting_move, without_crushers, without_entered
from .sliding import slide_in_air
from .steering import accelerate, leave_ground, take_jump, take_launch, wished_velocity
from .vectors import ZERO, Floats, Ints, add, along, clamp, length, read, sub, write
from .walking import TREAD_REACH, find_ground, snap_distance, walk

STRIDE = 0.25
"""A faster move is made in parts of about this length, so that it takes stairs one at a time."""
_LANDING = 0.02


@subkernel
def _fly(
    near: Floats, count: int, pawns: Floats, pawn: int, move: Triple, velocity: Triple, dt: float
) -> tuple[int, Triple, float, Triple]:
    """As `walk`, under gravity. The mean of both speeds makes the arc exact at any tick rate."""
    size = (pawns[pawn, at.RADIUS], height_of(pawns, pawn))
    gait = (pawns[pawn, at.STEP_HEIGHT], pawns[pawn, at.MIN_FLOOR_NORMAL])
    before = pawns[pawn, at.VZ]
    after = clamp(before - pawns[pawn, at.GRAVITY] * dt, -pawns[pawn, at.MAX_FALL_SPEED], before)
    move, velocity = (
        (move[0], move[1], (before + after) * 0.5 * dt),
        (velocity[0], velocity[1], after),
    )
    feet = read(pawns, pawn, at.X)
    feet, velocity = slide_in_air(near, count, feet, move, velocity, size, gait[1])
    if after <= 0.0:
        face, rest, floor = find_ground(near, count, feet, _LANDING, size, gait)
        if face >= 0:
            pawns[pawn, at.IMPACT] = -after
            return face, rest, floor, (velocity[0], velocity[1], 0.0)
    return -1, feet, 0.0, velocity


@subkernel
def _stride(
    faces: Floats,
    cells: Ints,
    platforms: Floats,
    near: Floats,
    pawns: Floats,
    pawn: int,
    push: Triple,
    dt: float,
    tick_length: float,
) -> bool:
    """Move for `dt`, or by a `push`, which no pawn blocks. Returns whether it landed."""
    wish = wished_velocity(pawns, pawn)
    move, velocity = accelerate(pawns, pawn, wish, dt)
    move, feet = add(move, push), read(pawns, pawn, at.X)
    radius, tall = pawns[pawn, at.RADIUS], pawns[pawn, at.HEIGHT]
    gait = (pawns[pawn, at.STEP_HEIGHT], pawns[pawn, at.MIN_FLOOR_NORMAL])
    grounded = pawns[pawn, at.GROUNDED] > 0.0
    far = length(move)
    if not grounded:
        far += (abs(pawns[pawn, at.VZ]) + pawns[pawn, at.GRAVITY] * dt) * dt
    wide = radius * (1.0 + TREAD_REACH) + far + 0.05
    snap = snap_distance(far, gait)
    below = snap + gait[0] + radius * 0.5 + far
    above = tall + snap + radius + far
    low, high = sub(feet, (wide, wide, below)), add(feet, (wide, wide, above))
    count = gather(faces, cells, platforms, near, low, high, 0.0)
    size = (radius, height_of(pawns, pawn))
    count = without_crushers(near, without_entered(platforms, near, count, feet, size), feet, size)
    rises = pawns[pawn, at.CROUCHED] > 0.0 and not pawns[pawn, at.CROUCH]
    if rises and sweep(near, count, feet, (0.0, 0.0, tall - size[1]), size)[3] < 0:
        pawns[pawn, at.CROUCHED], size = 0.0, (radius, tall)
    if pawns[pawn, at.SOLID] and push == ZERO:
        count = gather_pawns(pawns, pawn, near, count, low, high)

    if grounded:
        floor = pawns[pawn, at.FLOOR_Z]
        face, feet, floor, velocity = walk(
            near, count, feet, floor, move, velocity, wish, size, gait
        )
    else:
        face, feet, floor, velocity = _fly(near, count, pawns, pawn, move, velocity, dt)
    write(pawns, pawn, at.X, feet)
    write(pawns, pawn, at.VX, velocity)
    if face < 0:
        leave_ground(pawns, pawn)
        return False
    pawns[pawn, at.FLOOR_Z], pawns[pawn, at.SURFACE] = floor, near[face, at.MATERIAL]
    pawns[pawn, at.GROUNDED], pawns[pawn, at.THROWN] = 1.0, 0.0
    pawns[pawn, at.AIR_JUMPS_USED] = 0.0
    if not grounded and near[face, at.OWNER] > 0.0:
        x, y, _ = read(platforms, int(near[face, at.OWNER]), at.SHIFT)
        write(pawns, pawn, at.VX, along(velocity, (x, y, 0.0), -1.0 / tick_length))
    return not grounded


@subkernel
def _at_rest(pawns: Floats, pawn: int) -> bool:
    busy = pawns[pawn, at.CARRIED] or pawns[pawn, at.HOLD_LEFT] or pawns[pawn, at.VX]
    busy = busy or pawns[pawn, at.VY] or pawns[pawn, at.RIGHT] or pawns[pawn, at.FORWARD]
    settled = pawns[pawn, at.CROUCHED] == pawns[pawn, at.CROUCH]
    return bool(pawns[pawn, at.GROUNDED] > 0.0 and settled and busy == 0.0)


@kernel("i8(f8[:, ::1], i8[::1], f8[:, ::1], f8[:, ::1], f8[:, ::1], f8[:, ::1], i8, i8, f8, f8)")
def move_pawns(
    faces: Floats,
    cells: Ints,
    platforms: Floats,
    near: Floats,
    pawns: Floats,
    reports: Floats,
    first: int,
    end: int,
    dt: float,
    kill_height: float,
) -> int:
    """Step the pawns from `first` up to `end`, in order. Returns how many reports it wrote."""
    # All are carried before any walks, or riders would bump into where the others had been.
    for pawn in range(first, end):
        carry(faces, cells, platforms, near, pawns, pawn, dt)
    reported = 0
    for pawn in range(first, end):
        events = 0
        if pawns[pawn, at.CROUCH]:
            pawns[pawn, at.CROUCHED] = 1.0
        if pawns[pawn, at.LAUNCHING]:
            take_launch(pawns, pawn)
            events |= at.LAUNCHED
        events |= take_jump(pawns, pawn, dt)
        push = parting_move(pawns, pawn, dt)
        if events == 0 and push == ZERO and _at_rest(pawns, pawn):
            continue
        landed = push != ZERO and _stride(faces, cells, platforms, near, pawns, pawn, push, 0.0, dt)
        far = length(read(pawns, pawn, at.VX)) * dt
        strides = int(clamp(float(ceil(far / STRIDE)), 1.0, 64.0))
        for _ in range(strides):
            landed |= _stride(faces, cells, platforms, near, pawns, pawn, ZERO, dt / strides, dt)
        # Finding the ground on which it was put is no landing.
        if landed and pawns[pawn, at.IMPACT] > pawns[pawn, at.PLACED] * 2.0:
            events |= at.LANDED
        pawns[pawn, at.PLACED] = 0.0
        if pawns[pawn, at.Z] < kill_height and not pawns[pawn, at.FELL]:
            pawns[pawn, at.FELL] = 1.0
            events |= at.FELL_OUT
        write(reports, reported, 0, read(pawns, pawn, at.X))
        reports[reported, 3], reports[reported, 4] = pawn, events
        reported += 1
    return reported
