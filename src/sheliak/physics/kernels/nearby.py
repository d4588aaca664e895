"""Copies the few faces that matter to a move into a short list, `near`."""

from sheliak.core import Triple
from sheliak.core.kernels import subkernel

from . import layout as at
from .entries import may_touch, rough_box
from .vectors import Floats, Ints, add, along, clamp, read, sub, write


@subkernel
def touches_box(rows: Floats, row: int, low: Triple, high: Triple) -> bool:
    a, b = read(rows, row, at.LOW), read(rows, row, at.HIGH)
    # No short cuts: one branch is cheaper than six that cannot be foreseen.
    flat = (a[0] <= high[0]) & (b[0] >= low[0]) & (a[1] <= high[1]) & (b[1] >= low[1])
    return flat & (a[2] <= high[2]) & (b[2] >= low[2])


@subkernel
def in_cells(faces: Floats, point: Triple) -> Triple:
    """A point in cells, from the grid's lowest corner."""
    (x, y, z), size = sub(point, read(faces, 0, at.LOW)), faces[0, at.CELL_SIZE]
    return x / size, y / size, z / size


@subkernel
def cell_of(faces: Floats, point: Triple) -> tuple[int, int, int]:
    """The grid's cell that is nearest to a point."""
    inside, counts = in_cells(faces, point), read(faces, 0, at.CELL_COUNTS)
    return (
        int(clamp(inside[0], 0.0, counts[0] - 1.0)),
        int(clamp(inside[1], 0.0, counts[1] - 1.0)),
        int(clamp(inside[2], 0.0, counts[2] - 1.0)),
    )


@subkernel
def gather(
    faces: Floats,
    cells: Ints,
    platforms: Floats,
    near: Floats,
    low: Triple,
    high: Triple,
    rewind: float,
) -> int:
    """List the faces in a box, with platforms set back by `rewind` ticks. Returns their count."""
    count = 0
    if touches_box(faces, 0, low, high):
        first, last = cell_of(faces, low), cell_of(faces, high)
        rows, layers = int(faces[0, at.CELL_COUNTS + 1]), int(faces[0, at.CELL_COUNTS + 2])
        start_cells, end_cells = in_cells(faces, low), in_cells(faces, high)
        for x in range(first[0], last[0] + 1):
            for y in range(first[1], last[1] + 1):
                for z in range(first[2], last[2] + 1):
                    cell = (x * rows + y) * layers + z
                    if cells[cell] == cells[cell + 1]:
                        continue
                    box = rough_box(start_cells, end_cells, x, y, z)
                    for entry in range(cells[cell], cells[cell + 1]):
                        if not may_touch(cells[entry], box):
                            continue
                        face = cells[entry] & at.FACE_MASK
                        if not touches_box(faces, face, low, high):
                            continue
                        # A face in several of these cells is taken only from the first.
                        i, j, k = cell_of(faces, read(faces, face, at.LOW))
                        if (x > first[0] and x > i) or (y > first[1] and y > j):
                            continue
                        if z == first[2] or z <= k:
                            for column in range(at.FACE_WIDTH):
                                near[count, column] = faces[face, column]
                            count += 1
    for platform in range(1, int(platforms[0, 0]) + 1):
        shift = read(platforms, platform, at.SHIFT)
        offset = along(read(platforms, platform, at.OFFSET), shift, -rewind)
        own_low, own_high = sub(low, offset), sub(high, offset)
        if not touches_box(platforms, platform, own_low, own_high):
            continue
        start, end = platforms[platform, at.FIRST_FACE], platforms[platform, at.END_FACE]
        for face in range(int(start), int(end)):
            if touches_box(platforms, face, own_low, own_high):
                for column in range(at.FACE_WIDTH):
                    near[count, column] = platforms[face, column]
                for column in (at.A, at.B, at.C, at.LOW, at.HIGH):
                    write(near, count, column, add(read(near, count, column), offset))
                count += 1
    return count


@subkernel
def height_of(pawns: Floats, pawn: int) -> float:
    return float(pawns[pawn, at.CROUCH_HEIGHT if pawns[pawn, at.CROUCHED] else at.HEIGHT])


@subkernel
def gather_pawns(
    pawns: Floats, pawn: int, near: Floats, count: int, low: Triple, high: Triple
) -> int:
    """Add the other solid pawns in a box to the list. Returns its new length."""
    for other in range(len(pawns)):
        if other == pawn or not pawns[other, at.SOLID]:
            continue
        feet, radius = read(pawns, other, at.X), pawns[other, at.RADIUS]
        if feet[0] + radius < low[0] or feet[0] - radius > high[0]:
            continue
        write(near, count, at.LOW, sub(feet, (radius, radius, 0.0)))
        write(near, count, at.HIGH, add(feet, (radius, radius, height_of(pawns, other))))
        if touches_box(near, count, low, high):
            write(near, count, at.A, feet)
            near[count, at.B], near[count, at.OWNER] = radius, at.PAWN
            count += 1
    return count
