"""The replay window's loop, and its keys and mouse."""

import logging
from contextlib import suppress

from sheliak.content import Catalog
from sheliak.core import HandleGroup
from sheliak.match import Recording
from sheliak.match.recording.provenance import content_difference

from ..audio import Audio
from ..button_events import listen_to_buttons
from ..loading_screen import LoadingScreen
from ..menu import Menu
from ..pacing import run_frames
from ..render import Display
from ..settings import Settings, SettingsFile
from ..window import open_window
from .free_camera import fly
from .theatre import Theatre
from .timeline import Timeline

log = logging.getLogger("sheliak.replay")

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0)
_JUMPS = {"arrow_left": -5, "arrow_right": 5, "page_up": -30, "page_down": 30}
"""Seconds."""
_REST = 0.15
"""Seconds for which a dragged pointer stays still before the picture follows it."""
_SLACK = 0.002
_SHORTEST_FRAME = 1 / 120
_SHORTEST_LOADING_FRAME = 1 / 15
_LONGEST_FRAME = 0.25


class ReplayApp:
    """`step` draws one frame."""

    def __init__(
        self,
        display: Display,
        catalog: Catalog,
        recording: Recording,
        settings: Settings | None = None,
    ) -> None:
        self.running = True
        self.paused = False
        self.speed = 1.0
        self._display, self._recording = display, recording
        self._shown = True
        self._keys: list[str] = []
        self._held: set[str] = set()
        self._target: int | None = None
        """The tick to show next. Many keys in one frame cost one seek."""
        self._dragging: str | None = None
        self._pointer = (0.0, 0.0)
        self._rested = 0.0
        with HandleGroup() as parts:
            catalog = recording.catalog(catalog)
            self._audio = parts.add(Audio(display.base))
            menu = parts.add(Menu(catalog))
            self.theatre = parts.add(
                Theatre(display, self._audio, menu, settings or Settings(), catalog, recording)
            )
            self.timeline = parts.add(Timeline(display))
            listing = menu.listing_of(recording.experience)
            self._loading = parts.add(LoadingScreen(display, menu, lambda *_: None, listing))
            parts.add(
                listen_to_buttons(
                    display.base,
                    down=self.press,
                    repeat=self._repeat,
                    up=self._release,
                    raw_down=self._held.add,
                    raw_up=self._held.discard,
                )
            )
            self._parts = parts.move()

    def close(self) -> None:
        # Actors that a damaged frame left half made may fail again as they go.
        with suppress(Exception):
            self._parts.close()

    @property
    def loaded(self) -> bool:
        return self.theatre.session is not None

    def press(self, key: str) -> None:
        """Do what a key does, at the start of the next frame."""
        if key in ("mouse1", "mouse3"):
            self._pointer = self._read_pointer()
            on_track = key == "mouse1" and self._shown and self.timeline.covers(self._pointer[1])
            self._dragging, self._rested = "track" if on_track else "view", 0.0
        self._keys.append(f"shift-{key}" if key == "tab" and self._shifted else key)

    def step(self, dt: float) -> None:
        keys, self._keys = self._keys, []
        if "escape" in keys:
            self.running = False
        if self.loaded:
            for key in keys:
                self._do(key)
            self._play(dt)
        elif (feed := self.theatre.feed).load_more(0.01):
            self._loading.close()
            self.theatre.floor = self.timeline.share_of_window
            self.theatre.open()
        else:
            self._loading.update(dt, feed.progress, feed.status)
        self.timeline.update(dt, shown=self._shown and self.loaded)
        self._audio.update()
        self._display.render_frame()

    def run(self) -> None:
        run_frames(
            lambda: self.running,
            self.step,
            lambda: _SHORTEST_FRAME if self.loaded else _SHORTEST_LOADING_FRAME,
            _LONGEST_FRAME,
        )

    @property
    def _shifted(self) -> bool:
        return not self._held.isdisjoint(("lshift", "rshift"))

    def _repeat(self, key: str) -> None:
        if key in _JUMPS or key in (",", "."):
            self.press(key)

    def _release(self, key: str) -> None:
        if key in ("mouse1", "mouse3"):
            if self._dragging == "track":
                self._target = self._tick_at(self._read_pointer()[0])
            self._dragging = None

    def _do(self, key: str) -> None:
        theatre, recording = self.theatre, self._recording
        tick = theatre.tick if self._target is None else self._target
        if key == "space" and theatre.feed.ended:
            self._target, self.paused = recording.first_tick, False
        elif key == "space":
            self.paused = not self.paused
        elif key in _JUMPS:
            self._target = tick + _JUMPS[key] * recording.tick_rate
        elif key in ("home", "end"):
            self._target = recording.first_tick if key == "home" else recording.last_tick
        elif key in (",", "."):
            self._target, self.paused = tick + (1 if key == "." else -1), True
        elif key in ("arrow_up", "arrow_down"):
            index = SPEEDS.index(self.speed) + (1 if key == "arrow_up" else -1)
            self.speed = SPEEDS[min(max(index, 0), len(SPEEDS) - 1)]
        elif key in ("tab", "shift-tab"):
            theatre.follow(1 if key == "tab" else -1)
        elif key == "f":
            theatre.toggle_free_camera()
        elif key == "h":
            self._shown = not self._shown
        if self._target is not None:
            self._target = min(max(self._target, recording.first_tick), recording.last_tick)

    def _play(self, dt: float) -> None:
        theatre, recording = self.theatre, self._recording
        last, self._pointer = self._pointer, self._read_pointer()
        moved = (self._pointer[0] - last[0], self._pointer[1] - last[1])
        dragged = self._tick_at(self._pointer[0]) if self._dragging == "track" else None
        self._rested = 0.0 if moved[0] else self._rested + dt
        if dragged is not None and self._rested >= _REST:
            self._target = dragged
        if theatre.free_view is not None:
            turn = moved if self._dragging == "view" else (0.0, 0.0)
            theatre.free_view = fly(theatre.free_view, self._held, turn, dt)

        target, self._target = self._target, None
        ended = theatre.feed.ended
        played = 0.0 if self.paused or ended or dragged is not None else dt * self.speed
        floor = self.timeline.share_of_window if self._shown else 0.0
        if target == theatre.tick + 1:
            played = (2.0 - theatre.feed.blend) / recording.tick_rate
        elif target not in (None, theatre.tick) or abs(floor - theatre.floor) > _SLACK:
            theatre.floor = floor
            theatre.seek(theatre.tick if target is None else target)
            played = 0.0
        theatre.update(dt, played)

        tick, first = theatre.tick if dragged is None else dragged, recording.first_tick
        state = "END" if theatre.feed.ended else "PAUSED" if self.paused else "PLAYING"
        self.timeline.show(
            state if self.speed == 1.0 else f"{state}  {self.speed:g}x",
            tick / recording.tick_rate,
            recording.last_tick / recording.tick_rate,
            (tick - first) / max(recording.last_tick - first, 1),
            theatre.following,
        )

    def _tick_at(self, x: float) -> int:
        first, last = self._recording.first_tick, self._recording.last_tick
        return first + round(self.timeline.share_at(x) * (last - first))

    def _read_pointer(self) -> tuple[float, float]:
        window = self._display.base.win
        if not hasattr(window, "get_pointer"):
            return self._pointer
        pointer = window.get_pointer(0)
        return (pointer.x, pointer.y) if pointer.in_window else self._pointer


def watch(catalog: Catalog, recording: Recording) -> None:
    """Open a window on a recording, and return when the viewer quits."""
    recording.catalog(catalog).resolve(recording.experience, "experiences")
    if changed := content_difference(recording.header, catalog):
        log.warning("%s: %s; it may not look as it did", recording.name, changed)
    settings = SettingsFile().settings
    with HandleGroup() as parts:
        display = parts.add(open_window(catalog, settings))
        parts.add(ReplayApp(display, catalog, recording, settings)).run()
