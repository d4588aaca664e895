"""Which session a window shows, which loads behind a loading screen, and where a failure leads."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from sheliak.content import Catalog, Listing
from sheliak.core import SheliakError
from sheliak.core.pages import gather_pages
from sheliak.motion import Rig
from sheliak.net.transport import ServerAddress

from ..assets import Assets
from ..audio import Audio
from ..hot_reload import HotReload
from ..inspector import Inspector
from ..loading_screen import LoadingScreen
from ..menu import FRONT_END, Menu
from ..online.feed import RemoteFeed
from ..online.host import Host
from ..online.visit import Visit
from ..overlays import Overlays
from ..render import Display
from ..router import Router
from ..session import Session
from ..settings import Settings
from .launch import Launch

_LOADING_BUDGET = 0.01


@dataclass(kw_only=True, eq=False)
class Sessions:
    """It is lent the window's parts, and closes only its sessions and its visit."""

    catalog: Catalog
    display: Display
    audio: Audio
    menu: Menu
    overlays: Overlays
    router: Router
    inspector: Inspector
    hot_reload: HotReload | None
    settings: Settings
    act: Callable[[str, str], None]
    latency: float
    body: Rig | None
    saves: Path | None
    recordings: Iterator[Path | None] = field(default_factory=lambda: iter(()))
    """Where each local match is recorded."""

    def __post_init__(self) -> None:
        self.shown: Session | None = None
        self.loading: Session | None = None
        self.visit: Visit | None = None
        self.loading_screen: LoadingScreen | None = None
        """It also covers the wait for a server, when nothing is `loading` yet."""
        self._front_end = self.catalog.resolve(FRONT_END, "experiences")
        self._shown_launch = self._loading_launch = Launch()
        self._restarting = False

    def close(self) -> None:
        self._stop_loading()
        self._end_session()
        self._end_visit()

    @property
    def in_match(self) -> bool:
        return self.shown is not None and self.shown.feed.experience_id != self._front_end

    def open(self, launch: Launch) -> None:
        """Start loading. What shows now stays whole until the load has worked."""
        self._abandon()
        self._restarting = False
        experience = self.catalog.resolve(launch.experience, "experiences")
        is_match = experience != self._front_end
        unlisted = is_match and launch.listing is None
        whole = launch.completed(self.menu.listing_of(experience) if unlisted else None)
        feed = whole.feed(
            Assets(self.audio),
            self.catalog,
            name=self.overlays.online.chosen_name or self.settings["name"],
            latency=self.latency if is_match else 0.0,
            saves=self.saves,
            record=next(self.recordings, None) if is_match else None,
        )
        self._loading_launch = launch
        self.loading = Session(self.audio, feed, self.settings, self.body)
        self._cover(whole.listing)

    def try_to_open(self, launch: Launch) -> None:
        try:
            self.open(launch)
        except SheliakError as error:
            self.fail(error)

    def restart(self) -> None:
        """Open the local match afresh. If edits have broken it, the old one plays on."""
        try:
            self.open(self._shown_launch)
        except SheliakError as error:
            self._restarting = True
            self.fail(error)
        self._restarting = self.loading is not None

    def join(self, server: ServerAddress | Host, password: str | None, map: str | None) -> None:
        self._abandon()
        assets, name = partial(Assets, self.audio), self.overlays.online.name
        self.visit = Visit(server, self.catalog, assets, name=name, password=password, map=map)
        self.visit.offered.connect(self._load_offered)
        if self.hot_reload is not None:
            self.hot_reload.notices.close()
        self._cover(server.listing if isinstance(server, Host) else None, "Joining")

    def stop_joining(self) -> None:
        if self.visit is not None:
            self._abandon()
            self._back_to_menu()

    def update(self, dt: float) -> None:
        """Hear the server, and load a little."""
        if self.visit is not None:
            try:
                self.visit.poll()
            except SheliakError as error:
                self._lose(self.visit, error)
        if self.loading_screen is not None:
            self._load(self.loading_screen, dt)

    def fail(self, error: SheliakError) -> None:
        """Say why over the front end. Raises if there is none to go back to."""
        no_menu = self.loading is not None and self.loading.feed.experience_id == self._front_end
        self._abandon()
        if self._restarting and self.hot_reload is not None:
            self.hot_reload.refuse(error)
            self.router.serve(self.shown)
            return
        if self.shown is None or (self.in_match and no_menu):
            raise error
        self.menu.values["menu.error"] = str(error)
        if self.in_match:
            self.open(Launch())
        else:
            self.router.serve(self.shown)

    def _load(self, screen: LoadingScreen, dt: float) -> None:
        self.router.devices.capture(False)
        loading, visit = self.loading, self.visit
        if loading is None:
            screen.update(dt, 0.0, "" if visit is None else visit.status)
            return
        try:
            loaded = loading.feed.load_more(_LOADING_BUDGET)
        except SheliakError as error:
            self.fail(error)
            return
        if loaded:
            self._show(loading)
        else:
            screen.update(dt, loading.feed.progress, loading.feed.status)

    def _show(self, session: Session) -> None:
        self.loading, visit = None, self.visit
        self._stop_loading()
        self._end_session()
        self.shown = session
        session.show(self.display, self.menu.values, self.act, self.menu.picture)
        session.on_input("UI.Menu", lambda: self.act("toggle_menu", ""))
        self.overlays.indicator.begin(visit)
        self.overlays.lay_over(session, front_end=not self.in_match)
        self.router.serve(session)
        if self.in_match:
            gather_pages()
        if visit is None:
            self._shown_launch = self._loading_launch
        elif visit.host is None and visit.address is not None:
            self.overlays.online.joined(visit.address, visit.password, session.get("match.title"))

    def _load_offered(self, feed: RemoteFeed) -> None:
        self._stop_loading()
        if self.shown is not None and not self.shown.local:
            self._end_session()
        self.loading = Session(self.audio, feed, self.settings, self.body)
        self._cover(self.menu.listing_of(feed.experience_id), "Joining")

    def _lose(self, visit: Visit, error: SheliakError) -> None:
        self._abandon()
        if self.shown is None and not visit.joined:
            raise SheliakError(visit.explain(error))
        self.menu.values["menu.error"] = visit.explain(error)
        self._back_to_menu()

    def _back_to_menu(self) -> None:
        if self.shown is None:
            self.open(Launch())
        else:
            self.router.serve(self.shown)

    def _cover(self, listing: Listing | None, title: str = "") -> None:
        self.router.serve(None)
        self.inspector.serve(None)
        self.loading_screen = LoadingScreen(self.display, self.menu, self.act, listing, title)

    def _abandon(self) -> None:
        self._stop_loading()
        self._end_visit()

    def _stop_loading(self) -> None:
        parts = (self.loading_screen, self.loading)
        self.loading_screen = self.loading = None
        for part in parts:
            if part is not None:
                part.close()

    def _end_session(self) -> None:
        self.router.serve(None)
        self.overlays.dismiss()
        session, self.shown = self.shown, None
        if session is not None:
            session.close()

    def _end_visit(self) -> None:
        if self.shown is not None and not self.shown.local:
            self._end_session()
        visit, self.visit = self.visit, None
        if visit is not None:
            visit.close()
