"""Bodies, props and sounds, made from a few numbers and not from files.

Each is a definition that a match can read without building it. A window calls `build` once, on any
thread, and shares the result. Units are metres, seconds and degrees; colours are sRGB from 0 to 1.
"""

from typing import TYPE_CHECKING

from ..core.lazy import lazy_exports

if TYPE_CHECKING:
    from .body import Body
    from .prop import Prop

__getattr__ = lazy_exports(__name__, {"Body": ".body", "Prop": ".prop"})

__all__ = ["Body", "Prop"]
