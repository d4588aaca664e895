"""Views of steppers, sliders and tabs."""

from sheliak.gameplay.hud import Scope, Slider, Stepper, Tab
from sheliak.gameplay.hud.colours import CLEAR, WHITE

from .canvas import Canvas, arc, box
from .panels import ButtonView
from .view import Size

_GROOVE = (1.0, 1.0, 1.0, 0.16)
_THICKNESS = 6
_KNOB = 9


class StepperView(ButtonView):
    widget: Stepper

    def share_at(self, x: int) -> float:
        """Where a column of the screen falls along the track: 0 to 1 if it is on it."""
        left, _, width, _ = self.window_box()
        length = max(self.context.pixels(self.widget.track), 1)
        return (x - (left + width - self._padding[0] - length)) / length


class SliderView(StepperView):
    widget: Slider

    def setup(self) -> None:
        super().setup()
        self._read_share = self.bind_number(self.widget.share)
        self._read_colour = self.bind_colour(self.widget.colour)
        self._state = (0.0, CLEAR)
        self._track = Canvas(self.node, 1)

    def refresh(self, scope: Scope, dt: float) -> None:
        super().refresh(scope, dt)
        state = (min(max(self._read_share(scope) or 0.0, 0.0), 1.0), self._read_colour(scope))
        if state != self._state:
            self._state = state
            self.repaint()

    def content_size(self) -> Size:
        width, height = super().content_size()
        return (width + self._taken, height)

    def arrange(self, width: int, height: int) -> None:
        super().arrange(width - self._taken, height)

    def paint(self, width: int, height: int) -> None:
        super().paint(width, height)
        pixels, (share, colour) = self.context.pixels, self._state
        length, thickness = pixels(self.widget.track), pixels(_THICKNESS)
        left, top = width - self._padding[0] - length, (height - thickness) // 2
        self._track.polygon(box(left, top, max(length, 1), thickness), _GROOVE)
        self._track.polygon(box(left, top, max(length * share, 1), thickness), colour)
        knob = arc(pixels(_KNOB), 0, 1, 20)[:-1]
        x, y = left + length * share, top + thickness / 2
        self._track.polygon([(x + across, y + down) for across, down in knob], WHITE)
        self._track.finish()

    @property
    def _taken(self) -> int:
        return self.context.pixels(self.widget.track) + self._gap


class TabView(ButtonView):
    widget: Tab

    def setup(self) -> None:
        super().setup()
        self.selected = False
        self._selected = self.bind(str(self.widget.selected))

    def refresh(self, scope: Scope, dt: float) -> None:
        self.selected = bool(self._selected(scope))
        super().refresh(scope, dt)
