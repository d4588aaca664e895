"""Which button the pointer or the keyboard is on, and what pressing does to it."""

from collections.abc import Callable, Iterable
from typing import Any

from sheliak.core import Signal

from .lists import ListView
from .panels import ButtonView, ModalView
from .view import Box, View

Pointer = tuple[int, int] | None

_STEPS = {"up": -1, "left": -1, "down": 1, "right": 1}
_WHEEL = {"wheel_up": -60, "wheel_down": 60}


def visible_box(view: View[Any]) -> Box | None:
    """The part of a view that no list has scrolled out of sight."""
    left, top, width, height = view.window_box()
    bottom = top + height
    for holder in view.ancestors():
        if isinstance(holder, ListView) and holder.overflow:
            _, edge, _, room = holder.window_box()
            top, bottom = max(top, edge), min(bottom, edge + room)
    return (left, top, width, bottom - top) if bottom > top else None


def _under(pointer: Pointer, view: View[Any]) -> bool:
    if pointer is None or (box := visible_box(view)) is None:
        return False
    return 0 <= pointer[0] - box[0] < box[2] and 0 <= pointer[1] - box[1] < box[3]


class Focus:
    def __init__(self, activate: Callable[[ButtonView], None]) -> None:
        self.buttons: list[ButtonView] = []
        """Those that are showing and under no modal."""
        self.modal = False
        self.moved: Signal[None] = Signal()
        self._activate = activate
        self._lists: list[ListView] = []
        self._current: ButtonView | None = None
        self._chosen = False
        """The user put the focus where it is."""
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
        if not self._chosen or self._current not in self.buttons:
            self._chosen = False
            self._set(self.buttons[0] if self.buttons else None)
        if not self.buttons:
            self._pointer = None

    def hover(self, pointer: Pointer) -> None:
        """Only a pointer that moves takes the focus, so one at rest does not fight the keys."""
        before, self._pointer = self._pointer, pointer
        if before is not None and pointer != before and (button := self._at(pointer)):
            self._choose(button)

    def press(self, key: str, pointer: Pointer) -> None:
        if key == "click":
            self._held = self._at(pointer)
            if self._held is not None:
                self._held.pressed = True
                self._choose(self._held)
        elif key == "enter" and self._current is not None:
            self._activate(self._current)
        elif key in _STEPS and self._current is not None:
            index = self.buttons.index(self._current) + _STEPS[key]
            button = self.buttons[index % len(self.buttons)]
            self._choose(button)
            for holder in button.ancestors():
                if isinstance(holder, ListView) and holder.overflow:
                    holder.reveal(button)
        elif key in _WHEEL:
            hovered = [view for view in self._lists if _under(pointer, view)]
            for view in hovered[-1:] or self._lists:
                view.scroll_by(round(_WHEEL[key] * view.context.scale))

    def release(self, pointer: Pointer) -> None:
        """A click is a press and a release on the same button."""
        held, self._held = self._held, None
        if held is not None:
            held.pressed = False
            if held is self._at(pointer):
                self._activate(held)

    def _at(self, pointer: Pointer) -> ButtonView | None:
        return next((button for button in reversed(self.buttons) if _under(pointer, button)), None)

    def _choose(self, button: ButtonView) -> None:
        self._chosen = True
        if button is not self._current:
            self._set(button)
            self.moved.emit(None)

    def _set(self, button: ButtonView | None) -> None:
        if self._current is not None:
            self._current.focused = False
        self._current = button
        if button is not None:
            button.focused = True
