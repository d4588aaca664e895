"""What a replay's window shows: one moment, through one player or a free camera."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sheliak.content import Catalog
from sheliak.core import HandleGroup
from sheliak.gameplay.camera import View
from sheliak.match import Recording, ReplayError

from ..assets import Assets
from ..audio import Audio
from ..menu import Menu
from ..render import Display
from ..session import Session
from ..settings import Settings
from .feed import ReplayFeed
from .free_camera import detach

_RUN_UP = 0.8
"""Seconds played unseen before a seek's picture, so that poses and fades are in full swing."""


class Theatre:
    """Load `feed`, then call `open`. Any failure of a frame to show is a `ReplayError`."""

    def __init__(
        self,
        display: Display,
        audio: Audio,
        menu: Menu,
        settings: Settings,
        catalog: Catalog,
        recording: Recording,
    ) -> None:
        self.recording = recording
        self.free_view: View | None = None
        self.floor = 0.0
        """The share of the window's height that the next seek leaves free, at the bottom."""
        self.session: Session | None = None
        self._display, self._audio, self._menu = display, audio, menu
        self._settings, self._catalog = settings, catalog
        self._assets = Assets(audio)
        audio.set_volume(settings["volume"])
        self._showing = HandleGroup()
        self.feed = self._new_feed(recording.first_tick, None)
        self._wanted = self._someone()
        """Who is followed; None with the free camera, or while there is nobody."""
        self._free = False
        self._left: int | None = None
        """Who was followed before the camera was freed."""
        self.feed.player = self._wanted

    def close(self) -> None:
        self._showing.close()

    @property
    def tick(self) -> int:
        return self.feed.moment.tick

    @property
    def following(self) -> str | None:
        """The name of the player who is followed."""
        player = self.feed.replicas[0].player
        return None if player is None else player.nickname

    def open(self) -> None:
        with self._distrusted():
            self._show(self.tick)

    def seek(self, tick: int) -> None:
        recording = self.recording
        tick = min(max(tick, recording.first_tick), recording.last_tick)
        start = max(tick - int(_RUN_UP * recording.tick_rate), recording.first_tick)
        with self._distrusted():
            last_view = None if self.session is None else self.session.world.view
            self._showing.close()
            self._showing = HandleGroup()
            self.feed = self._new_feed(start, self._wanted)
            if self._free:
                self.free_view = self.free_view or (last_view and detach(last_view))
            else:
                self.free_view = None
            self.feed.replicas[0].game.loader.finish()
            self._show(tick)

    def follow(self, step: int) -> None:
        """The next player, or with -1 the one before."""
        if players := self._players():
            at = players.index(self._wanted) + step if self._wanted in players else min(step, 0)
            self._wanted, self._free = players[at % len(players)], False
            self.seek(self.tick)

    def toggle_free_camera(self) -> None:
        self._free = not self._free
        if self._free:
            self._left, self._wanted = self._wanted, None
        else:
            self._wanted = self._left if self._left in self._players() else self._someone()
        self.seek(self.tick)

    def update(self, dt: float, played: float) -> None:
        """Draw a frame, in which `played` seconds of the match pass."""
        session = self.session
        assert session is not None
        with self._distrusted():
            session.world.free_view = self.free_view
            session.update(played or dt, paused=not played)
        if not self._free and self.following is None and self._players():
            # They have left or not yet come, or there was nobody until now.
            self._wanted = self._someone()
            self.seek(self.tick)
        elif self._wanted is None and self.free_view is None and session.world.view is not None:
            self.free_view = detach(session.world.view)

    def _new_feed(self, tick: int, player: int | None) -> ReplayFeed:
        feed = ReplayFeed(self._assets, self._catalog, self.recording, tick, player)
        return self._showing.add(feed)

    def _show(self, tick: int) -> None:
        session = self.session = self._showing.add(Session(self._audio, self.feed, self._settings))
        values: dict[str, Any] = {**self._menu.values, "controls": []}
        region = (0.0, 1.0, self.floor, 1.0)
        session.show(self._display, values, lambda *_: None, self._menu.picture, region=region)
        session.screen.hears_keyboard = False
        session.world.free_view = self.free_view
        dt = 1 / self.recording.tick_rate
        self._audio.skipping = True
        # Near the start there is no run-up, and time passes only for the picture.
        for _ in range(0 if tick - self.tick >= _RUN_UP / dt / 2 else 4):
            session.world.update(_RUN_UP / 4, 1.0)
            session.screen.update(_RUN_UP / 4)
        while self.tick < tick:
            session.update(min(tick - self.tick, 3) * dt)
        self._audio.skipping = False

    def _players(self) -> list[int]:
        actors = self.feed.moment.actors
        return sorted(key for key, sample in actors.items() if sample.kind == "player_state")

    def _someone(self) -> int | None:
        """A human if there is one."""
        players = self._players()
        return next((key for key in players if key in self.feed.moment.commands), None) or next(
            iter(players), None
        )

    @contextmanager
    def _distrusted(self) -> Iterator[None]:
        """A file can give any component any value, and none of them expects that."""
        try:
            yield
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # A panic in the physics library is no `Exception`.
            name = self.recording.name
            if isinstance(error, ReplayError) and str(error).startswith(name):
                raise
            raise ReplayError(
                f"{name}: tick {self.tick} cannot be shown; the file is damaged, or does not fit "
                f"this version's content ({type(error).__name__}: {str(error)[:300]})"
            ) from error
