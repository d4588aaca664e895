"""The report's plots."""

from math import ceil

import numpy as np

from ...geometry.transforms import Floats
from ..matching import Database
from .route import Run
from .svg import Plot, round_step

SHADES = (0.1, 0.5, 2.0, 8.0)
"""The seconds at which a cell becomes darker."""

_HALF, _WIDE = (500, 400), (1020, 220)
_MOST_TURN, _TURN_STEP = 190.0, 20.0


def shade(level: int) -> float:
    return 0.16 + 0.84 * level / len(SHADES)


def speeds_and_turns(database: Database) -> Plot:
    top, step = _speed_axis(database)
    # Left turns are drawn on the left.
    plot = Plot("Speeds and turn rates covered", _HALF, (_MOST_TURN, -_MOST_TURN), (0, top))
    plot.axes("← left   turn rate, degrees a second   right →", "speed, m/s")
    turns = np.arange(-_MOST_TURN, _MOST_TURN + 1, _TURN_STEP)
    speeds = np.arange(0, top + step / 2, step)
    _cells(plot, database, (database.turn_rates, database.speeds), (turns, speeds), "°/s")
    return plot


def directions(database: Database) -> Plot:
    top, step = _speed_axis(database)
    edges = np.arange(-top - step / 2, top + step, step)
    span = (edges[0], edges[-1])
    plot = Plot.to_scale("Directions of travel covered", _HALF, span, span)
    plot.axes("← left   sideways, m/s   right →", "forwards, m/s")
    right, ahead = database.velocities.T
    _cells(plot, database, (right, ahead), (edges, edges), " m/s")
    return plot


def _speed_axis(database: Database) -> tuple[float, float]:
    fastest = max(float(database.speeds[database.usable].max()), 4.0)
    step = 0.25 if fastest <= 5 else round_step(fastest / 20)
    return ceil(fastest / step) * step, step


def _cells(
    plot: Plot,
    database: Database,
    values: tuple[Floats, Floats],
    edges: tuple[Floats, Floats],
    unit: str,
) -> None:
    x, y = (v[database.usable].clip(e[0], e[-1]) for v, e in zip(values, edges, strict=True))
    seconds = np.histogram2d(x, y, edges)[0] / database.settings.rate
    for column, row in np.argwhere(seconds):
        across, upward = (
            (edges[0][column], edges[0][column + 1]),
            (edges[1][row], edges[1][row + 1]),
        )
        tip = "{:.2f} s at {:g} to {:g}{}, {:g} to {:g} m/s"
        level = int(np.searchsorted(SHADES, seconds[column, row], "right"))
        words = tip.format(seconds[column, row], *across, unit, *upward)
        plot.box(across, upward, "cell", words, shade(level))


def route_map(run: Run) -> Plot:
    low, high = run.capsules.min(0) - 1, run.capsules.max(0) + 1
    plot = Plot.to_scale("The route from above", (500, 460), (low[0], high[0]), (low[1], high[1]))
    plot.axes("metres", "metres")
    plot.line(run.capsules[::4], "capsule")
    landings = run.contacts & ~np.vstack(([False, False], run.contacts[:-1]))
    for frame, foot in np.argwhere(landings):
        x, y, _ = run.toes[frame, foot]
        plot.dot(x, y, 2.4, ("left", "right")[foot])
    last = np.full(2, np.inf)
    for number, (_, frames) in enumerate(run.legs, 1):
        x, y = place = run.capsules[frames.start]
        crowded = np.linalg.norm(place - last) < 0.05 * (high - low).max()
        plot.label(x, y, number, "strong", dx=-13 if crowded else 13, dy=-6)
        last = place
    return plot


def route_speeds(run: Run) -> Plot:
    lines = {"capsule": run.speeds, "played": run.played_speeds}
    return _over_time(run, "Speed along the route", "speed, m/s", lines)


def route_costs(run: Run) -> Plot:
    return _over_time(run, "Cost of the match along the route", "cost", {"played": run.costs})


def _over_time(run: Run, title: str, upward: str, lines: dict[str, Floats]) -> Plot:
    times = np.arange(len(run.costs)) / run.rate
    top = max(*(float(values.max()) for values in lines.values()), 0.1) * 1.08
    plot = Plot(title, _WIDE, (0, times[-1]), (0, top))
    for number, (leg, frames) in enumerate(run.legs):
        span = (times[frames.start], times[frames.stop - 1])
        if number % 2:
            plot.box(span, (0, top), "band")
        plot.label(sum(span) / 2, top, leg.name, dy=-7)
    plot.axes("seconds", upward)
    for style, values in lines.items():
        plot.line(np.column_stack((times, values))[::2], style)
    return plot
