"""The window of `sheliak motion view`: it scrubs through clips, and steers a character on them.

A `Reel` is a clip on a `Model`. The `Viewer` turns keys and the mouse into calls on a `Scrubber`
or a `Driver`, and has the `Studio` draw whichever is in use. No match runs.
"""

from .app import view
from .model import Model
from .reels import clip_reel, database_reels, rest_reel

__all__ = ["Model", "clip_reel", "database_reels", "rest_reel", "view"]
