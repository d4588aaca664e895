"""Where buttons are on the screen, and which lies next to which."""

from collections.abc import Sequence
from typing import Any

from .choices import TabView
from .lists import ListView
from .panels import ButtonView
from .view import Box, View

STEPS = {"up": (1, -1), "down": (1, 1), "left": (0, -1), "right": (0, 1)}
"""The axis of each direction, and its sign."""


def visible_box(view: View[Any]) -> Box | None:
    """The part of a view that no list has scrolled out of sight."""
    left, top, width, height = view.window_box()
    bottom = top + height
    for holder in _scrolling(view):
        _, edge, _, room = holder.window_box()
        top, bottom = max(top, edge), min(bottom, edge + room)
    return (left, top, width, bottom - top) if bottom > top else None


def neighbour(current: ButtonView, buttons: Sequence[ButtonView], direction: str) -> ButtonView:
    """The next button that way. Up and down go through a whole list, and wrap round the screen."""
    axis, sign = STEPS[direction]
    lists = _scrolling(current)
    inside = [(b, b.window_box()) for b in buttons if lists and lists[0] in b.ancestors()]
    showing = [(b, box) for b in buttons if (box := visible_box(b))]
    seen = visible_box(current)
    if seen and axis and isinstance(current, TabView):
        # A page begins at its first button, wherever its tab is.
        seen = (0, seen[1], current.context.window[0], seen[3])
    for start, places in ((current.window_box(), inside), (seen, showing)):
        if start is not None and (found := _nearest(start, places, axis, sign)):
            return found
    if axis:
        return buttons[0 if sign > 0 else -1]
    return current


def _nearest(
    start: Box, places: list[tuple[ButtonView, Box]], axis: int, sign: int
) -> ButtonView | None:
    ranked = []
    for index, (button, box) in enumerate(places):
        first, second = (start, box) if sign > 0 else (box, start)
        along = second[axis] - first[axis] - first[2 + axis]
        side, size = 1 - axis, 3 - axis
        across = max(box[side] - start[side] - start[size], start[side] - box[side] - box[size])
        if along >= -1 and box != start and (axis or across < 0):
            ranked.append(((along, max(across, 0), index), button))
    return min(ranked, key=lambda pair: pair[0])[1] if ranked else None


def _scrolling(view: View[Any]) -> list[ListView]:
    return [one for one in view.ancestors() if isinstance(one, ListView) and one.overflow]
