"""The names of device keys, and the values that they give."""

from math import isfinite
from string import ascii_lowercase, digits
from typing import Any

from sheliak.core import SheliakError, did_you_mean

Pair = tuple[float, float]
"""Any key's value. A button's is (0 to 1, 0)."""

REST: Pair = (0.0, 0.0)

_NAMED = """
    space tab escape enter backspace delete insert home end page_up page_down caps_lock
    up down left right left_shift right_shift left_ctrl right_ctrl left_alt right_alt
    minus equals comma period slash backslash semicolon apostrophe backquote
    left_bracket right_bracket
    mouse_left mouse_right mouse_middle mouse_4 mouse_5 wheel_up wheel_down mouse_move
    pad_a pad_b pad_x pad_y pad_start pad_back pad_up pad_down pad_left pad_right
    pad_left_shoulder pad_right_shoulder pad_left_stick_button pad_right_stick_button
    pad_left_trigger pad_right_trigger pad_left_stick pad_right_stick
"""
KEYS = (*ascii_lowercase, *digits, *(f"f{n}" for n in range(1, 13)), *_NAMED.split())
AXES_2D = ("mouse_move", "pad_left_stick", "pad_right_stick")
MOMENTARY = ("mouse_move", "wheel_up", "wheel_down")
"""Keys that report a movement, and are at rest again straight after."""

_KNOWN = frozenset(KEYS)


class InputError(SheliakError, ValueError):
    """A key does not exist, or could not give this value."""


def key_name(name: str) -> str:
    """The key's own spelling."""
    key = str(name).lower()
    if key not in _KNOWN:
        raise InputError(f"there is no key {name!r}{did_you_mean(key, KEYS)}")
    return key


def key_value(key: str, value: Any) -> Pair:
    try:
        x, y = value if key in AXES_2D else (value, 0.0)
        if isfinite(x + y):
            return float(x), float(y)
    except (TypeError, ValueError, OverflowError):
        pass
    wanted = "two finite numbers" if key in AXES_2D else "a finite number"
    raise InputError(f"the key {key!r} gives {wanted}, not {value!r}")
