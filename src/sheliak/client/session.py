"""One experience in the window: its match, the viewer's replica, and the link between them."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from sheliak.content import Catalog
from sheliak.core import Handle, HandleGroup, Request
from sheliak.match import HudModel, Match, Replica
from sheliak.net import Link

from .assets import Assets
from .audio import Audio
from .render import Display
from .ui import Screen
from .world_view import WorldView

_MOST_TICKS_A_FRAME = 8
"""Past this, a slow machine plays in slow motion instead of falling ever further behind."""


class Session:
    """Call `load_more` until it is true, then `show`, then `update` for every drawn frame.

    With no `player` name, the viewer looks over the shoulder of the first bot.
    """

    def __init__(
        self,
        audio: Audio,
        catalog: Catalog,
        experience: str,
        *,
        player: str | None,
        seed: int = 0,
        bots: int | None = None,
        skill: Sequence[str] | None = None,
        latency: float = 0.0,
    ) -> None:
        self._audio = audio
        self._human = player is not None
        self._latency = latency
        self._owed = 0.0
        self._requests: list[Request] = []
        self._values: Mapping[str, Any] = {}
        with HandleGroup() as parts:
            self.match = parts.add(
                Match(
                    experience,
                    seed=seed,
                    bots=bots,
                    skill=skill,
                    players=() if player is None else (player,),
                    catalog=catalog,
                    wait=False,
                )
            )
            self.assets = Assets(audio)
            self.replica = parts.add(
                Replica(catalog, experience, predict=latency > 0, jobs=self.assets.jobs, wait=False)
            )
            self.assets.library = self.replica.game.library
            self._parts = parts.move()
        self._loaders = (self.match.game.loader, self.replica.game.loader)

    def close(self) -> None:
        self._parts.close()

    @property
    def progress(self) -> float:
        return sum(loader.progress for loader in self._loaders) / len(self._loaders)

    @property
    def status(self) -> str:
        return next((loader.status for loader in self._loaders if loader.progress < 1.0), "Ready")

    def load_more(self, seconds: float) -> bool:
        return self.match.load_more(seconds) and self.replica.game.loader.pump(seconds)

    def connect(self) -> None:
        """Join the loaded match to its replica. `show` does this if nothing has."""
        viewer = next(iter(self.match.players), None)
        self.link = self._parts.add(Link(self.match, self.replica, viewer, self._latency))
        self.hud = self._parts.add(HudModel(self.replica))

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
        self._values = values

        def image(name: str) -> Any:
            picture = pictures(name)
            return self.assets.icon(name) if picture is None else picture

        self.world = self._parts.add(
            WorldView(display, self._audio, self.replica, self.assets, self.hud, view_name)
        )
        self.screen = self._parts.add(Screen(display.base, self, on_action, image))
        self._widgets = self._parts.add(HandleGroup())
        self._parts.add(self.replica.presentation.widgets.changed.connect(self._place_widgets))
        self._parts.on_close(self._audio.clear)
        self._place_widgets(None)

    def on_input(self, tag: str, call: Callable[[], object]) -> Handle:
        return self._parts.add(self.replica.input.on(tag, call))

    def request(self, name: str) -> None:
        self._requests.append(Request(name))

    def get(self, path: str) -> Any:
        """The HUD's model."""
        if path in self._values:
            return self._values[path]
        if path == "markers":
            return self.world.markers()
        if path == "waypoints":
            return self.world.waypoints()
        if path == "view.field_of_view":
            return None if self.world.view is None else self.world.view.field_of_view
        return self.hud.get(path)

    def update(self, dt: float, *, paused: bool = False) -> None:
        """Run the ticks that `dt` of real time owes, and draw what lies between the last two."""
        tick_length = self.match.scene.clock.dt
        if not paused:
            self._owed = min(self._owed + dt, _MOST_TICKS_A_FRAME * tick_length)
            while self._owed >= tick_length:
                self._owed -= tick_length
                self._tick()
        self.hud.blend = self._owed / tick_length
        self.world.update(0.0 if paused else dt, self.hud.blend)
        self.screen.update(dt)

    def _tick(self) -> None:
        command, replica, view = None, self.replica, self.world.view
        if self._human:
            command = replica.input.command(
                None if view is None else view.position,
                0 if replica.frame is None else replica.frame.tick,
                requests=tuple(self._requests),
            )
            self._requests.clear()
        self.link.tick(command)

    def _place_widgets(self, _: None) -> None:
        self._widgets.close()
        for widget in self.replica.presentation.widgets.members:
            self._widgets.add(self.screen.add(widget))
