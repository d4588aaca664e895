"""A gamepad as a menu wants it: presses, with directions that repeat while they are held."""

from collections.abc import Callable
from math import hypot
from typing import Any

_DIRECTIONS = ("pad_up", "pad_down", "pad_left", "pad_right")
_DOWN, _UP = 0.6, 0.4
"""How far a stick or a trigger goes to be pressed, and comes back to be let go."""
_FIRST_REPEAT, _REPEAT = 0.4, 0.1


class PadPresses:
    """`press` is given the key that moved, and what it means: for the left stick, a direction."""

    def __init__(self, press: Callable[[str, str], object]) -> None:
        self._press = press
        self._held: dict[str, str] = {}
        self._repeating: str | None = None
        self._wait = 0.0

    def feed(self, key: str, value: Any) -> None:
        x, y = value if isinstance(value, tuple) else (value, 0.0)
        if hypot(x, y) < _UP:
            self._held.pop(key, None)
        elif hypot(x, y) >= _DOWN and key not in self._held:
            meaning = self._held[key] = _direction(x, y) if key == "pad_left_stick" else key
            self._repeating, self._wait = key if meaning in _DIRECTIONS else None, _FIRST_REPEAT
            self._press(key, meaning)

    def update(self, dt: float) -> None:
        if self._repeating in self._held:
            self._wait -= min(dt, _REPEAT)
            if self._wait <= 0:
                self._wait = _REPEAT
                self._press("", self._held[self._repeating])

    def stop_repeating(self) -> None:
        self._repeating = None


def _direction(x: float, y: float) -> str:
    if abs(x) > abs(y):
        return "pad_right" if x > 0 else "pad_left"
    return "pad_up" if y > 0 else "pad_down"
