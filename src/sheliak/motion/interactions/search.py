"""The kernel that finds the best entry frame for every way of casting an island's characters.

A cost is a sum of squares in a fixed order. A box's bound adds, in the same order, terms that are
each no greater, and rounding keeps that so. Pruning is therefore exact, to the last bit.
"""

from math import hypot, inf, isnan

import numpy as np

from ...core.kernels import kernel, subkernel
from ...geometry.transforms import Floats
from . import layout as at
from .linking import Ints

# Covers the rounding in taking a database's bias from a limit. The limit itself is applied exactly.
SLACK = 1e-9
MAX_DEPTH = 64


@subkernel
def _bound(numbers: Floats, box: int, query: Floats, asked: Ints, size: int, cut: float) -> float:
    """No row in the box costs less. It stops adding once past `cut`."""
    total = 0.0
    for k in range(size):
        place = np.uint64(box + 2 * asked[k])
        gap = max(numbers[place] - query[k], query[k] - numbers[place + np.uint64(1)], 0.0)
        total += gap * gap
        if k & 7 == 7 and total > cut:
            break
    return total


@subkernel
def _scan(
    numbers: Floats,
    start: int,
    stop: int,
    width: int,
    query: Floats,
    asked: Ints,
    size: int,
    best: float,
    entry: float,
) -> tuple[float, float]:
    """The cheapest of `best` and the rows that lie from `start` to `stop`, and its entry frame."""
    row = start
    while row < stop:
        total = 0.0
        for k in range(size):
            gap = numbers[np.uint64(row + asked[k])] - query[k]
            total += gap * gap
            if k & 7 == 7 and total > best:
                break
        if total < best or (total == best and numbers[row + width] < entry):
            best, entry = total, numbers[row + width]
        row += width + 1
    return best, entry


@subkernel
def _descend(
    numbers: Floats,
    line: Ints,
    query: Floats,
    asked: Ints,
    size: int,
    best: float,
    nodes: Ints,
    bounds: Floats,
) -> tuple[float, float]:
    """`_scan` for the leaves whose boxes could beat the best so far, the nearer child first."""
    width, count, leaves = line[at.WIDTH], line[at.ROW_COUNT], line[at.LEAVES]
    entry, top = inf, 0
    nodes[0], bounds[0] = 1, 0.0
    while top >= 0:
        node = nodes[top]
        top -= 1
        if bounds[top + 1] > best:
            continue
        if node >= leaves:
            start = line[at.ROWS_AT] + (node - leaves) * count // leaves * (width + 1)
            stop = line[at.ROWS_AT] + (node - leaves + 1) * count // leaves * (width + 1)
            best, entry = _scan(numbers, start, stop, width, query, asked, size, best, entry)
            continue
        box = line[at.BOXES_AT] + 4 * node * width
        left = _bound(numbers, box, query, asked, size, best)
        right = _bound(numbers, box + 2 * width, query, asked, size, best)
        nearer = 1 if right < left else 0
        nodes[top + 1], bounds[top + 1] = 2 * node + 1 - nearer, max(left, right)
        nodes[top + 2], bounds[top + 2] = 2 * node + nearer, min(left, right)
        top += 2
    return best, entry


@subkernel
def _extend(states: Floats, cast: Ints, role: int, query: Floats, asked: Ints, size: int) -> int:
    """Add a role's unscaled features to the query, and role 0's with role 1's."""
    m = cast[role]
    column = 0 if role == 1 else role * at.ROLE_WIDTH + role * (role - 1) // 2 * at.PAIR_WIDTH
    for earlier in range(role):
        other = cast[earlier]
        x, y = states[m, at.X] - states[other, at.X], states[m, at.Y] - states[other, at.Y]
        query[size] = apart = hypot(x, y)
        x, y = x / (apart + 1e-150), y / (apart + 1e-150)
        query[size + 1] = x * states[other, at.COS] + y * states[other, at.SIN]
        query[size + 2] = y * states[other, at.COS] - x * states[other, at.SIN]
        query[size + 3] = -x * states[m, at.COS] - y * states[m, at.SIN]
        query[size + 4] = x * states[m, at.SIN] - y * states[m, at.COS]
        for k in range(at.PAIR_WIDTH):
            asked[size + k] = column + k
        size += at.PAIR_WIDTH
        column += at.PAIR_WIDTH
    for own in range(0 if role == 1 else role, role + 1):
        m = cast[own]
        posed = states[m, at.POSED] != 0.0
        known = at.ROLE_WIDTH if posed else at.PHASE if isnan(states[m, at.GAIT]) else at.POSE
        for k in range(known):
            if not (posed and at.PHASE <= k < at.POSE):
                query[size], asked[size] = states[m, at.FEATURES + k], column + k
                size += 1
        column += at.ROLE_WIDTH
    return size


