"""The window's loop, and what its buttons do."""

import logging
from collections import deque
from collections.abc import Sequence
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

from ..audio import Audio
from ..hot_reload import HotReload
from ..inspector import Inspector
from ..loading_screen import LoadingScreen
from ..menu import FRONT_END, Menu
from ..online.host import Host
from ..online.visit import Visit
from ..overlays import BACK_KEYS, Overlays
from ..pacing import run_frames
from ..preferences import Preferences
from ..render import Display
from ..router import Router
from ..session import Session
from ..settings import SettingsFile
from .launch import Launch
from .sessions import Sessions

_RESTART_KEY = "f5"
_LOCAL_TOOLS = {"f3": "The debug view", "f4": "The inspector"}
_CLICK_CUE = "Cue.Menu.Click"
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
        self._display = display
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
        self.hot_reload = self._parts.add(HotReload(display, catalog)) if watch else None
        if self.hot_reload is not None:
            self._parts.add(self.hot_reload.reloaded.connect(self._follow_files))
        self.sessions = Sessions(
            catalog=catalog,
            display=display,
            audio=self._audio,
            menu=self.menu,
            overlays=overlays,
            router=self._router,
            inspector=self.inspector,
            hot_reload=self.hot_reload,
            settings=self.settings,
            act=self.act,
            latency=latency,
            body=body,
            saves=saves,
        )

    def close(self) -> None:
        self.inspector.close()
        self.sessions.close()
        self._parts.close()
        for message in self._file.messages:
            log.warning("%s", message)

    @property
    def session(self) -> Session | None:
        return self.sessions.shown

    @property
    def loading(self) -> Session | None:
        return self.sessions.loading

    @property
    def loading_screen(self) -> LoadingScreen | None:
        return self.sessions.loading_screen

    @property
    def visit(self) -> Visit | None:
        return self.sessions.visit

    @property
    def in_match(self) -> bool:
        return self.sessions.in_match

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
        self.sessions.open(
            Launch(experience, listing, map, bots, skill, seed, players, roster, arrival)
        )

    def join(
        self, server: ServerAddress | Host, password: str | None = None, map: str | None = None
    ) -> None:
        """Start connecting. With no front end to go back to, `step` raises if that fails."""
        self.sessions.join(server, password, map)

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
        sessions = self.sessions
        sessions.update(dt)
        if sessions.loading_screen is None and (session := sessions.shown) is not None:
            if self.hot_reload is not None and session.local:
                self.hot_reload.update(dt, session)
            self._play(session, dt)
        self._audio.update()
        self._display.render_frame()

    def run(self) -> None:
        run_frames(
            lambda: self.running,
            self.step,
            lambda: _SHORTEST_LOADING_FRAME if self.loading_screen else _SHORTEST_FRAME,
            _LONGEST_FRAME,
        )

    def _play(self, session: Session, dt: float) -> None:
        values, sessions = self.menu.values, self.sessions
        self.menu.load_more()
        if self._file.messages and not values["menu.error"]:
            values["menu.error"] = "\n".join(self._file.messages)
            self._file.messages.clear()
            self._router.release_all()
        values["menu.gamepad"] = self._router.pad_last
        values["menu.pauses"] = session.feed.pauses
        if sessions.visit is not None:
            self.overlays.indicator.update(dt, sessions.visit)
        self.inspector.serve(session if session.local else None)
        in_menu = self.overlays.open and session.feed.pauses and sessions.in_match
        session.update(dt, paused=in_menu or self.inspector.paused)
        self.inspector.update(dt)
        self._devices.capture(not session.wants_pointer)
        if session.replica.game.state.finished and sessions.in_match and session.local:
            if (trip := session.match.trip) is None:
                self.act("leave")
            else:
                players = len(session.seats)
                sessions.try_to_open(Launch(trip.experience, players=players, arrival=trip))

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

    def _do(self, action: str, value: str) -> None:
        session = self.session
        if action == "quit":
            self.running = False
        elif action == "stop_joining":
            self.sessions.stop_joining()
        if session is None or self.loading_screen is not None:
            return
        if action not in ("adjust", "entry") or (action == "adjust" and value.endswith(("+", "-"))):
            session.replica.scene.cues.send(Cue(_CLICK_CUE))
        if action == "play" and (listing := self.menu.listing(value)):
            skill = None if self.menu.skill is None else [self.menu.skill.id]
            players = len(session.seats) if self.in_match else self.menu.values["menu.players"]
            launch = Launch(listing.experience.id, listing, skill=skill, players=players)
            self.sessions.try_to_open(launch)
        elif action in ("join", "host") and not self.in_match:
            self._go_online(hosting=action == "host")
        elif action == "restart_match" and session.local:
            self.sessions.restart()
        elif action == "leave":
            self.open()
        elif action in ("toggle_menu", "resume"):
            self._pause(not self.menu.values["menu.open"] and action == "toggle_menu")
        else:
            self.overlays.do(action, value)

    def _go_online(self, *, hosting: bool) -> None:
        page, sessions = self.overlays.online, self.sessions
        try:
            server = page.host(sessions.catalog, sessions.saves) if hosting else page.address()
            if server is not None:
                self.join(server, page.password)
        except SheliakError as error:
            sessions.fail(error)

    def _pause(self, paused: bool) -> None:
        if self.in_match:
            self.menu.values["menu.open"] = paused
            self._router.release_all()

    def _follow_files(self, fresh: Catalog) -> None:
        sessions, library = self.sessions, self.menu.library
        edited = edited_assets(sessions.catalog, fresh)
        sessions.catalog = with_files_of(sessions.catalog, fresh)
        listed = any(split_id(asset_id)[1] in ("listings", "skills") for asset_id in edited)
        if self.session is not None and (listed or not edited.isdisjoint(library.loaded)):
            self.menu.use(sessions.catalog)
            self.overlays.lay_over(self.session, front_end=not self.in_match)
        else:
            library.catalog = sessions.catalog

    def _follow_settings(self, name: str) -> None:
        session = self.session
        if session is not None and name == "keys":
            for seat in session.seats:
                seat.use_keys()
        elif name == "name":
            self.overlays.online.chosen_name = None
            if session is not None and session.local:
                session.match.players[0].nickname = self.settings["name"]
