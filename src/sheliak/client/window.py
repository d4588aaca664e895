"""Opens the game's window as the user's settings say."""

import os

from sheliak.content import Catalog, Library, Listing

from .menu import FRONT_END
from .render import Display, open_display
from .settings import Settings


def open_window(catalog: Catalog, settings: Settings) -> Display:
    chosen = None if settings["quality"] == "auto" else settings["quality"]
    quality = os.environ.get("SHELIAK_QUALITY") or chosen
    title = Library(catalog).get(catalog.resolve(FRONT_END, "listings"), Listing).title
    display = open_display(settings.window_size, title=title, quality=quality)
    if settings["fullscreen"]:
        display.resize(settings.window_size, fullscreen=True)
    return display