@subkernel
def _linked_to_all(starts: Ints, links: Ints, chosen: Ints, role: int) -> bool:
    """Whether the offer chosen for a role matches those for the roles from 1 up to it."""
    matched = 0
    for link in range(starts[chosen[role]], starts[chosen[role] + 1] if role > 1 else 0):
        for earlier in range(1, role):
            if links[link] == chosen[earlier]:
                matched += 1
    return matched == role - 1


@kernel(
    "i8(f8[::1], i8[:, ::1], f8[:, ::1], i8[::1], i8[::1], i8[::1], i8[::1], f8[:, ::1], i8[::1],"
    " i8, i8, i8, i8, f8[:, ::1])"
)
def search_island(
    numbers: Floats,
    table: Ints,
    offers: Floats,
    owners: Ints,
    firsts: Ints,
    starts: Ints,
    links: Ints,
    states: Floats,
    grouped: Ints,
    low: int,
    high: int,
    step: int,
    mode: int,
    out: Floats,
) -> int:
    """Write the candidates whose first role goes to one of `grouped[low:high:step]`.

    A candidate costs less than its database's limit and each of its characters' ceilings.
    Returns how many there are, even if they did not fit.
    """
    query, asked = np.empty(at.MAX_WIDTH, np.float64), np.empty(at.MAX_WIDTH, np.int64)
    bounds, nodes = np.empty(MAX_DEPTH, np.float64), np.empty(MAX_DEPTH, np.int64)
    cast, chosen = np.empty(at.MAX_ROLES, np.int64), np.empty(at.MAX_ROLES, np.int64)
    cursors, sizes = np.empty(at.MAX_ROLES, np.int64), np.empty(at.MAX_ROLES, np.int64)
    found = 0
    for slot in range(low, high, step):
        cast[0] = grouped[slot]
        for first in range(firsts[cast[0]], firsts[cast[0] + 1]):
            database = int(offers[first, at.DATABASE])
            line = table[database]
            width, bias = line[at.WIDTH], numbers[line[at.LIMITS_AT] + 1]
            role = int(offers[first, at.ROLES]) & 1
            cursors[1], sizes[0] = starts[first], 0
            while role > 0:
                if cursors[role] == starts[first + 1]:
                    role -= 1
                    continue
                chosen[role] = offer = links[cursors[role]]
                cast[role] = owners[offer]
                cursors[role] += 1
                if int(offers[offer, at.ROLES]) >> role & 1 == 0:
                    continue
                limit = numbers[line[at.LIMITS_AT]]
                for earlier in range(role + 1):
                    limit = min(limit, states[cast[earlier], at.CEILING])
                if mode == at.UNLIMITED:
                    limit = inf
                cut = limit - bias + SLACK * (1.0 + abs(bias))
                if mode != at.EXHAUSTIVE and cut < 0.0:
                    continue
                if not _linked_to_all(starts, links, chosen, role):
                    continue
                sizes[role] = size = _extend(states, cast, role, query, asked, sizes[role - 1])
                for k in range(sizes[role - 1], size):
                    query[k] *= numbers[line[at.SCALE_AT] + asked[k]]
                root = line[at.BOXES_AT] + 2 * width
                if mode != at.EXHAUSTIVE and _bound(numbers, root, query, asked, size, cut) > cut:
                    continue
                if role + 1 < line[at.ROLE_COUNT]:
                    role += 1
                    cursors[role] = starts[first]
                    continue
                if mode == at.EXHAUSTIVE:
                    start, stop = line[at.ROWS_AT], line[at.BOXES_AT]
                    cost, entry = _scan(numbers, start, stop, width, query, asked, size, inf, inf)
                else:
                    cost, entry = _descend(numbers, line, query, asked, size, cut, nodes, bounds)
                if entry < inf and cost + bias < limit:
                    if found < len(out):
                        out[found, 0] = cost + bias
                        for k in range(at.MAX_ROLES):
                            out[found, 1 + k] = cast[k] if k <= role else -1
                        out[found, 1 + at.MAX_ROLES], out[found, 2 + at.MAX_ROLES] = database, entry
                    found += 1
    return found
