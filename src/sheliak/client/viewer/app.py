"""The viewer's keys, its text and its loop."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from sheliak.content import parse_definition
from sheliak.core import HandleGroup, SheliakError
from sheliak.gameplay.hud import Widget
from sheliak.gameplay.hud.schema import CLASSES
from sheliak.motion.matching import Database
from sheliak.motion.report.coverage import travels

from ..devices import Devices
from ..pacing import run_frames
from ..render import Display, has_display, open_display
from ..ui import Screen
from .driver import Driver
from .marks import Marks
from .model import Model
from .reels import Reel, title
from .scrubber import Scrubber
from .studio import Studio

Build = Callable[[], tuple[Database, Model]]

_SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0)
_SHORTEST_FRAME, _LONGEST_FRAME = 1 / 120, 0.1
_DEGREES_A_PIXEL, _DEGREES_A_SECOND = 0.3, 120.0
_TIMELINE_HEIGHT = 130 / 720
_SHARED_KEYS = "- = speed  ·  drag, Q E orbit  ·  wheel zoom  ·  B bones"
_SCRUB_KEYS = f"Space play  ·  ← → step  ·  ↑ ↓ clip  ·  {_SHARED_KEYS}  ·  Tab steer  ·  Esc quit"
_STEER_KEYS = f"WASD move  ·  Shift run  ·  hold F strafe  ·  {_SHARED_KEYS}  ·  Tab clips"


class Viewer:
    """`build` makes what is steered, and is called when that is first wanted."""

    def __init__(
        self, display: Display, reels: Sequence[Reel], build: Build, driver: Driver | None = None
    ) -> None:
        self.running = True
        self.scrubber, self.driver = Scrubber(reels), driver
        self.steering = False
        self.bones = False
        self.studio = Studio(display)
        self._display, self._build, self._marks = display, build, Marks()
        self._speed = _SPEEDS.index(1.0)
        self._held: set[str] = set()
        self._presses: list[str] = []
        self._dragged: tuple[float, float] | None = None
        self._building = False
        self._notice = ""
        self._values: dict[str, Any] = {}
        self.screen = Screen(display.base, self._values, self._on_timeline)
        widgets = Path(__file__).with_name("hud.toml").read_text(encoding="utf-8")
        self.screen.add(parse_definition(Widget, widgets, CLASSES))
        self._devices = Devices(display.base, self._on_key)
        self._devices.hear_mouse = True
        if driver is not None:
            self._take(driver)

    def run(self) -> None:
        run_frames(lambda: self.running, self.step, lambda: _SHORTEST_FRAME, _LONGEST_FRAME)

    def step(self, dt: float) -> None:
        self._devices.poll()
        if self._building:
            self._start_steering()
        while self._presses:
            self._press(self._presses.pop(0))
        self._orbit(dt)
        played = dt * _SPEEDS[self._speed]
        if self.steering and self.driver is not None:
            self._steer(self.driver, dt, played)
        else:
            self._scrub(dt, played)
        self._values["steering"] = self.steering
        self.screen.update(dt)
        self._display.render_frame()
        if self._building:
            # The notice must reach the screen before the wait.
            self._display.render_frame()

    def close(self) -> None:
        self._devices.close()
        self.screen.close()
        self.studio.close()

    def _scrub(self, dt: float, played: float) -> None:
        scrubber, reel = self.scrubber, self.scrubber.reel
        scrubber.update(played)
        world = reel.world(scrubber.frame).copy()
        world[:, 3, 2] += reel.sunk
        self.studio.draw(dt, reel.model, world, bones=self.bones)
        raised = f"  ·  raised {reel.sunk:.2f} m to the floor" * bool(reel.sunk)
        frame, last = int(scrubber.frame), reel.frames - 1
        place = f"clip {scrubber.index + 1} of {len(scrubber.reels)}"
        state = f"playing at {_SPEEDS[self._speed]:g}×" if scrubber.playing else "paused"
        times = f"{frame / reel.rate:.2f} of {last / reel.rate:.2f} s"
        self._values.update(
            title=reel.name,
            detail=f"{reel.source}  ·  {place}  ·  squares of {1 / reel.model.scale:g} m{raised}",
            status=f"Frame {frame} of {last}  ·  {times}  ·  {state}",
            share=scrubber.share,
            keys=_SCRUB_KEYS,
            notice=self._notice,
        )

    def _steer(self, driver: Driver, dt: float, played: float) -> None:
        held, matcher, scale = self._held, driver.matcher, driver.model.scale
        stick = (("d" in held) - ("a" in held), ("w" in held) - ("s" in held))
        run = "left_shift" in held or "right_shift" in held
        driver.update(played, stick, self.studio.yaw, run=run, strafe="f" in held)
        marks = [(m, (x * scale, y * scale, z), a) for m, (x, y, z), a in self._marks.of(driver)]
        self.studio.draw(dt, driver.model, driver.world, bones=self.bones, marks=marks)
        frame = matcher.frame - matcher.clip.start
        slowed = f"  ·  time at {_SPEEDS[self._speed]:g}×" * (_SPEEDS[self._speed] != 1)
        self._values.update(
            title=title(matcher.clip),
            detail=f"frame {frame}  ·  cost {matcher.cost:.2f}  ·  rate {matcher.rate:.2f}",
            status=f"{driver.speed:.1f} m/s{slowed}",
            keys=_STEER_KEYS,
            notice="" if travels(driver.database) else "These clips stay in place, so feet slide.",
            left=matcher.contacts[0],
            right=matcher.contacts[1],
        )

    def _start_steering(self) -> None:
        self._building, self._notice = False, ""
        try:
            self._take(Driver(*self._build()))
        except SheliakError as error:
            self._notice = f"These clips cannot be steered: {error}"

    def _take(self, driver: Driver) -> None:
        self.driver, self.steering = driver, True
        # From higher and farther, so that a run's trajectory shows.
        self.studio.orbit(pitch=-14.0, zoom=1.5)

    def _on_key(self, key: str, value: Any) -> None:
        if not value:
            self._held.discard(key)
            return
        self._presses.append(key)
        self._held.add(key)

    def _press(self, key: str) -> None:
        if key == "escape":
            self.running = False
        elif key == "tab" and self.driver is None:
            self._building, self._notice = True, "Building the motion database…"
        elif key == "tab":
            self.steering = not self.steering
        elif key == "b":
            self.bones = not self.bones
        elif key in ("minus", "equals"):
            self._speed = min(
                max(self._speed + (1 if key == "equals" else -1), 0), len(_SPEEDS) - 1
            )
        elif key in ("wheel_up", "wheel_down"):
            self.studio.orbit(zoom=0.9 if key == "wheel_up" else 1 / 0.9)
        elif key.startswith("mouse_") and (pointer := self._pointer()):
            on_timeline = pointer[1] > self._display.size[1] * (1 - _TIMELINE_HEIGHT)
            self._dragged = None if on_timeline and key == "mouse_left" else pointer
        elif self.steering:
            return
        elif key == "space":
            self.scrubber.playing = not self.scrubber.playing
        elif key in ("up", "down"):
            self.scrubber.change(1 if key == "down" else -1)
            self._notice = ""
        elif key in ("home", "end"):
            self.scrubber.seek(key == "end")

    def _on_timeline(self, action: str, value: str) -> None:
        """The slider also takes the left and right arrows, which repeat while they are held."""
        if (value := value.strip()) in ("+", "-"):
            self.scrubber.step(1 if value == "+" else -1)
        else:
            self.scrubber.seek(float(value))

    def _orbit(self, dt: float) -> None:
        self.studio.orbit((("e" in self._held) - ("q" in self._held)) * -_DEGREES_A_SECOND * dt)
        if self._dragged and (pointer := self._pointer()):
            right, down = pointer[0] - self._dragged[0], pointer[1] - self._dragged[1]
            self.studio.orbit(-right * _DEGREES_A_PIXEL, -down * _DEGREES_A_PIXEL)
            self._dragged = pointer
        if not any(key.startswith("mouse_") for key in self._held):
            self._dragged = None

    def _pointer(self) -> tuple[float, float] | None:
        pointer = self._display.base.win.get_pointer(0)
        return (pointer.x, pointer.y) if pointer.in_window else None


def view(reels: Sequence[Reel], build: Build, *, steer: bool = False) -> None:
    """Open the window, and return when it is closed."""
    if not has_display():
        raise SheliakError(
            "there is no display to open a window on: DISPLAY is not set"
            " (`motion info` and `motion report` need none)"
        )
    driver = Driver(*build()) if steer else None
    with HandleGroup() as parts:
        display = parts.add(open_display(title="Sheliak motion"))
        parts.add(Viewer(display, reels, build, driver)).run()
