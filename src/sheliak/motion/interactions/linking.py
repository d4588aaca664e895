"""The kernels that find who could meet whom, and where each is going."""

from math import cos, exp, floor, hypot, isnan, radians, sin, tau

import numpy as np
from numpy.typing import NDArray

from ...core.kernels import kernel, subkernel
from ...geometry.transforms import Floats
from . import layout as at

Ints = NDArray[np.int64]

# The time constant with which a velocity becomes the desired one.
RESPONSE = 0.25
# Below these speeds a character keeps its facing, and its gait's phase counts for less.
TURNING_SPEED, STRIDING_SPEED = 0.1, 0.8


@subkernel
def _cell(coordinate: float) -> int:
    return floor(coordinate) if abs(coordinate) < 1e15 else 0


@subkernel
def _bucket(column: int, row: int, size: int) -> int:
    return ((column * 73856093) ^ (row * 19349663)) & (size - 1)


@subkernel
def _lowest(labels: Ints, member: int) -> int:
    while labels[member] != member:
        labels[member] = labels[labels[member]]
        member = labels[member]
    return member


@kernel("i8(f8[:, ::1], f8[:, ::1], i8[::1], b1[:, ::1], f8, i8[::1], i8[::1], i8[::1], i8[::1])")
def link_offers(
    places: Floats,
    offers: Floats,
    firsts: Ints,
    agreeable: NDArray[np.bool_],
    reach: float,
    labels: Ints,
    starts: Ints,
    links: Ints,
    scratch: Ints,
) -> int:
    """List each offer's matches, and label each character with the lowest of its island.

    Character m has the offers from `firsts[m]`, and offer a the links from `starts[a]`. `labels`
    comes in joining those who are partners already. `scratch` is -1s: four for each character,
    then a power of two. Returns how many links there are, even if they did not fit.
    """
    count = len(places)
    columns, rows, chain, near, buckets = 0, count, 2 * count, 3 * count, 4 * count
    size = len(scratch) - buckets
    for m in range(count):
        scratch[columns + m] = _cell(places[m, 0] / reach)
        scratch[rows + m] = _cell(places[m, 1] / reach)
        bucket = buckets + _bucket(scratch[columns + m], scratch[rows + m], size)
        scratch[chain + m] = scratch[bucket]
        scratch[bucket] = m
    total = 0
    for m in range(count):
        found = 0
        for cell in range(9):
            column, row = scratch[columns + m] + cell // 3 - 1, scratch[rows + m] + cell % 3 - 1
            other = scratch[buckets + _bucket(column, row, size)]
            while other >= 0:
                here = scratch[columns + other] == column and scratch[rows + other] == row
                if here and other != m:
                    scratch[near + found] = other
                    found += 1
                other = scratch[chain + other]
        for a in range(firsts[m], firsts[m + 1]):
            starts[a] = total
            for slot in range(found):
                other = scratch[near + slot]
                x, y = places[other, 0] - places[m, 0], places[other, 1] - places[m, 1]
                apart, rise = x * x + y * y, abs(places[other, 2] - places[m, 2])
                if not (apart <= offers[a, at.RADIUS] ** 2 and rise <= offers[a, at.HEIGHT]):
                    continue
                for b in range(firsts[other], firsts[other + 1]):
                    roles = int(offers[a, at.ROLES]) | int(offers[b, at.ROLES])
                    if (
                        offers[a, at.DATABASE] == offers[b, at.DATABASE]
                        and apart <= offers[b, at.RADIUS] ** 2
                        and roles & (roles - 1) != 0
                        and agreeable[int(offers[a, at.KIND]), int(offers[b, at.KIND])]
                    ):
                        if total < len(links):
                            links[total] = b
                        total += 1
                        mine, theirs = _lowest(labels, m), _lowest(labels, other)
                        labels[max(mine, theirs)] = min(mine, theirs)
    starts[len(offers)] = total
    for m in range(count):
        labels[m] = labels[labels[m]]
    return total


@kernel("void(f8[:, ::1], i8[::1], i8, i8)")
def predict_trajectories(states: Floats, grouped: Ints, low: int, high: int) -> None:
    """Fill in the features of the characters `grouped[low:high]`."""
    for slot in range(low, high):
        m, out = grouped[slot], at.FEATURES
        yaw = radians(states[m, at.YAW])
        s, c = sin(yaw), cos(yaw)
        states[m, at.SIN], states[m, at.COS] = s, c
        vx = states[m, at.VX] * c + states[m, at.VY] * s
        vy = states[m, at.VY] * c - states[m, at.VX] * s
        wish_x = states[m, at.WISH_X] * c + states[m, at.WISH_Y] * s
        wish_y = states[m, at.WISH_Y] * c - states[m, at.WISH_X] * s
        states[m, out + at.VELOCITY], states[m, out + at.VELOCITY + 1] = vx, vy
        column = out + at.TRAJECTORY
        for time in at.HORIZONS:
            lag = RESPONSE * (1.0 - exp(-time / RESPONSE))
            states[m, column] = wish_x * time + (vx - wish_x) * lag
            states[m, column + 1] = wish_y * time + (vy - wish_y) * lag
            column += 2
        wish = hypot(wish_x, wish_y)
        states[m, out + at.HEADING] = wish_x / wish if wish > TURNING_SPEED else 0.0
        states[m, out + at.HEADING + 1] = wish_y / wish if wish > TURNING_SPEED else 1.0
        if not isnan(states[m, at.GAIT]):
            stride = min(hypot(vx, vy) / STRIDING_SPEED, 1.0)
            states[m, out + at.PHASE] = stride * cos(tau * states[m, at.GAIT])
            states[m, out + at.PHASE + 1] = stride * sin(tau * states[m, at.GAIT])
