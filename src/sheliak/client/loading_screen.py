"""What covers the window while a match loads."""

from collections.abc import Callable

from sheliak.content import Listing
from sheliak.gameplay.hud import Widget

from .menu import FRONT_END, Menu
from .render import Display
from .ui import Screen


class LoadingScreen:
    """`title` stands in for a listing's."""

    def __init__(
        self,
        display: Display,
        menu: Menu,
        on_action: Callable[[str, str], None],
        listing: Listing | None,
        title: str = "",
    ) -> None:
        values = self._values = menu.values
        values["loading.title"] = listing.title if listing else title
        values["loading.description"] = listing.description if listing else ""
        values["loading.picture"] = listing.id if listing else ""
        values["loading.progress"], values["loading.status"] = 0.0, ""
        # The front end's own listing names the screen for those that name none.
        usual = menu.library.get(menu.library.catalog.resolve(FRONT_END, "listings"), Listing)
        name = (listing and listing.loading_screen) or usual.loading_screen
        widget = None if name is None else menu.library.get(name, Widget)
        self.screen = Screen(display.base, values, on_action, menu.picture)
        if widget is not None:
            self.screen.add(widget)

    def update(self, dt: float, progress: float, status: str) -> None:
        self._values["loading.progress"], self._values["loading.status"] = progress, status
        self.screen.update(dt)

    def close(self) -> None:
        self.screen.close()
