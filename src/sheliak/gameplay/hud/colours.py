"""Colours: red, green, blue and opacity, each from 0 to 1."""

import re
from types import MappingProxyType
from typing import Any

from sheliak.core import did_you_mean

Rgba = tuple[float, float, float, float]

CLEAR: Rgba = (0.0, 0.0, 0.0, 0.0)
WHITE: Rgba = (1.0, 1.0, 1.0, 1.0)
NAMED = MappingProxyType(
    {
        "clear": "00000000",
        "black": "000000",
        "white": "ffffff",
        "ink": "0a1220",
        "slate": "1d2b42",
        "text": "f2f6fb",
        "muted": "a3b3c9",
        "accent": "5ff2d2",
        "gold": "ffd75e",
        "danger": "ff4b55",
    }
)
_HEX = re.compile(r"[0-9a-f]{6}([0-9a-f]{2})?")


def parse_colour(text: str) -> Rgba:
    """Read `#rrggbb`, `#rrggbbaa` or `#name`."""
    name = text.removeprefix("#").lower()
    digits = NAMED.get(name, name)
    if not _HEX.fullmatch(digits):
        hint = did_you_mean(text, [f"#{known}" for known in NAMED])
        raise ValueError(f"{text!r} is not a colour: write #rrggbb, #rrggbbaa or a name{hint}")
    red, green, blue, alpha = bytes.fromhex(digits.ljust(8, "f"))
    return (red / 255, green / 255, blue / 255, alpha / 255)


def as_colour(value: Any) -> Rgba:
    """A model's RGB or RGBA value. Anything else is white, so that a widget still shows."""
    try:
        red, green, blue, alpha = (*value, 1.0) if len(value) == 3 else value
        return (red, green, blue, alpha) if 0.0 <= red + green + blue + alpha <= 1024.0 else WHITE
    except (TypeError, ValueError, OverflowError):
        return WHITE
