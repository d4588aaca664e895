"""The widgets that one window shows."""

from bisect import insort
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from msgspec import json
from panda3d.core import OmniBoundingVolume, ScissorAttrib, TransparencyAttrib

from sheliak.core import Handle, SheliakError
from sheliak.gameplay import hud
from sheliak.gameplay.hud import Model, Widget

from ..button_events import listen_to_buttons
from .anchored import AnchoredView
from .choices import SliderView, StepperView, TabView
from .drawings import DrawingView
from .focus import Focus, Pointer
from .gauges import BarView, RingView
from .images import ImageView
from .labels import LabelView
from .lists import ListView, MarkersView
from .marks import CrosshairView, DamageDirectionView, HitMarkerView, ShapeView, VignetteView
from .neighbours import visible_box
from .panels import ButtonView, ModalView, PanelView
from .pictures import ImageProvider, Pictures
from .view import Box, Context, Size, View
from .watch import ScreenReadings, Watch

VIRTUAL_WIDTH, VIRTUAL_HEIGHT = 1280, 720
NARROW_WIDTH = 900
"""The virtual width of a screen that has only part of the window's."""
_PAD_KEYS = {
    "pad_a": "enter",
    "pad_left_shoulder": "page_up",
    "pad_right_shoulder": "page_down",
}

_VIEW_TYPES: Mapping[type[Widget], type[View[Any]]] = {
    hud.Widget: View,
    hud.Panel: PanelView,
    hud.Button: ButtonView,
    hud.Stepper: StepperView,
    hud.Slider: SliderView,
    hud.Tab: TabView,
    hud.Drawing: DrawingView,
    hud.Modal: ModalView,
    hud.Label: LabelView,
    hud.Image: ImageView,
    hud.List: ListView,
    hud.Markers: MarkersView,
    hud.Anchored: AnchoredView,
    hud.Bar: BarView,
    hud.Ring: RingView,
    hud.Shape: ShapeView,
    hud.Crosshair: CrosshairView,
    hud.HitMarker: HitMarkerView,
    hud.DamageDirection: DamageDirectionView,
    hud.Vignette: VignetteView,
}


class ButtonInfo(NamedTuple):
    text: str
    action: str
    value: str
    x: int
    y: int
    """Its centre, in pixels from the window's top left."""


@dataclass(eq=False)
class _Root:
    widget: Widget
    view: View[Any]
    watch: Watch


