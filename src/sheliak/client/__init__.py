"""The window: it draws a replica, plays its cues, and turns keys and the mouse into commands.

This is the only package that imports Panda3D.
"""

from typing import TYPE_CHECKING

from sheliak.core.lazy import lazy_exports

if TYPE_CHECKING:
    from .app import play
    from .picture import photograph
    from .render import has_display

__all__ = ["has_display", "photograph", "play"]

__getattr__ = lazy_exports(
    __name__,
    {
        "play": ".app",
        "photograph": ".picture",
        "has_display": ".render",
    },
)
