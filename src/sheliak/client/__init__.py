"""The window: it draws a replica, plays its cues, and turns keys and the mouse into commands.

This is the only package that imports Panda3D.
"""

from typing import TYPE_CHECKING

from sheliak.core.lazy import lazy_exports

if TYPE_CHECKING:
    from .picture import photograph
    from .playing import play, play_online
    from .render import has_display
    from .replay import watch

__all__ = ["has_display", "photograph", "play", "play_online", "watch"]

__getattr__ = lazy_exports(
    __name__,
    {
        "play": ".playing",
        "play_online": ".playing",
        "photograph": ".picture",
        "watch": ".replay",
        "has_display": ".render",
    },
)
