"""What the menu for hosting and joining shows, and what its buttons do."""

import re
from functools import partial
from pathlib import Path
from typing import Any

from sheliak.content import Catalog, Listing
from sheliak.core import SheliakError
from sheliak.net.transport import ServerAddress

from .. import clipboard
from ..menu import Menu
from ..settings import Settings
from ..settings.options import MAX_NAME, OPTIONS
from ..text_prompt import TextPrompt
from .host import Host
from .recent import Recent, RecentServers

ACTIONS = ("online", "close_online", "online_field", "paste_address", "recent_server")
_TABS = {"join": "Join", "host": "Host"}
_MAX_LINE, _MAX_PASSWORD = 600, 256
_COMMAND = re.compile(r"--connect[ =]+['\"]?([^\s'\"]+)")


def address_in(text: str) -> ServerAddress:
    """A join line, bare or in the whole command that a server prints."""
    found = _COMMAND.search(text)
    return ServerAddress.parse(found[1] if found else text.strip().strip("'\""))


class OnlinePage:
    """It keeps the HUD's paths under `online.` in the menu's `values`."""

    def __init__(self, menu: Menu, settings: Settings, prompt: TextPrompt) -> None:
        self.open = False
        self.tab = "join"
        self.public = False
        self.chosen_name: str | None = None
        """From the command line: it holds until the player gives another."""
        self._menu, self._settings, self._prompt = menu, settings, prompt
        self._recent_file = RecentServers()
        self._recent: list[Recent] = []
        self._address = self._notice = ""
        self._passwords = dict.fromkeys(_TABS, "")
        self._password_used = False
        self._game = 0
        self.show()

    @property
    def name(self) -> str:
        """The usual name, `You`, makes no sense to others."""
        name = self.chosen_name or self._settings["name"]
        return "Player" if name == OPTIONS["name"].default else name

    @property
    def password(self) -> str | None:
        return self._passwords[self.tab] or None

    @property
    def listing(self) -> Listing | None:
        rows = self._menu.values["listings"]
        return self._menu.listing(rows[self._game % len(rows)]["id"]) if rows else None

    def address(self) -> ServerAddress | None:
        """None if the page has none that will do, and says so."""
        try:
            if not self._address:
                raise SheliakError("First type or paste the join line that the host gave you")
            address = address_in(self._address)
        except SheliakError as error:
            self._notice = f"{error}."
            self.show()
            return None
        self._password_used = True
        return address

    def host(self, catalog: Catalog, saves: Path | None) -> Host | None:
        """Start the server that the page describes."""
        if self.listing is None:
            return None
        skill = None if self._menu.skill is None else self._menu.skill.id
        return Host(
            catalog,
            self.listing,
            public=self.public,
            password=self.password,
            skill=skill,
            saves=saves,
        )

    def joined(self, address: ServerAddress, password: str | None, title: str) -> None:
        """So that one press rejoins."""
        self._address, self._passwords["join"] = str(address), password or ""
        self._password_used = True
        self._recent_file.remember(Recent(str(address), title))

    def act(self, action: str, value: str = "") -> None:
        """Do one of `ACTIONS`."""
        self._notice = ""
        if action == "online":
            self.open, self.tab = True, value if value in _TABS else "join"
            self._recent = self._recent_file.read()
            self._address = self._address or next((one.address for one in self._recent), "")
        elif action == "close_online":
            self.open = False
        elif action == "recent_server":
            self._set_address(value)
        elif action == "paste_address" and (text := clipboard.paste()[:_MAX_LINE].strip()):
            self._set_address(text)
        elif action == "paste_address":
            self._notice = "There is no text on the clipboard."
        elif action == "online_field":
            self._edit(*value.partition(" ")[::2])
        self.show()

    def show(self) -> None:
        tab = self.tab
        recent = [{"address": s.address, "place": s.place, "title": s.title} for s in self._recent]
        shown = {
            "open": self.open,
            "tab": tab,
            "tabs": [{"id": one, "title": _TABS[one], "selected": one == tab} for one in _TABS],
            "fields": self._fields(),
            "recent": recent if tab == "join" else [],
            "notice": self._notice,
        }
        self._menu.values.update({f"online.{name}": value for name, value in shown.items()})

    def _edit(self, field: str, way: str) -> None:
        ask, step = self._prompt.ask, -1 if way == "-" else 1
        if field == "address":
            ask("Join line", self._address, self._set_address, limit=_MAX_LINE)
        elif field == "password":
            keep = partial(self._set_password, self.tab)
            ask("Password", self.password or "", keep, limit=_MAX_PASSWORD, secret=True)
        elif field == "name":
            ask("Player name", self.name, self._set_name, limit=MAX_NAME)
        elif field == "game":
            self._game += step
        elif field == "public":
            self.public = not self.public
        elif field == "skill":
            self._menu.cycle_skill(step)

    def _set_address(self, text: str) -> None:
        try:
            text = str(address_in(text)) if text else ""
        except SheliakError as error:
            self._notice = f"{error}."
        if self._password_used and text.partition("#")[0] != self._address.partition("#")[0]:
            # One server's password must not go to the next unasked.
            self._set_password("join", "")
        self._address = text
        self.show()

    def _set_password(self, tab: str, text: str) -> None:
        self._passwords[tab] = text
        self._password_used &= tab != "join"
        self.show()

    def _set_name(self, text: str) -> None:
        try:
            self._settings["name"], self.chosen_name = text, None
        except ValueError as error:
            self._notice = f"A name {error}."
        self.show()

    def _fields(self) -> list[dict[str, Any]]:
        dots, listing = "•" * min(len(self.password or ""), 24), self.listing
        if self.tab == "join":
            rows = [
                ("address", "Join line", "HOST:PORT#FINGERPRINT, from the host", self._address),
                ("password", "Password", "If the server has one", dots),
            ]
        else:
            reach = "The network" if self.public else "This computer only"
            risk = "Whoever can reach this computer" if self.public else "Closed to all others"
            game, skill = listing.title if listing else "", self._menu.values["menu.skill"]
            rows = [
                ("game", "Game", "It is played match after match", game),
                ("skill", "Bot skill", "Players take the bots' places", skill),
                ("public", "Who can join", risk, reach),
                ("password", "Password", "Optional", dots),
            ]
        rows.append(("name", "Player name", "As the others see it", self.name))
        typed = ("address", "password", "name")
        return [
            {"id": key, "title": title, "note": note, "text": text, "typed": key in typed}
            for key, title, note, text in rows
        ]