class Screen:
    """`region` is the left, right, bottom and top of its share of the window."""

    def __init__(
        self,
        base: Any,
        model: Model,
        on_action: Callable[[str, str], None],
        images: ImageProvider | None = None,
        region: tuple[float, float, float, float] = (0.0, 1.0, 0.0, 1.0),
    ) -> None:
        self.model = model
        self.covered = False
        """While another screen's modal is over it, it answers to nothing."""
        self.hears_keyboard = self.hears_mouse = True
        """In split screen, the keyboard is player one's, and so is the mouse while they aim."""
        self._region = region
        self._base = base
        self._on_action = on_action
        self._readings = ScreenReadings()
        self._pictures = Pictures(images)
        self._roots: list[_Root] = []
        self._focus = Focus(self._activate)
        self.focus_moved = self._focus.moved
        node = self._node = base.render2d.attach_new_node("screen")
        node.set_bin("unsorted", 0)
        node.set_transparency(TransparencyAttrib.M_alpha)
        node.set_pos(2 * region[0] - 1, 0, 2 * region[3] - 1)
        if region != (0.0, 1.0, 0.0, 1.0):
            node.set_attrib(ScissorAttrib.make(*region))
        node.node().set_bounds(OmniBoundingVolume())
        node.node().set_final(True)
        self._sizes: tuple[object, Size] = ((), (0, 0))
        """The window's, and its own share of that."""
        self._context = self._fit(self._window_size())
        self._events = listen_to_buttons(
            base, down=self._on_down, up=self._on_up, repeat=self._on_repeat
        )

    @property
    def wants_pointer(self) -> bool:
        """Whether a modal or a button was showing at the last update."""
        return self._focus.modal or bool(self._focus.buttons)

    @property
    def modal(self) -> bool:
        return self._focus.modal

    @property
    def focused(self) -> ButtonInfo | None:
        """The button that Enter would press."""
        return None if self._focus.current is None else self._describe(self._focus.current)

    def add(self, widget: Widget) -> Handle:
        """Show a widget, from the next update until the handle closes."""
        if self._node.is_empty():
            raise SheliakError("this screen is closed")
        root = _Root(widget, self._build(widget), Watch(self._readings))
        insort(self._roots, root, key=lambda other: other.widget.layer)

        def remove() -> None:
            if root in self._roots:
                self._roots.remove(root)
                root.view.node.detach_node()
                self._survey()

        return Handle(remove)

    def update(self, dt: float) -> None:
        if self._node.is_empty():
            return
        focus, place = self._focus, None
        if (size := self._window_size()) != self._context.window:
            place = None if focus.current is None else focus.buttons.index(focus.current)
            self._context.fonts.clear()
            self._context = self._fit(size)
            for root in self._roots:
                root.view.node.detach_node()
                root.view, root.watch = self._build(root.widget), Watch(self._readings)
            dt = 3600.0  # Nothing fades in again because the window was resized.
        if self._focus.buttons and self.hears_mouse and not self.covered:
            self._focus.hover(self._pointer())
        readings, rearranged, dt = self._readings, False, max(dt, 0.0)
        readings.renew(self.model)
        readings["focus.value"] = None if focus.current is None else focus.current.value
        for root in self._roots:
            view = root.view
            root.watch.update(view, dt)
            if view.stale:
                rearranged |= view.interactive
                if view.shown:
                    view.anchor_in(0, 0, *size)
                view.stale = False
        unpainted = self._context.unpainted
        for view in unpainted:
            view.paint(view.box[2], view.box[3])
        unpainted.clear()
        if rearranged:
            self._survey()
        focus.follow_preference()
        if place and place < len(focus.buttons):
            focus.go_to(focus.buttons[place])

    def press(self, key: str) -> None:
        """Work the menu from another device: `up`, `down`, `left`, `right` or `enter`.

        A gamepad's `pad_up` and the like, and `pad_a`, mean the same; its shoulders change tabs.
        """
        if not self.covered:
            self._focus.press(_PAD_KEYS.get(key) or key.removeprefix("pad_"), None)

    def buttons(self) -> list[ButtonInfo]:
        """The buttons that could be clicked now."""
        return [info for button in self._focus.buttons if (info := self._describe(button))]

    def texts(self) -> list[str]:
        """The text that is showing, in the order it is drawn."""
        return [text for root in self._roots for text in _texts(root.view)]

    def close(self) -> None:
        self._events.close()
        for root in self._roots:
            root.view.node.detach_node()
        self._roots.clear()
        self._survey()
        self.focus_moved.clear()
        self._readings.renew({})
        self._pictures.clear()
        self._context.fonts.clear()
        self._node.remove_node()

    def _activate(self, button: ButtonView, more: str) -> None:
        widget = button.widget
        value = json.encode(button.request()).decode() if widget.request else button.value + more
        self._on_action(widget.action, value)

    def _describe(self, button: ButtonView) -> ButtonInfo | None:
        if (box := visible_box(button)) is None:
            return None
        left, top, _, _ = self._box()
        x, y = left + box[0] + box[2] // 2, top + box[1] + box[3] // 2
        return ButtonInfo(next(iter(_texts(button)), ""), button.widget.action, button.value, x, y)

    def _box(self) -> Box:
        """Its region, in the window's pixels."""
        window, (left, right, bottom, top) = self._base.win, self._region
        width, height = (VIRTUAL_WIDTH, VIRTUAL_HEIGHT) if window is None else window.get_size()
        x, y = int(left * width), int((1 - top) * height)
        return (x, y, max(int(right * width) - x, 1), max(int((1 - bottom) * height) - y, 1))

    def _window_size(self) -> Size:
        window = self._base.win
        if (whole := window and (window.get_x_size(), window.get_y_size())) != self._sizes[0]:
            self._sizes = whole, self._box()[2:]
        return self._sizes[1]

    def _fit(self, size: Size) -> Context:
        left, right, bottom, top = self._region
        self._node.set_scale(2 * (right - left) / size[0], 1, 2 * (top - bottom) / size[1])
        width = VIRTUAL_WIDTH if right - left == 1 else NARROW_WIDTH
        scale = min(size[0] / width, size[1] / VIRTUAL_HEIGHT)
        return Context(size, scale, self._pictures, _VIEW_TYPES, self._readings.derived)

    def _build(self, widget: Widget) -> View[Any]:
        view = self._context.build(widget, None, self._node)
        view.node.reparent_to(self._node, widget.layer)
        return view

    def _survey(self) -> None:
        self._focus.survey(root.view for root in self._roots)

    def _pointer(self) -> Pointer:
        window = self._base.win
        if not hasattr(window, "get_pointer"):
            return None
        pointer, (left, top, _, _) = window.get_pointer(0), self._box()
        return (int(pointer.x) - left, int(pointer.y) - top) if pointer.in_window else None

    def _on_down(self, name: str) -> None:
        heard = self.hears_mouse if name.startswith(("mouse", "wheel")) else self.hears_keyboard
        if heard and self.wants_pointer and not self.covered:
            key = "click" if name == "mouse1" else name.removeprefix("arrow_")
            self._focus.press(key, self._pointer())

    def _on_repeat(self, name: str) -> None:
        if name.startswith("arrow_"):
            self._on_down(name)

    def _on_up(self, name: str) -> None:
        if name == "mouse1":
            self._focus.release(self._pointer())


def _texts(root: View[Any]) -> list[str]:
    labels = [view for view in root.showing() if isinstance(view, LabelView)]
    return [label.text for label in labels if label.text and visible_box(label)]
