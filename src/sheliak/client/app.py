"""The window's loop: the front end, a loading screen, a match, and back."""

import logging
import os
import secrets
import time
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from sheliak.content import Catalog, Library, Listing
from sheliak.content.ids import split_id
from sheliak.content.snapshots import edited_assets, snapshot, with_files_of
from sheliak.core import Cue, HandleGroup, SheliakError
from sheliak.gameplay.hud import Widget
from sheliak.gameplay.saves.store import user_saves
from sheliak.gameplay.saves.travel import Trip
from sheliak.match import Match
from sheliak.motion import Rig

from .assets import Assets, read_body
from .audio import Audio
from .button_events import listen_to_buttons
from .hot_reload import HotReload
from .inspector import Inspector
from .local_feed import LocalFeed, not_for_two
from .menu import Menu
from .preferences import Preferences
from .render import Display, open_display
from .router import Router
from .session import Session
from .settings import SettingsFile, SettingsPage
from .settings.installed import InstalledControls
from .settings.page import ACTIONS as SETTINGS_ACTIONS
from .ui import Screen

FRONT_END = "front_end"
SECOND_PLAYER = "Player 2"
_BACK_KEYS = ("escape", "pad_b", "pad_start")
_RESTART_KEY = "f5"
_CLICK_CUE = "Cue.Menu.Click"
_LOADING_BUDGET = 0.01
_SHORTEST_FRAME = 1 / 240
_SHORTEST_LOADING_FRAME = 1 / 15
"""Drawing takes turns with the loader's thread, so a loading screen draws seldom."""
_LONGEST_FRAME = 0.25

log = logging.getLogger("sheliak.settings")


