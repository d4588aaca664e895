"""Holds the pointer in a window, and measures how far the mouse moves."""

from typing import Any

from panda3d.core import WindowProperties

_SETTLING_POLLS = 2


class MouseLook:
    """Uses relative mode where the window grants it; else confines and re-centres the pointer."""

    def __init__(self, window: Any, *, relative: bool) -> None:
        self.active = False
        self._window = window
        self._relative = relative
        self._last: tuple[float, float] | None = None
        self._settling = 0

    def start(self) -> None:
        self.active = True
        self._request(
            WindowProperties.M_relative if self._relative else WindowProperties.M_confined
        )

    def stop(self) -> None:
        self.active = False
        self._request(WindowProperties.M_absolute)

    def motion(self) -> tuple[float, float]:
        """Pixels right and down since the last call."""
        window = self._window
        if window.get_requested_properties().has_mouse_mode():
            return (0.0, 0.0)
        relative = window.get_properties().mouse_mode == WindowProperties.M_relative
        if self._relative and not relative:
            self._relative = False
            self.start()
            return (0.0, 0.0)
        pointer = window.get_pointer(0)
        if not (relative or pointer.in_window):
            self._last = None
            return (0.0, 0.0)
        x, y = pointer.x, pointer.y
        last, self._last = self._last, (x, y)
        if not relative:
            self._recentre(x, y)
        if self._settling:
            # A change of mode moves the pointer, which is not the player's doing.
            self._settling -= 1
            return (0.0, 0.0)
        return (0.0, 0.0) if last is None else (x - last[0], y - last[1])

    def _recentre(self, x: float, y: float) -> None:
        """Motion between reading the pointer and moving it is lost, so move it only when needed."""
        centre_x, centre_y = self._window.get_x_size() // 2, self._window.get_y_size() // 2
        strayed = abs(x - centre_x) > centre_x / 8 or abs(y - centre_y) > centre_y / 8
        if strayed and self._window.move_pointer(0, centre_x, centre_y):
            self._last = (centre_x, centre_y)

    def _request(self, mode: int) -> None:
        self._last, self._settling = None, _SETTLING_POLLS
        self._window.request_properties(
            WindowProperties(mouse_mode=mode, cursor_hidden=self.active)
        )
