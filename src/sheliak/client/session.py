"""One experience in the window: a seat for each player, and the feed behind their replicas."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from sheliak.core import HandleGroup, SheliakError
from sheliak.gameplay.actions import AllowSplitScreen
from sheliak.gameplay.hud import Modal, Widget
from sheliak.match import HudModel, Match
from sheliak.match.debug_feed import ASK, STOP, DebugFeed
from sheliak.motion import Rig

from .assets import Assets
from .audio import Audio
from .debug import DebugView
from .feed import Feed
from .render import Display
from .seat import Seat
from .settings import Settings
from .ui import Screen
from .world_view import WorldView

_WHOLE = (0.0, 1.0, 0.0, 1.0)
_HALVES = ((0.0, 0.5, 0.0, 1.0), (0.5, 1.0, 0.0, 1.0))


class Session:
    """Call the feed's `load_more` until it is true, then `show`, then `update` for every frame.

    It closes its `feed`. A `body` is drawn in place of the first viewer's pawn.
    """

    def __init__(
        self, audio: Audio, feed: Feed, settings: Settings | None = None, body: Rig | None = None
    ) -> None:
        self._audio = audio
        self._parts = HandleGroup()
        self.feed = self._parts.add(feed)
        self.assets = feed.assets
        self.seats = [
            Seat(replica, number, settings or Settings())
            for number, replica in enumerate(feed.replicas, 1)
        ]
        self.replica = feed.replicas[0]
        self.debug_view: DebugView | None = None
        self._shared_view = False
        self._unplaced: dict[Callable[[None], None], None] = {}
        """Widgets come and go many at a time, so each seat's are placed once, at the next frame."""
        if body is not None:
            self.assets.own_body = body, self.replica.owns

    def close(self) -> None:
        self._parts.close()

    @property
    def local(self) -> bool:
        """Whether it has a `match`."""
        return self.feed.match is not None

    @property
    def match(self) -> Match:
        if self.feed.match is None:
            raise SheliakError("this match does not run in this window")
        return self.feed.match

    @property
    def world(self) -> WorldView:
        return self.seats[0].world

    @property
    def wants_pointer(self) -> bool:
        """Player two's buttons do not take the mouse from player one."""
        return self.screen.wants_pointer or self.seats[0].screen.wants_pointer

    def show(
        self,
        display: Display,
        values: Mapping[str, Any],
        on_action: Callable[[str, str], None],
        pictures: Callable[[str], Any],
        view_name: str | None = None,
        region: tuple[float, float, float, float] = _WHOLE,
    ) -> None:
        """Start drawing. `values` are the HUD's paths that the window, not the replica, knows."""
        self.feed.start()
        for seat in self.seats:
            seat.hud = self._parts.add(HudModel(seat.replica))
            seat.use_keys()
        split = len(self.seats) > 1
        rule = self.match.scene.find(AllowSplitScreen) if split else None
        self._shared_view = rule is not None and rule.shared_view

        me = self.replica.player
        colour = self.seats[0].hud.colour_of(None if me is None else me.team)

        def image(name: str) -> Any:
            picture = pictures(name)
            return self.assets.picture(name, colour) if picture is None else picture

        def act(seat: Seat, action: str, value: str) -> None:
            if action == "request":
                seat.request(value)
            on_action(action, value)

        self._display, self._view_name = display, view_name
        self._views = self._parts.add(HandleGroup())
        for seat, half in zip(self.seats, _HALVES, strict=False):
            seat.values, seat.halved = values, split and not self._shared_view
            self._open_view(seat, display, half if seat.halved else region, view_name)
            if split:
                screen = Screen(display.base, seat, partial(act, seat), image, half)
                screen.hears_keyboard = seat.number == 1
                seat.screen = self._parts.add(screen)
        # The whole window's screen, made last so that it is drawn over the halves.
        self.screen = self._parts.add(
            Screen(display.base, self, partial(act, self.seats[0]), image, region)
        )
        if not split:
            self.seats[0].screen = self.screen
        self._screens = [self.screen, *(seat.screen for seat in self.seats if split)]
        for seat in self.seats:
            place = partial(self._place_widgets, seat, self._parts.add(HandleGroup()))
            widgets = seat.replica.presentation.widgets
            self._parts.add(widgets.changed.connect(partial(self._unplaced.__setitem__, place)))
            place(None)
        self._parts.on_close(self._audio.clear)
        self._debug_parts = self._parts.add(HandleGroup())
        if self.local:
            self._debug_feed = self._parts.add(DebugFeed(self.match.scene))
            self.on_input("UI.Debug", self.toggle_debug)

    def redraw(self, assets: Assets | None) -> None:
        """Make the views afresh after a reload, with any assets that were built for it."""
        debugging = self.debug_view is not None
        if debugging:
            self.toggle_debug()
        self._views.close()
        if assets is not None:
            assets.library, self.assets = self.assets.library, assets
        for seat, half in zip(self.seats, _HALVES, strict=False):
            self._open_view(seat, self._display, half if seat.halved else _WHOLE, self._view_name)
            if seat.number == 1 or not self._shared_view:
                seat.draw(0.0)
        if debugging:
            self.toggle_debug()

    def toggle_debug(self) -> None:
        """Show or hide the interaction search, in player one's view."""
        seat, shown = self.seats[0], self.debug_view
        if shown is None:
            region = _HALVES[0] if seat.halved else _WHOLE
            view = DebugView(self._display, seat.world, seat.replica, region)
            self.debug_view = self._debug_parts.add(view)
        else:
            self._debug_parts.close()
            self.debug_view = None
        if (player := seat.replica.player) is not None and not player.bot:
            seat.request(ASK if shown is None else STOP)
        else:
            self._debug_feed.watch(None, shown is None)

    def on_input(self, tag: str, call: Callable[[], object]) -> None:
        for seat in self.seats:
            self._parts.add(seat.replica.input.on(tag, call))

    def press(self, key: str, seat: Seat) -> None:
        """Work the buttons that a player can reach."""
        (self.screen if self.screen.wants_pointer else seat.screen).press(key)

    def get(self, path: str) -> Any:
        """The model of the whole window's HUD: player one's, with both players' keys."""
        if path == "seats":
            parts = ("seat.number", "seat.hands", "controls")
            return [{p.removeprefix("seat."): seat.get(p) for p in parts} for seat in self.seats]
        return self.seats[0].get(path)

    def prefetch(self, values: dict[str, Any]) -> None:
        self.seats[0].prefetch(values)

    def update(self, dt: float, *, paused: bool = False) -> None:
        """Run the ticks that `dt` of real time owes, and draw what lies between the last two."""
        if not paused:
            self.feed.advance(dt, lambda: [seat.command() for seat in self.seats])
        if len(self.seats) > 1 and (view := self.seats[1].world.view) is not None:
            self._audio.set_companion(view.position)
        for seat in self.seats:
            seat.hud.blend = seat.replica.blend = self.feed.blend
            if seat.number == 1 or not self._shared_view:
                seat.draw(0.0 if paused else dt)
        if self.debug_view is not None:
            blend = self.seats[0].hud.blend
            self.debug_view.update(dt, blend, labelled=not self.screen.modal)
        while self._unplaced:
            self._unplaced.popitem()[0](None)
        for screen in self._screens:
            screen.covered = screen is not self.screen and self.screen.modal
            screen.hears_mouse = screen.hears_keyboard or self.wants_pointer
            screen.update(dt)

    def _open_view(
        self,
        seat: Seat,
        display: Display,
        region: tuple[float, float, float, float],
        view_name: str | None,
    ) -> None:
        replica, audio, first = seat.replica, self._audio, seat.number == 1
        if first or not self._shared_view:
            world = WorldView(
                display,
                audio,
                replica,
                self.assets,
                seat.hud,
                view_name,
                region=region,
                listener=first,
            )
            seat.world = self._views.add(world)
        else:
            seat.world = self.world
            played = replica.presentation.played
            self._views.add(played.connect(lambda both: seat.sound_own_cue(audio, *both)))

    def _place_widgets(self, seat: Seat, placed: HandleGroup, _: None) -> None:
        placed.close()
        for widget in seat.replica.presentation.widgets.members:
            if self._is_per_player(widget):
                placed.add(seat.screen.add(widget))
            elif seat.number == 1:
                placed.add(self.screen.add(widget))

    def _is_per_player(self, widget: Widget) -> bool:
        if widget.per_player is None:
            return not (self._shared_view or isinstance(widget, Modal))
        return widget.per_player
