"""Unlit lines and patches that lie flat on the stage, for debugging."""

from collections.abc import Sequence
from itertools import pairwise
from math import hypot
from typing import Any

import numpy as np

from sheliak.core import Triple

from .quality import Quality
from .resources import geometry, never_culled, premultiplied, program
from .shadows import MOVING, STILL

_LIFT = 0.05


class Sketch:
    """Made by `Stage.add_sketch`. Draw, and then `show` that in place of the last drawing."""

    def __init__(self, root: Any, quality: Quality) -> None:
        node = self._node = root.attach_new_node("sketch")
        node.set_shader(program(quality, "sketch", "sketch"))
        node.set_attrib(premultiplied())
        node.set_bin("fixed", 0)
        node.set_depth_write(False)
        node.set_two_sided(True)
        node.set_z(_LIFT)
        node.hide(STILL | MOVING)
        self._corners: list[tuple[float, ...]] = []

    def patch(self, outline: Sequence[Triple], colour: Triple, opacity: float = 1.0) -> None:
        """Fills a convex outline."""
        ink = (*colour, opacity)
        first, *others = [(*point, *ink) for point in outline]
        for second, third in pairwise(others):
            self._corners += (first, second, third)

    def line(self, points: Sequence[Triple], colour: Triple, width: float) -> None:
        for (x, y, z), (u, v, w) in pairwise(points):
            if length := hypot(u - x, v - y):
                a, b = (y - v) * width / 2 / length, (u - x) * width / 2 / length
                ends = (x - a, y - b, z), (u - a, v - b, w), (u + a, v + b, w), (x + a, y + b, z)
                self.patch(ends, colour)

    def show(self) -> None:
        corners, self._corners = self._corners, []
        self._node.node().remove_all_children()
        if corners:
            columns = [("vertex", 3), ("ink", 4)]
            drawn = geometry("lines", columns, np.array(corners), np.arange(len(corners)))
            self._node.attach_new_node(never_culled(drawn))

    def close(self) -> None:
        self._node.detach_node()