class App:
    """Shows one session while another may load behind a loading screen. `step` draws one frame."""

    def __init__(
        self,
        display: Display,
        catalog: Catalog,
        latency: float = 0.0,
        file: SettingsFile | None = None,
        body: Rig | None = None,
        saves: Path | None = None,
        *,
        watch: bool = False,
    ) -> None:
        """With `watch`, saving a data file changes the game that is showing."""
        catalog = snapshot(catalog) if watch else catalog
        self.running = True
        self.session: Session | None = None
        self.loading: Session | None = None
        self._display = display
        self._catalog = catalog
        self._latency = latency
        self._body = body
        self._saves = saves
        self._front_end = catalog.resolve(FRONT_END, "experiences")
        self._actions: deque[tuple[str, str]] = deque()
        self._parts = HandleGroup()
        self._loading_parts = HandleGroup()
        self._loading_screen: Screen | None = None
        self._audio = self._parts.add(Audio(display.base))
        self.menu = self._parts.add(Menu(catalog))
        self._file = file or SettingsFile()
        self.settings = self._file.settings
        self._preferences = self._parts.add(Preferences(self._file, display, self._audio))
        controls = InstalledControls(catalog)
        strangers = controls.strangers(self.settings.keymap)
        self._file.messages += [f"{self._file.path}: {cause}" for cause in strangers]
        self._page = SettingsPage(self.settings, controls, self.menu.values)
        self._router = self._parts.add(Router(display.base, self._page, self._back))
        self._devices = self._router.devices
        self.inspector = Inspector(display)
        self._router.intercept = self.inspector.take
        self._parts.add(self.settings.changed.connect(self._follow_settings))
        for signal in (self._devices.focus_lost, self._devices.pads.unplugged):
            self._parts.add(signal.connect(lambda _: self._pause(True)))
        self._own_widgets = HandleGroup()
        self._reopen: Callable[[], None] = self.open
        self._restarting = False
        self.hot_reload = self._parts.add(HotReload(display, catalog)) if watch else None
        if self.hot_reload is not None:
            self._parts.add(self.hot_reload.reloaded.connect(self._follow_files))
            self._parts.add(listen_to_buttons(display.base, down=self._restart_on_key))

    def close(self) -> None:
        self.inspector.close()
        self._stop_loading()
        self._router.serve(None)
        if self.session is not None:
            self.session.close()
        self._parts.close()
        for message in self._file.messages:
            log.warning("%s", message)

    @property
    def in_match(self) -> bool:
        return self.session is not None and self.session.match.experience_id != self._front_end

    @property
    def _in_menu(self) -> bool:
        values = self.menu.values
        return bool(values["menu.open"] or values["menu.error"] or self._page.open)

    def open(
        self,
        experience: str = FRONT_END,
        listing: Listing | None = None,
        *,
        map: str | None = None,
        bots: int | None = None,
        skill: Sequence[str] | None = None,
        seed: int | None = None,
        players: int = 1,
        arrival: Trip | None = None,
    ) -> None:
        """Start loading an experience. What shows now stays whole until the load has worked."""
        self._stop_loading()
        self._restarting = False
        options: dict[str, Any] = {"map": map, "bots": bots, "skill": skill, "seed": seed}
        again = partial(self.open, experience, listing, players=players, arrival=arrival, **options)
        experience = self._catalog.resolve(experience, "experiences")
        if map is None and listing is not None and listing.map is not None:
            map = listing.map.id
        if listing is None and experience != self._front_end:
            listing = self.menu.listing_of(experience)
        if bots is None and arrival is None and listing is not None and listing.bots is not None:
            bots = max(listing.bots - (players - 1), 0)
        feed = LocalFeed(
            Assets(self._audio),
            self._catalog,
            experience,
            map=map,
            players=(self.settings["name"], SECOND_PLAYER)[:players],
            seed=secrets.randbits(31) if seed is None else seed,
            bots=bots,
            skill=skill,
            latency=0.0 if experience == self._front_end else self._latency,
            saves=self._saves,
            arrival=arrival,
        )
        self.loading = Session(self._audio, feed, self.settings, self._body)
        self._reopen_loading = again
        self._router.serve(None)
        self.inspector.serve(None)
        self._show_loading_screen(listing)

    def act(self, action: str, value: str = "") -> None:
        """Do what a button does, at the start of the next frame."""
        self._actions.append((action, value))

    def step(self, dt: float) -> None:
        while self._actions:
            self._do(*self._actions.popleft())
        self._router.in_menu = self._in_menu
        self._router.update(dt)
        self._page.update(dt)
        self._preferences.update(dt)
        if self.loading is not None:
            self._load(self.loading, dt)
        if self.loading is None and self.session is not None:
            if self.hot_reload is not None:
                self.hot_reload.update(dt, self.session)
            self._play(self.session, dt)
        self._audio.update()
        self._display.render_frame()

    def run(self) -> None:
        last = time.perf_counter()
        while self.running:
            now = time.perf_counter()
            self.step(min(now - last, _LONGEST_FRAME))
            last = now
            shortest = _SHORTEST_FRAME if self.loading is None else _SHORTEST_LOADING_FRAME
            time.sleep(max(0.0, shortest - (time.perf_counter() - now)))

    def _play(self, session: Session, dt: float) -> None:
        values = self.menu.values
        self.menu.load_more()
        if self._file.messages and not values["menu.error"]:
            values["menu.error"] = "\n".join(self._file.messages)
            self._file.messages.clear()
            self._router.release_all()
        values["menu.gamepad"] = self._router.pad_last
        self.inspector.serve(session)
        session.update(dt, paused=(self.in_match and self._in_menu) or self.inspector.paused)
        self.inspector.update(dt)
        self._devices.capture(not session.wants_pointer)
        if session.replica.game.state.finished and self.in_match:
            trip = session.match.trip
            if trip is None:
                self.act("leave")
            else:
                self.open(trip.experience, players=len(session.seats), arrival=trip)

    def _load(self, loading: Session, dt: float) -> None:
        self._devices.capture(False)
        try:
            loaded = loading.feed.load_more(_LOADING_BUDGET)
        except SheliakError as error:
            self._fail(error)
            return
        if not loaded:
            self.menu.values["loading.progress"] = loading.feed.progress
            self.menu.values["loading.status"] = loading.feed.status
            if self._loading_screen is not None:
                self._loading_screen.update(dt)
            return
        self.loading = None
        self._loading_parts.close()
        if self.session is not None:
            self.session.close()
        self.session, self._reopen = loading, self._reopen_loading
        self.menu.values["menu.open"] = False
        self._page.act("close_settings", "")
        loading.show(self._display, self.menu.values, self.act, self.menu.picture)
        loading.on_input("UI.Menu", lambda: self.act("toggle_menu"))
        self._own_widgets = HandleGroup()
        self._add_own_widgets(loading)
        self._router.serve(loading)

    def _add_own_widgets(self, session: Session) -> None:
        self._own_widgets.close()
        places = [(session.screen, "settings"), (session.screen, "message")]
        if len(session.seats) > 1:
            places += [(session.screen, "divider"), (session.seats[1].screen, "second_player")]
        for screen, name in places:
            self._own_widgets.add(screen.add(self._own_widget(name)))

    def _follow_files(self, fresh: Catalog) -> None:
        edited, library = edited_assets(self._catalog, fresh), self.menu.library
        self._catalog = with_files_of(self._catalog, fresh)
        listed = any(split_id(asset_id)[1] in ("listings", "skills") for asset_id in edited)
        if self.session is not None and (listed or not edited.isdisjoint(library.loaded)):
            self.menu.use(self._catalog)
            self._add_own_widgets(self.session)
        else:
            library.catalog = self._catalog

    def _restart_on_key(self, key: str) -> None:
        if key == _RESTART_KEY and self.hot_reload is not None and self.hot_reload.restart_needed:
            self.act("restart_match")

    def _fail(self, error: SheliakError) -> None:
        self._stop_loading()
        if self._restarting and self.hot_reload is not None:
            self.hot_reload.refuse(error)
            self._router.serve(self.session)
            return
        if self.session is None or self.in_match:
            raise error
        self.menu.values["menu.error"] = str(error)
        self._router.serve(self.session)

    def _do(self, action: str, value: str) -> None:
        session = self.session
        if action == "quit":
            self.running = False
        if session is None or self.loading is not None:
            return
        if action != "adjust" or value.endswith(("+", "-")):
            session.replica.scene.cues.send(Cue(_CLICK_CUE))
        if action == "play" and (listing := self.menu.listing(value)):
            skill = None if self.menu.skill is None else [self.menu.skill.id]
            players = len(session.seats) if self.in_match else self.menu.values["menu.players"]
            try:
                self.open(listing.experience.id, listing, skill=skill, players=players)
            except SheliakError as error:
                self._fail(error)
        elif action == "restart_match":
            try:
                self._reopen()
            except SheliakError as error:
                self._restarting = True
                self._fail(error)
            self._restarting = self.loading is not None
        elif action == "leave":
            self.open()
        elif action in ("toggle_menu", "resume"):
            self._pause(not self.menu.values["menu.open"] and action == "toggle_menu")
        elif action == "cycle_skill":
            self.menu.cycle_skill()
        elif action == "dismiss":
            self.menu.values["menu.error"] = ""
        elif action == "cycle_players":
            self.menu.values["menu.players"] = 3 - self.menu.values["menu.players"]
        elif action in SETTINGS_ACTIONS:
            self._page.act(action, value)

    def _pause(self, paused: bool) -> None:
        if self.session is not None and self.in_match:
            self.menu.values["menu.open"] = paused
            self._router.release_all()

    def _back(self, key: str) -> bool:
        """Close the topmost menu, if that is what a key means."""
        values = self.menu.values
        if key not in _BACK_KEYS:
            return False
        if values["menu.error"]:
            self.act("dismiss")
        elif self._page.open:
            self.act("close_settings")
        elif values["menu.open"]:
            self.act("resume")
        return True

    def _follow_settings(self, name: str) -> None:
        session = self.session
        if session is not None and name == "keys":
            for seat in session.seats:
                seat.use_keys()
        elif session is not None and name == "name":
            session.match.players[0].nickname = self.settings["name"]

    def _own_widget(self, name: str) -> Widget:
        """One that the window adds to any game, kept beside the front end."""
        return self.menu.library.get(f"{self._front_end.partition(':')[0]}:hud/{name}", Widget)

    def _show_loading_screen(self, listing: Listing | None) -> None:
        menu = self.menu
        menu.values["loading.title"] = listing.title if listing else ""
        menu.values["loading.description"] = listing.description if listing else ""
        menu.values["loading.picture"] = listing.id if listing else ""
        menu.values["loading.progress"], menu.values["loading.status"] = 0.0, ""
        # The front end's own listing names the screen for those that name none.
        usual = menu.library.get(self._catalog.resolve(FRONT_END, "listings"), Listing)
        widget = (listing and listing.loading_screen) or usual.loading_screen
        self._loading_screen = None
        if widget is not None:
            screen = Screen(self._display.base, menu.values, self.act, menu.picture)
            self._loading_screen = self._loading_parts.add(screen)
            screen.add(menu.library.get(widget, Widget))

    def _stop_loading(self) -> None:
        self._loading_parts.close()
        loading, self.loading = self.loading, None
        if loading is not None:
            loading.close()


