"""The loop of a window."""

import time
from collections.abc import Callable


def run_frames(
    running: Callable[[], bool],
    step: Callable[[float], object],
    shortest: Callable[[], float],
    longest: float,
) -> None:
    """Step with the time that has passed, up to `longest`, and sleep out the `shortest` frame."""
    last = time.perf_counter()
    while running():
        now = time.perf_counter()
        step(min(now - last, longest))
        last = now
        time.sleep(max(0.0, shortest() - (time.perf_counter() - now)))
