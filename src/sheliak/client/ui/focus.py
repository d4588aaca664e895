"""Which button the pointer or the keyboard is on, and what pressing does to it."""

from collections import deque
from collections.abc import Callable, Iterable
from typing import Any

from sheliak.core import Signal

from .choices import SliderView, StepperView, TabView
from .lists import ListView
from .neighbours import STEPS, neighbour, visible_box
from .panels import ButtonView, ModalView
from .view import View

Pointer = tuple[int, int] | None

_WHEEL = {"wheel_up": -60, "wheel_down": 60}
_PAGES = {"page_up": -1, "page_down": 1}
_REACH = 0.05
"""A click this far short of a slider's track still takes hold of it."""


def _under(pointer: Pointer, view: View[Any]) -> bool:
    if pointer is None or (box := visible_box(view)) is None:
        return False
    return 0 <= pointer[0] - box[0] < box[2] and 0 <= pointer[1] - box[1] < box[3]


class Focus:
    """`activate` is given a button, and what to add to its value."""

    def __init__(self, activate: Callable[[ButtonView, str], None]) -> None:
        self.buttons: list[ButtonView] = []
        """Those that are showing and under no modal."""
        self.current: ButtonView | None = None
        self.modal = False
        self.moved: Signal[None] = Signal()
        self._activate = activate
        self._lists: list[ListView] = []
        self._chosen = False
        """The user put the focus where it is."""
        self._covered: deque[ButtonView] = deque(maxlen=8)
        """Where the focus was when a modal took it, to go back to."""
        self._held: ButtonView | None = None
        self._pointer: Pointer = None

    def survey(self, roots: Iterable[View[Any]]) -> None:
        """Find what can be worked, after a change of layout."""
        self.buttons, self._lists, self.modal = [], [], False
        for root in roots:
            for view in root.showing(interactive=True):
                if isinstance(view, ModalView):
                    self.buttons, self._lists, self.modal = [], [], True
                elif isinstance(view, ButtonView):
                    self.buttons.append(view)
                elif isinstance(view, ListView) and view.overflow:
                    self._lists.append(view)
        if not self._chosen or self.current not in self.buttons:
            if self._chosen and self.current is not None:
                self._covered.append(self.current)
            back = next((old for old in reversed(self._covered) if old in self.buttons), None)
            while back in self._covered:
                self._covered.pop()
            self._chosen = back is not None
            first = self._preferred() or self._selected_tab() or next(iter(self.buttons), None)
            self._set(back or first)
        if not self.buttons:
            self._pointer = self._held = None
            if not self.modal:
                self._covered.clear()

    def follow_preference(self) -> None:
        if not self._chosen and (button := self._preferred()) and button is not self.current:
            self._set(button)

    def hover(self, pointer: Pointer) -> None:
        """Only a pointer that moves takes the focus, so one at rest does not fight the keys."""
        before, self._pointer = self._pointer, pointer
        if before is None or pointer is None or pointer == before:
            return
        if isinstance(self._held, SliderView):
            self._slide(self._held, pointer[0])
        elif button := self._at(pointer):
            self._choose(button)

    def press(self, key: str, pointer: Pointer) -> None:
        current = self.current
        if key == "click":
            self._take_hold(pointer)
        elif key in _WHEEL:
            hovered = [view for view in self._lists if _under(pointer, view)]
            for view in hovered[-1:] or self._lists:
                view.scroll_by(round(_WHEEL[key] * view.context.scale))
        elif key in _PAGES:
            self._turn_page(_PAGES[key])
        elif isinstance(current, StepperView) and key in ("left", "right", "enter"):
            self._activate(current, " -" if key == "left" else " +")
        elif current is not None and key == "enter":
            self._activate(current, "")
        elif current is not None and key in STEPS:
            button = neighbour(current, self.buttons, key)
            if isinstance(button, TabView) and not isinstance(current, TabView):
                button = self._selected_tab() or button
            self.go_to(button)
            if isinstance(button, TabView) and not button.selected:
                self._activate(button, "")

    def release(self, pointer: Pointer) -> None:
        """A click is a press and a release on the same button."""
        held, self._held = self._held, None
        if held is None:
            return
        held.pressed = False
        if pointer is None or held is not self._at(pointer) or isinstance(held, SliderView):
            return
        if isinstance(held, StepperView):
            self._activate(held, " -" if 0 <= held.share_at(pointer[0]) < 0.5 else " +")
        else:
            self._activate(held, "")

    def go_to(self, button: ButtonView) -> None:
        """Give a button the focus, and scroll it into view."""
        self._choose(button)
        for holder in button.ancestors():
            if isinstance(holder, ListView) and holder.overflow:
                holder.reveal(button)

    def _take_hold(self, pointer: Pointer) -> None:
        button = self._held = self._at(pointer)
        if button is None or pointer is None:
            return
        self._choose(button)
        if not isinstance(button, SliderView):
            button.pressed = True
        elif button.share_at(pointer[0]) >= -_REACH:
            self._slide(button, pointer[0])
        else:
            self._held = None

    def _slide(self, slider: SliderView, x: int) -> None:
        self._activate(slider, f" {min(max(slider.share_at(x), 0.0), 1.0):.3f}")

    def _preferred(self) -> ButtonView | None:
        return next((button for button in self.buttons if button.preferred), None)

    def _selected_tab(self) -> TabView | None:
        return next((b for b in self.buttons if isinstance(b, TabView) and b.selected), None)

    def _turn_page(self, step: int) -> None:
        tabs = [button for button in self.buttons if isinstance(button, TabView)]
        if tabs:
            tab = tabs[(tabs.index(self._selected_tab() or tabs[0]) + step) % len(tabs)]
            self._choose(tab)
            self._activate(tab, "")

    def _at(self, pointer: Pointer) -> ButtonView | None:
        return next((button for button in reversed(self.buttons) if _under(pointer, button)), None)

    def _choose(self, button: ButtonView) -> None:
        self._chosen = True
        if button is not self.current:
            self._set(button)
            self.moved.emit(None)

    def _set(self, button: ButtonView | None) -> None:
        if self.current is not None:
            self.current.focused = False
        self.current = button
        if button is not None:
            button.focused = True
