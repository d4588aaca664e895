"""The window's loop: the front end, a loading screen, a match, and back."""

import logging
import secrets
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from sheliak.content import Catalog, Listing
from sheliak.content.ids import split_id
from sheliak.content.snapshots import edited_assets, snapshot, with_files_of
from sheliak.core import Cue, HandleGroup, SheliakError
from sheliak.gameplay.roster import Slot
from sheliak.gameplay.saves.travel import Trip
from sheliak.motion import Rig
from sheliak.net.transport import ServerAddress

from .assets import Assets
from .audio import Audio
from .hot_reload import HotReload
from .inspector import Inspector
from .loading_screen import LoadingScreen
from .local_feed import LocalFeed
from .menu import FRONT_END, Menu
from .online.feed import RemoteFeed
from .online.host import Host
from .online.visit import Visit
from .overlays import BACK_KEYS, Overlays
from .preferences import Preferences
from .render import Display
from .router import Router
from .session import Session
from .settings import SettingsFile

SECOND_PLAYER = "Player 2"
_RESTART_KEY = "f5"
_LOCAL_TOOLS = {"f3": "The debug view", "f4": "The inspector"}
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
        name: str | None = None,
        watch: bool = False,
    ) -> None:
        """With `watch`, saving a data file changes the game that is showing."""
        catalog = snapshot(catalog) if watch else catalog
        self.running = True
        self.session: Session | None = None
        self.loading: Session | None = None
        self.visit: Visit | None = None
        self.loading_screen: LoadingScreen | None = None
        """It also covers the wait for a server, when nothing is `loading` yet."""
        self.recordings: Iterator[Path | None] = iter(())
        """Where each local match is recorded."""
        self._display = display
        self._catalog = catalog
        self._latency = latency
        self._body = body
        self._saves = saves
        self._front_end = catalog.resolve(FRONT_END, "experiences")
        self._actions: deque[tuple[str, str]] = deque()
        self._parts = HandleGroup()
        self._audio = self._parts.add(Audio(display.base))
        self.menu = self._parts.add(Menu(catalog))
        self._file = file or SettingsFile()
        self.settings = self._file.settings
        self._preferences = self._parts.add(Preferences(self._file, display, self._audio))
        overlays = self.overlays = Overlays(self.menu, catalog, self._file, self.act)
        overlays.online.chosen_name = name
        self._router = self._parts.add(Router(display.base, overlays.settings, overlays.back))
        self._devices = self._router.devices
        self.inspector = Inspector(display)
        self._router.intercept = self._intercept
        self._parts.add(self._devices.typed.connect(overlays.type))
        self._parts.add(self.settings.changed.connect(self._follow_settings))
        for signal in (self._devices.focus_lost, self._devices.pads.unplugged):
            self._parts.add(signal.connect(lambda _: self._pause(True)))
        self._reopen: Callable[[], None] = self.open
        self._restarting = False
        self.hot_reload = self._parts.add(HotReload(display, catalog)) if watch else None
        if self.hot_reload is not None:
            self._parts.add(self.hot_reload.reloaded.connect(self._follow_files))

    def close(self) -> None:
        self.inspector.close()
        self._stop_loading()
        self._end_session()
        self._end_visit()
        self._parts.close()
        for message in self._file.messages:
            log.warning("%s", message)

    @property
    def in_match(self) -> bool:
        return self.session is not None and self.session.feed.experience_id != self._front_end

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
        roster: Sequence[Slot] | None = None,
        arrival: Trip | None = None,
    ) -> None:
        """Start loading an experience. What shows now stays whole until the load has worked."""
        self._stop_loading()
        self._end_visit()
        self._restarting = False
        options: dict[str, Any] = {"map": map, "bots": bots, "skill": skill, "seed": seed}
        if roster is not None:
            options["roster"], bots = roster, bots or 0
        again = partial(self.open, experience, listing, players=players, arrival=arrival, **options)
        experience = self._catalog.resolve(experience, "experiences")
        if map is None and listing is not None and listing.map is not None:
            map = listing.map.id
        if listing is None and experience != self._front_end:
            listing = self.menu.listing_of(experience)
        if bots is None and arrival is None and listing is not None and listing.bots is not None:
            bots = max(listing.bots - (players - 1), 0)
        name = self.overlays.online.chosen_name or self.settings["name"]
        feed = LocalFeed(
            Assets(self._audio),
            self._catalog,
            experience,
            map=map,
            players=(name, SECOND_PLAYER)[:players],
            seed=secrets.randbits(31) if seed is None else seed,
            bots=bots,
            skill=skill,
            roster=roster,
            latency=0.0 if experience == self._front_end else self._latency,
            saves=self._saves,
            arrival=arrival,
            record=None if experience == self._front_end else next(self.recordings, None),
        )
        self._reopen_loading = again
        self.loading = Session(self._audio, feed, self.settings, self._body)
        self._cover(listing)

    def join(
        self, server: ServerAddress | Host, password: str | None = None, map: str | None = None
    ) -> None:
        """Start connecting. With no front end to go back to, `step` raises if that fails."""
        self._stop_loading()
        self._end_visit()
        assets, name = partial(Assets, self._audio), self.overlays.online.name
        self.visit = Visit(server, self._catalog, assets, name=name, password=password, map=map)
        self.visit.offered.connect(self._load_offered)
        if self.hot_reload is not None:
            self.hot_reload.notices.close()
        self._cover(server.listing if isinstance(server, Host) else None, "Joining")

    def act(self, action: str, value: str = "") -> None:
        """Do what a button does, at the start of the next frame."""
        self._actions.append((action, value))

    def step(self, dt: float) -> None:
        while self._actions:
            self._do(*self._actions.popleft())
        self._router.in_menu = self.overlays.open
        self._router.update(dt)
        self.overlays.settings.update(dt)
        self._preferences.update(dt)
        if self.visit is not None:
            try:
                self.visit.poll()
            except SheliakError as error:
                self._lose(self.visit, error)
        if self.loading_screen is not None:
            self._load(self.loading_screen, dt)
        if self.loading_screen is None and self.session is not None:
            if self.hot_reload is not None and self.session.local:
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
            shortest = _SHORTEST_LOADING_FRAME if self.loading_screen else _SHORTEST_FRAME
            time.sleep(max(0.0, shortest - (time.perf_counter() - now)))

    def _play(self, session: Session, dt: float) -> None:
        values = self.menu.values
        self.menu.load_more()
        if self._file.messages and not values["menu.error"]:
            values["menu.error"] = "\n".join(self._file.messages)
            self._file.messages.clear()
            self._router.release_all()
        values["menu.gamepad"] = self._router.pad_last
        values["menu.pauses"] = session.feed.pauses
        if self.visit is not None:
            self.overlays.indicator.update(dt, self.visit)
        self.inspector.serve(session if session.local else None)
        in_menu = self.in_match and session.feed.pauses and self.overlays.open
        session.update(dt, paused=in_menu or self.inspector.paused)
        self.inspector.update(dt)
        self._devices.capture(not session.wants_pointer)
        if session.replica.game.state.finished and self.in_match and session.local:
            trip = session.match.trip
            if trip is None:
                self.act("leave")
                return
            try:
                self.open(trip.experience, players=len(session.seats), arrival=trip)
            except SheliakError as error:
                self._fail(error)

    def _load(self, screen: LoadingScreen, dt: float) -> None:
        self._devices.capture(False)
        loading, visit = self.loading, self.visit
        if loading is None:
            screen.update(dt, 0.0, "" if visit is None else visit.status)
            return
        try:
            loaded = loading.feed.load_more(_LOADING_BUDGET)
        except SheliakError as error:
            self._fail(error)
            return
        if not loaded:
            screen.update(dt, loading.feed.progress, loading.feed.status)
            return
        self.loading = None
        self._stop_loading()
        self._end_session()
        self.session = loading
        loading.show(self._display, self.menu.values, self.act, self.menu.picture)
        loading.on_input("UI.Menu", lambda: self.act("toggle_menu"))
        self.overlays.indicator.begin(visit)
        self.overlays.lay_over(loading, front_end=not self.in_match)
        self._router.serve(loading)
        if visit is None:
            self._reopen = self._reopen_loading
        elif visit.host is None and visit.address is not None:
            self.overlays.online.joined(visit.address, visit.password, loading.get("match.title"))

    def _load_offered(self, feed: RemoteFeed) -> None:
        self._stop_loading()
        if self.session is not None and not self.session.local:
            self._end_session()
        self.loading = Session(self._audio, feed, self.settings, self._body)
        self._cover(self.menu.listing_of(feed.experience_id), "Joining")

    def _lose(self, visit: Visit, error: SheliakError | None) -> None:
        """Go back to the front end. With no error, the player gave up waiting."""
        self._stop_loading()
        self._end_visit()
        if error is not None and self.session is None and not visit.joined:
            raise SheliakError(visit.explain(error))
        if error is not None:
            self.menu.values["menu.error"] = visit.explain(error)
        if self.session is None:
            self.open()
        else:
            self._router.serve(self.session)

    def _intercept(self, key: str, value: Any) -> bool:
        reload = self.hot_reload
        if value == 1.0 and self.visit is not None:
            if self.loading_screen is not None and key in BACK_KEYS:
                self.act("stop_joining")
            elif key in _LOCAL_TOOLS:
                self.overlays.indicator.say(f"{_LOCAL_TOOLS[key]} works only in a local match.")
        elif value == 1.0 and key == _RESTART_KEY and reload is not None and reload.restart_needed:
            self.act("restart_match")
        if taken := self.overlays.take(key, value):
            self._router.pad_last = key.startswith("pad_")
        return taken or self.inspector.take(key, value)

    def _follow_files(self, fresh: Catalog) -> None:
        edited, library = edited_assets(self._catalog, fresh), self.menu.library
        self._catalog = with_files_of(self._catalog, fresh)
        listed = any(split_id(asset_id)[1] in ("listings", "skills") for asset_id in edited)
        if self.session is not None and (listed or not edited.isdisjoint(library.loaded)):
            self.menu.use(self._catalog)
            self.overlays.lay_over(self.session, front_end=not self.in_match)
        else:
            library.catalog = self._catalog

    def _fail(self, error: SheliakError) -> None:
        """Say why over the front end. Raises if there is none to go back to."""
        no_menu = self.loading is not None and self.loading.feed.experience_id == self._front_end
        self._stop_loading()
        self._end_visit()
        if self._restarting and self.hot_reload is not None:
            self.hot_reload.refuse(error)
            self._router.serve(self.session)
            return
        if self.session is None or (self.in_match and no_menu):
            raise error
        self.menu.values["menu.error"] = str(error)
        if self.in_match:
            self.open()
        else:
            self._router.serve(self.session)

    def _do(self, action: str, value: str) -> None:
        session = self.session
        if action == "quit":
            self.running = False
        elif action == "stop_joining" and self.visit is not None:
            self._lose(self.visit, None)
        if session is None or self.loading_screen is not None:
            return
        if action not in ("adjust", "entry") or (action == "adjust" and value.endswith(("+", "-"))):
            session.replica.scene.cues.send(Cue(_CLICK_CUE))
        if action == "play" and (listing := self.menu.listing(value)):
            skill = None if self.menu.skill is None else [self.menu.skill.id]
            players = len(session.seats) if self.in_match else self.menu.values["menu.players"]
            try:
                self.open(listing.experience.id, listing, skill=skill, players=players)
            except SheliakError as error:
                self._fail(error)
        elif action in ("join", "host") and not self.in_match:
            page = self.overlays.online
            try:
                hosting = action == "host"
                server = page.host(self._catalog, self._saves) if hosting else page.address()
                if server is not None:
                    self.join(server, page.password)
            except SheliakError as error:
                self._fail(error)
        elif action == "restart_match" and session.local:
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
        else:
            self.overlays.do(action, value)

    def _pause(self, paused: bool) -> None:
        if self.session is not None and self.in_match:
            self.menu.values["menu.open"] = paused
            self._router.release_all()

    def _follow_settings(self, name: str) -> None:
        session = self.session
        if session is not None and name == "keys":
            for seat in session.seats:
                seat.use_keys()
        elif name == "name":
            self.overlays.online.chosen_name = None
            if session is not None and session.local:
                session.match.players[0].nickname = self.settings["name"]

    def _cover(self, listing: Listing | None, title: str = "") -> None:
        self._router.serve(None)
        self.inspector.serve(None)
        self.loading_screen = LoadingScreen(self._display, self.menu, self.act, listing, title)

    def _stop_loading(self) -> None:
        parts = (self.loading_screen, self.loading)
        self.loading_screen = self.loading = None
        for part in parts:
            if part is not None:
                part.close()

    def _end_session(self) -> None:
        self._router.serve(None)
        self.overlays.dismiss()
        session, self.session = self.session, None
        if session is not None:
            session.close()

    def _end_visit(self) -> None:
        if self.session is not None and not self.session.local:
            self._end_session()
        visit, self.visit = self.visit, None
        if visit is not None:
            visit.close()
