"""What a frame of the window costs, apart from drawing it: Elimination with 8 pawns and its HUD.

It steps the real window's loop, offscreen, 60 times a simulated second. A scripted player chases
the nearest rival and fires, among 7 bots. The figure is the main thread's CPU time in everything
but the renderer's draw call, which is made once a simulated second and is not timed. Sound is mixed
by OpenAL's silent device, on its own thread. Rapier solves ragdolls on another while the main one
waits, so the time that passed is given too: on an idle machine, it holds that wait. ViZDoom runs
afterwards, to show how fast the machine was. It exits with 1 if the mean is 4 ms or more.

    python run.py bench window [--seconds 30] [--shot FILE]
"""

import argparse
import contextlib
import os
import platform
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import mean, median, quantiles
from time import perf_counter, sleep, thread_time
from typing import Any

from sheliak.client.app import App
from sheliak.client.audio import Audio
from sheliak.client.local_feed import LocalFeed
from sheliak.client.render import Display, open_display
from sheliak.client.settings import SettingsFile
from sheliak.client.ui import Screen
from sheliak.client.world_view import WorldView
from sheliak.core import angles_of
from sheliak.gameplay.health import is_alive
from sheliak.match import Match, open_catalog

MOST_MILLISECONDS = 4.0
FRAME_RATE = 60
WARM_UP_SECONDS = 12
VIZDOOM_TICS = 3500
REST = "Input, menus and Panda3D's tasks"
PARTS = {
    "The match's ticks": [(Match, "step")],
    "Commands, frames and the replica": [(LocalFeed, "advance")],
    "Animation": [(WorldView, "_update_figures")],
    "Camera, props and effects": [(WorldView, "update")],
    "HUD": [(Screen, "update")],
    "Sound": [(Audio, "play"), (Audio, "update")],
}


class Stopwatch:
    """Charges CPU time to the innermost part that is running."""

    def __init__(self) -> None:
        self.spent: Counter[str] = Counter()
        self.passed = 0.0
        self._part, self._since = REST, 0.0

    def watch(self, part: str, owner: type, method: str) -> None:
        inner = getattr(owner, method)

        def timed(*arguments: Any, **options: Any) -> Any:
            outer = self._switch(part)
            result = inner(*arguments, **options)
            self._switch(outer)
            return result

        setattr(owner, method, timed)

    def time(self, call: Callable[[], object]) -> float:
        self.passed -= perf_counter()
        began = self._since = thread_time()
        call()
        self._switch(REST)
        self.passed += perf_counter()
        return self._since - began

    def _switch(self, part: str) -> str:
        now, before = thread_time(), self._part
        self.spent[before] += now - self._since
        self._part, self._since = part, now
        return before


@contextlib.contextmanager
def fight(display: Display, seed: int) -> Iterator[App]:
    """A window that is past loading and the countdown, and that draws only when told to."""
    with tempfile.TemporaryDirectory() as scratch:
        file = SettingsFile(Path(scratch, "settings.toml"))
        with contextlib.closing(App(display, open_catalog([]), file=file, watch=True)) as app:
            display.base.taskMgr.remove("igLoop")
            app.open("elimination", bots=7, seed=seed)
            while app.session is None:
                app.loading.feed.load_more(1.0)
                app.step(0.0)
                sleep(0.05)  # Or this loop would starve the loader's thread.
            for frame in range(WARM_UP_SECONDS * FRAME_RATE):
                prepare(display, app, frame)
                app.step(1 / FRAME_RATE)
            yield app


def prepare(display: Display, app: App, frame: int) -> None:
    """What is not timed: the draw call, and the player's hands."""
    if frame % FRAME_RATE == 0:
        display.base.graphicsEngine.render_frame()
    replica = app.session.replica
    me, hands, now = replica.pawn, replica.input, replica.scene.clock.now
    players = replica.game.players.values()
    rivals = [p.pawn for p in players if is_alive(p.pawn) and p.team != replica.player.team]
    if me is None or not rivals:
        return
    way = min((rival.position - me.position for rival in rivals), key=lambda way: way.length)
    hands.yaw, hands.pitch = angles_of(way)
    if frame % 10 == 0:
        left = frame // 150 % 2
        held = {"w": way.length > 6, "a": left, "d": not left, "mouse_left": frame % 20}
        for key, down in held.items():
            hands.feed(key, float(bool(down)), now)


def vizdoom_speed() -> float:
    import vizdoom_rate

    # ViZDoom writes its settings into the working directory.
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        return vizdoom_rate.measure("raw_skip1", VIZDOOM_TICS, 1)["sim_s_per_cpu_s"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--shot", type=Path, help="where to save a picture of the last frame")
    options = parser.parse_args()
    os.environ.setdefault("ALSOFT_DRIVERS", "null")
    stopwatch, frames = Stopwatch(), []
    for part, methods in PARTS.items():
        for owner, method in methods:
            stopwatch.watch(part, owner, method)
    display = open_display((960, 540), offscreen=True)
    with contextlib.closing(display), fight(display, options.seed) as app:
        stopwatch.spent.clear()
        for frame in range(options.seconds * FRAME_RATE):
            prepare(display, app, frame)
            frames.append(1e3 * stopwatch.time(lambda: app.step(1 / FRAME_RATE)))
        players = app.session.match.players
        deaths = sum(player.deaths for player in players)
        print(f"Python {platform.python_version()}, {platform.machine()}")
        print(f"{len(frames)} frames, {len(players)} players, {deaths} deaths; ms of CPU a frame")
        for part in (*PARTS, REST):
            print(f"  {part:34}{1e3 * stopwatch.spent[part] / len(frames):6.2f}")
        if options.shot:
            display.screenshot(options.shot)
    print(f"{'Mean':36}{mean(frames):6.2f}")
    print(f"{'Median':36}{median(frames):6.2f}")
    print(f"{'95th percentile':36}{quantiles(frames, n=20)[-1]:6.2f}")
    print(f"{'Worst':36}{max(frames):6.2f}")
    print(f"{'Mean time that passed':36}{1e3 * stopwatch.passed / len(frames):6.2f}")
    print(f"{'ViZDoom, simulated s per CPU-s':36}{vizdoom_speed():6.0f}")
    if mean(frames) >= MOST_MILLISECONDS:
        sys.exit(f"A frame is not under {MOST_MILLISECONDS:g} ms.")


if __name__ == "__main__":
    main()