def play(
    catalog: Catalog,
    experience: str = FRONT_END,
    *,
    map: str | None = None,
    bots: int | None = None,
    skill: Sequence[str] | None = None,
    seed: int | None = None,
    latency: float = 0.0,
    players: int = 1,
    body: Path | None = None,
    saves: Path | None = None,
) -> None:
    """Open a window on an experience, and return when the player quits.

    `body` is a character's file, for the first player's pawn to look like.
    """
    experience = catalog.resolve(experience, "experiences")
    map = map and catalog.resolve(map, "maps")
    if players not in (1, 2):
        raise SheliakError(f"a window holds 1 or 2 players, not {players}")
    if players > 1:
        _check_split_screen(catalog, experience)
    rig = read_body(body)
    file = SettingsFile()
    settings = file.settings
    chosen = None if settings["quality"] == "auto" else settings["quality"]
    with HandleGroup() as parts:
        quality = os.environ.get("SHELIAK_QUALITY") or chosen
        title = Library(catalog).get(catalog.resolve(FRONT_END, "listings"), Listing).title
        display = parts.add(open_display(settings.window_size, title=title, quality=quality))
        if settings["fullscreen"]:
            display.resize(settings.window_size, fullscreen=True)
        app = parts.add(
            App(display, catalog, latency, file, rig, saves or user_saves(), watch=True)
        )
        app.open(experience, map=map, bots=bots, skill=skill, seed=seed, players=players)
        app.run()


def _check_split_screen(catalog: Catalog, experience: str) -> None:
    """Before a window opens. A feature's own actions may allow it too, so this loads the game."""
    with Match(experience, bots=0, catalog=catalog) as match:
        if match.game.local_players < 2:
            raise not_for_two(experience)
