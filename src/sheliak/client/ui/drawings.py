"""The view of a widget that a feature draws with a `Pen`."""

import logging
from math import hypot

from sheliak.gameplay.hud import Drawing, Pen, Scope
from sheliak.gameplay.hud.custom import Stroke

from .canvas import Canvas, Point
from .panels import PanelView

log = logging.getLogger("sheliak.hud")


class DrawingView(PanelView[Drawing]):
    def setup(self) -> None:
        super().setup()
        self.live = True
        self.strokes: list[Stroke] = []
        self._broken = False
        self._sheet = Canvas(self.node)

    def refresh(self, scope: Scope, dt: float) -> None:
        super().refresh(scope, dt)
        self.context.moving = True
        _, _, width, height = self.box
        if self._broken:
            return
        if width < 0:
            width, height = self.natural_size()
        pen = Pen(scope, width / self.context.scale, height / self.context.scale)
        try:
            self.widget.draw(pen)
        except Exception:
            self._broken = True
            log.exception("%s failed to draw, and now shows nothing", type(self.widget).__name__)
            pen.strokes.clear()
        if pen.strokes != self.strokes:
            self.strokes = pen.strokes
            self.repaint()

    def paint(self, width: int, height: int) -> None:
        super().paint(width, height)
        scale, sheet = self.context.scale, self._sheet
        # Again, so that it follows the background, which is made when first needed.
        sheet.node.reparent_to(self.node, -1)
        for stroke in self.strokes:
            points = [(x * scale, y * scale) for x, y in stroke.points]
            if stroke.thickness is None:
                sheet.polygon(points, stroke.colour)
            else:
                half = max(stroke.thickness * scale, 1.0) / 2
                sheet.band(_beside(points, half), _beside(points, -half), stroke.colour)
        sheet.finish()


def _beside(line: list[Point], distance: float) -> list[Point]:
    moved = []
    for index, (x, y) in enumerate(line):
        before, after = line[max(index - 1, 0)], line[min(index + 1, len(line) - 1)]
        across, down = after[0] - before[0], after[1] - before[1]
        share = distance / (hypot(across, down) or 1.0)
        moved.append((x + down * share, y - across * share))
    return moved
