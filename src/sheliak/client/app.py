"""The window's loop: the front end, a loading screen, a match, and back."""

import secrets
import time
from collections import deque
from collections.abc import Sequence
from typing import Any

from sheliak.content import Catalog, Listing
from sheliak.core import Cue, HandleGroup, SheliakError
from sheliak.gameplay.hud import Widget

from .audio import Audio
from .devices import Devices
from .menu import Menu
from .render import Display, open_display
from .session import Session
from .ui import Screen

FRONT_END = "front_end"
PLAYER_NAME = "You"
_CLICK_CUE = "Cue.Menu.Click"
_LOADING_BUDGET = 0.01
_SHORTEST_FRAME = 1 / 240
_SHORTEST_LOADING_FRAME = 1 / 15
"""Drawing takes turns with the loader's thread, so a loading screen draws seldom."""
_LONGEST_FRAME = 0.25


class App:
    """Shows one session while another may load behind a loading screen. `step` draws one frame."""

    def __init__(self, display: Display, catalog: Catalog, latency: float = 0.0) -> None:
        self.running = True
        self.session: Session | None = None
        self.loading: Session | None = None
        self._display = display
        self._catalog = catalog
        self._latency = latency
        self._front_end = catalog.resolve(FRONT_END, "experiences")
        self._actions: deque[tuple[str, str]] = deque()
        self._parts = HandleGroup()
        self._loading_parts = HandleGroup()
        self._loading_screen: Screen | None = None
        self._audio = self._parts.add(Audio(display.base))
        self.menu = self._parts.add(Menu(catalog))
        self._devices = self._parts.add(Devices(display.base, self._feed))
        self._parts.add(self._devices.focus_lost.connect(lambda _: self._pause(True)))

    def close(self) -> None:
        self._stop_loading()
        if self.session is not None:
            self.session.close()
        self._parts.close()

    @property
    def in_match(self) -> bool:
        return self.session is not None and self.session.match.experience_id != self._front_end

    def open(
        self,
        experience: str = FRONT_END,
        listing: Listing | None = None,
        *,
        bots: int | None = None,
        skill: Sequence[str] | None = None,
        seed: int | None = None,
    ) -> None:
        """Start loading an experience. What shows now stays whole until the load has worked."""
        self._stop_loading()
        experience = self._catalog.resolve(experience, "experiences")
        if listing is None and experience != self._front_end:
            listing = self.menu.listing_of(experience)
        self.loading = Session(
            self._audio,
            self._catalog,
            experience,
            player=PLAYER_NAME,
            seed=secrets.randbits(31) if seed is None else seed,
            bots=listing.bots if bots is None and listing else bots,
            skill=skill,
            latency=0.0 if experience == self._front_end else self._latency,
        )
        self._show_loading_screen(listing)

    def act(self, action: str, value: str = "") -> None:
        """Do what a button does, at the start of the next frame."""
        self._actions.append((action, value))

    def step(self, dt: float) -> None:
        while self._actions:
            self._do(*self._actions.popleft())
        self._devices.poll()
        if self.loading is not None:
            self._load(self.loading, dt)
        if self.loading is None and self.session is not None:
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
        self.menu.load_more()
        session.replica.input.update(time.perf_counter())
        session.update(dt, paused=self.menu.values["menu.open"])
        self._devices.capture(not session.screen.wants_pointer)
        if session.replica.game.state.finished and self.in_match:
            self.act("leave")

    def _load(self, loading: Session, dt: float) -> None:
        self._devices.capture(False)
        try:
            loaded = loading.load_more(_LOADING_BUDGET)
        except SheliakError as error:
            self._fail(error)
            return
        if not loaded:
            self.menu.values["loading.progress"] = loading.progress
            self.menu.values["loading.status"] = loading.status
            if self._loading_screen is not None:
                self._loading_screen.update(dt)
            return
        self.loading = None
        self._loading_parts.close()
        if self.session is not None:
            self.session.close()
        self.session = loading
        self.menu.values["menu.open"] = False
        loading.show(self._display, self.menu.values, self.act, self.menu.picture)
        loading.on_input("UI.Menu", lambda: self.act("toggle_menu"))

    def _fail(self, error: SheliakError) -> None:
        self._stop_loading()
        if self.session is None or self.in_match:
            raise error
        self.menu.values["menu.error"] = str(error)

    def _do(self, action: str, value: str) -> None:
        session = self.session
        if action == "quit":
            self.running = False
        if session is None or self.loading is not None:
            return
        session.replica.scene.cues.send(Cue(_CLICK_CUE))
        if action == "play" and (listing := self.menu.listing(value)):
            skill = None if self.menu.skill is None else [self.menu.skill.id]
            try:
                self.open(listing.experience.id, listing, skill=skill)
            except SheliakError as error:
                self._fail(error)
        elif action == "leave":
            self.open()
        elif action in ("toggle_menu", "resume"):
            self._pause(not self.menu.values["menu.open"] and action == "toggle_menu")
        elif action == "cycle_skill":
            self.menu.cycle_skill()
        elif action == "dismiss":
            self.menu.values["menu.error"] = ""
        elif action == "request":
            session.request(value)

    def _pause(self, paused: bool) -> None:
        if self.session is not None and self.in_match:
            self.menu.values["menu.open"] = paused
            self.session.replica.input.release_all()

    def _feed(self, key: str, value: Any) -> None:
        if self.session is not None and self.loading is None:
            self.session.replica.input.feed(key, value, time.perf_counter())
            if key.startswith("pad_") and value == 1.0:
                self.session.screen.press(key)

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
    bots: int | None = None,
    skill: Sequence[str] | None = None,
    seed: int | None = None,
    latency: float = 0.0,
) -> None:
    """Open a window on an experience, and return when the player quits."""
    experience = catalog.resolve(experience, "experiences")
    with HandleGroup() as parts:
        app = parts.add(App(parts.add(open_display()), catalog, latency))
        app.open(experience, bots=bots, skill=skill, seed=seed)
        app.run()
