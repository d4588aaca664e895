"""One experience in the window: its match, a seat for each player, and the link between them."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from sheliak.content import Catalog
from sheliak.core import HandleGroup, SheliakError
from sheliak.gameplay.actions import AllowSplitScreen
from sheliak.gameplay.hud import Modal, Widget
from sheliak.gameplay.saves.store import SaveSource
from sheliak.gameplay.saves.travel import Trip
from sheliak.match import HudModel, Match, Replica
from sheliak.match.debug_feed import ASK, STOP, DebugFeed
from sheliak.motion import Rig
from sheliak.net import Link

from .assets import Assets
from .audio import Audio
from .debug import DebugView
from .render import Display
from .seat import Seat
from .settings import Settings
from .ui import Screen
from .world_view import WorldView

_MOST_TICKS_A_FRAME = 8
"""Past this, a slow machine plays in slow motion instead of falling ever further behind."""
_WHOLE = (0.0, 1.0, 0.0, 1.0)
_HALVES = ((0.0, 0.5, 0.0, 1.0), (0.5, 1.0, 0.0, 1.0))


def not_for_two(experience: str) -> SheliakError:
    return SheliakError(
        f"{experience} is for one player a window: it has no AllowSplitScreen action"
    )


class Session:
    """Call `load_more` until it is true, then `show`, then `update` for every drawn frame.

    With no `players`, the viewer looks over the shoulder of the first bot. A `body` is drawn in
    place of the first viewer's pawn.
    """

    def __init__(
        self,
        audio: Audio,
        catalog: Catalog,
        experience: str,
        *,
        map: str | None = None,
        players: Sequence[str] = (),
        settings: Settings | None = None,
        seed: int = 0,
        bots: int | None = None,
        skill: Sequence[str] | None = None,
        latency: float = 0.0,
        body: Rig | None = None,
        saves: SaveSource = None,
        arrival: Trip | None = None,
    ) -> None:
        self._audio = audio
        self._human = bool(players)
        self._latency = latency
        self._owed = 0.0
        self._shared_view = False
        self._unplaced: dict[Callable[[None], None], None] = {}
        """Widgets come and go many at a time, so each seat's are placed once, at the next frame."""
        self.seats: list[Seat] = []
        self.replica: Replica
        self.debug_view: DebugView | None = None
        with HandleGroup() as parts:
            self.match = parts.add(
                Match(
                    experience,
                    map=map,
                    seed=seed,
                    bots=bots,
                    skill=skill,
                    players=players,
                    saves=saves,
                    arrival=arrival,
                    catalog=catalog,
                    wait=False,
                )
            )
            catalog = self.match.catalog
            self.assets = Assets(audio)
            if body is not None:
                self.assets.own_body = body, lambda actor_id: self.replica.owns(actor_id)
            for number in range(1, max(len(players), 1) + 1):
                # What is built for the first replica serves the second too.
                jobs = self.assets.jobs if number == 1 else None
                replica = Replica(catalog, experience, predict=latency > 0, jobs=jobs, wait=False)
                self.seats.append(Seat(parts.add(replica), number, settings or Settings()))
            self.replica = self.seats[0].replica
            self.assets.library = self.replica.game.library
            self._parts = parts.move()
        self._loaders = (self.match.game.loader, *(seat.replica.game.loader for seat in self.seats))

    def close(self) -> None:
        self._parts.close()

    @property
    def progress(self) -> float:
        return sum(loader.progress for loader in self._loaders) / len(self._loaders)

    @property
    def status(self) -> str:
        return next((loader.status for loader in self._loaders if loader.progress < 1.0), "Ready")

    @property
    def world(self) -> WorldView:
        return self.seats[0].world

    @property
    def wants_pointer(self) -> bool:
        """Player two's buttons do not take the mouse from player one."""
        return self.screen.wants_pointer or self.seats[0].screen.wants_pointer

    def load_more(self, seconds: float) -> bool:
        if not self.match.load_more(seconds):
            return False
        if len(self.seats) > self.match.game.local_players:
            raise not_for_two(self.match.experience_id)
        return all(seat.replica.game.loader.pump(seconds) for seat in self.seats)

    def connect(self) -> None:
        """Join the loaded match to its replicas. `show` does this if nothing has."""
        players = self.match.players
        link = Link(self.match, self.replica, next(iter(players), None), self._latency)
        self.link = self._parts.add(link)
        for seat, player in zip(self.seats[1:], players[1:], strict=False):
            link.add(seat.replica, player)
        for seat in self.seats:
            seat.hud = self._parts.add(HudModel(seat.replica))
            seat.use_keys()

    def show(
        self,
        display: Display,
        values: Mapping[str, Any],
        on_action: Callable[[str, str], None],
        pictures: Callable[[str], Any],
        view_name: str | None = None,
    ) -> None:
        """Start drawing. `values` are the HUD's paths that the window, not the replica, knows."""
        if self.replica.frame is None:
            self.connect()
        split, rule = len(self.seats) > 1, self.match.scene.find(AllowSplitScreen)
        self._shared_view = split and rule is not None and rule.shared_view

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
            self._open_view(seat, display, half if seat.halved else _WHOLE, view_name)
            if split:
                screen = Screen(display.base, seat, partial(act, seat), image, half)
                screen.hears_keyboard = seat.number == 1
                seat.screen = self._parts.add(screen)
        # The whole window's screen, made last so that it is drawn over the halves.
        self.screen = self._parts.add(
            Screen(display.base, self, partial(act, self.seats[0]), image)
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
        if self._human:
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

    def update(self, dt: float, *, paused: bool = False) -> None:
        """Run the ticks that `dt` of real time owes, and draw what lies between the last two."""
        tick_length = self.match.scene.clock.dt
        if not paused:
            self._owed = min(self._owed + dt, _MOST_TICKS_A_FRAME * tick_length)
            while self._owed >= tick_length:
                self._owed -= tick_length
                self.link.tick(*(seat.command() for seat in self.seats if self._human))
        if len(self.seats) > 1 and (view := self.seats[1].world.view) is not None:
            self._audio.set_companion(view.position)
        for seat in self.seats:
            seat.hud.blend = self._owed / tick_length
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
