"""The menus that the window lays over any game: settings, online play, questions and errors."""

from collections.abc import Callable
from typing import Any

from sheliak.content import Catalog
from sheliak.core import HandleGroup
from sheliak.gameplay.hud import Widget

from . import clipboard
from .menu import FRONT_END, Menu
from .online.indicator import Indicator
from .online.page import ACTIONS as ONLINE_ACTIONS
from .online.page import OnlinePage
from .session import Session
from .settings import SettingsFile, SettingsPage
from .settings.installed import InstalledControls
from .settings.page import ACTIONS as SETTINGS_ACTIONS
from .text_prompt import PASTE, TextPrompt

BACK_KEYS = ("escape", "pad_b", "pad_start")


class Overlays:
    """`act` queues an action, which comes back to `do` unless it is the app's own."""

    def __init__(
        self, menu: Menu, catalog: Catalog, file: SettingsFile, act: Callable[[str, str], None]
    ) -> None:
        self._menu, self._values, self._act = menu, menu.values, act
        self._feature = catalog.resolve(FRONT_END, "experiences").partition(":")[0]
        controls = InstalledControls(catalog)
        strangers = controls.strangers(file.settings.keymap)
        file.messages += [f"{file.path}: {cause}" for cause in strangers]
        self.settings = SettingsPage(file.settings, controls, menu.values)
        self.prompt = TextPrompt(menu.values)
        self.online = OnlinePage(menu, file.settings, self.prompt)
        self.indicator = Indicator(menu.values)
        self._widgets = HandleGroup()
        self._session: Session | None = None

    @property
    def open(self) -> bool:
        values = self._values
        pages = self.settings.open or self.online.open
        return bool(values["menu.open"] or values["menu.error"] or pages)

    def lay_over(self, session: Session, *, front_end: bool) -> None:
        """Again after the widgets' files have changed."""
        if session is self._session:
            self._widgets.close()
        self._session, self._widgets = session, HandleGroup()
        names = ["settings", "message", *(["online", "text_entry"] if front_end else [])]
        places = [(session.screen, name) for name in names]
        if not session.local:
            places += [(session.screen, "connection"), (session.screen, "join_line")]
        if len(session.seats) > 1:
            places += [(session.screen, "divider"), (session.seats[1].screen, "second_player")]
        for screen, name in places:
            widget = self._menu.library.get(f"{self._feature}:hud/{name}", Widget)
            self._widgets.add(screen.add(widget))

    def dismiss(self) -> None:
        """As the session beneath goes. An error stays, to be read over the next."""
        self._values["menu.open"] = self._values["connection.copied"] = False
        self.settings.act("close_settings", "")
        self.online.act("close_online")
        self._session = None

    def do(self, action: str, value: str) -> None:
        values, asking = self._values, self.prompt.open
        if action == "cycle_skill":
            self._menu.cycle_skill()
        elif action == "dismiss":
            values["menu.error"] = ""
        elif action == "cycle_players":
            values["menu.players"] = 3 - values["menu.players"]
        elif action == "copy_join_line":
            copied = clipboard.copy(values["connection.join_line"])
            values["connection.copied"] = "Copied" if copied else "No clipboard"
        elif action == "entry":
            self.prompt.act(value)
        elif action in SETTINGS_ACTIONS:
            self.settings.act(action, value)
        elif action in ONLINE_ACTIONS:
            self._menu.load_more(everything=True)
            self.online.act(action, value)
        if self.prompt.open != asking and self._session is not None:
            # Enter and the arrows belong to the text, not to the buttons around it.
            self._session.screen.hears_keyboard = asking

    def type(self, character: str) -> None:
        if self.prompt.open:
            self._act("entry", f"typed {character}")
        elif character == PASTE and self.online.open and self.online.tab == "join":
            self._act("paste_address", "")

    def take(self, key: str, value: Any) -> bool:
        """Whether a key is for the text that is being entered."""
        if not self.prompt.open or value != 1.0:
            return False
        if meaning := self.prompt.meaning(key):
            self._act("entry", meaning)
        return bool(meaning) or not key.startswith("pad_")

    def back(self, key: str) -> bool:
        """Close the topmost menu, if that is what a key means."""
        if key not in BACK_KEYS:
            return False
        layers = (
            (self._values["menu.error"], "dismiss"),
            (self.settings.open, "close_settings"),
            (self.online.open, "close_online"),
            (self._values["menu.open"], "resume"),
        )
        if action := next((action for shown, action in layers if shown), None):
            self._act(action, "")
        return True
