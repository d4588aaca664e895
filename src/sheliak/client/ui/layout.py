"""Rows and columns. The axis is 0 for a row and 1 for a column."""

from collections.abc import Sequence
from typing import Any

from .view import Box, Size, View


def stacked_size(views: Sequence[View[Any]], axis: int, gap: int) -> Size:
    sizes = [view.natural_size() for view in views]
    along = sum(size[axis] for size in sizes) + gap * max(len(sizes) - 1, 0)
    across = max((size[1 - axis] for size in sizes), default=0)
    return (across, along) if axis else (along, across)


def stack(
    views: Sequence[View[Any]], axis: int, room: Box, gap: int, align: float, justify: float
) -> None:
    """Place views one after another. Those that `fill` share what the others leave."""
    left, top, width, height = room
    sizes = [list(view.size_in(width, height)) for view in views]
    filling = [
        size
        for view, size in zip(views, sizes, strict=True)
        if (view.widget.height if axis else view.widget.width) == "fill"
    ]
    for size in filling:
        size[axis] = 0
    spare = room[2 + axis] - sum(size[axis] for size in sizes) - gap * (len(views) - 1)
    for index, size in enumerate(filling):
        size[axis] = max(spare, 0) // (len(filling) - index)
        spare -= size[axis]
    along = int(spare * justify)
    for view, size in zip(views, sizes, strict=True):
        across = int((room[3 - axis] - size[1 - axis]) * align)
        x, y = (across, along) if axis else (along, across)
        view.place(left + x, top + y, size[0], size[1])
        along += size[axis] + gap
