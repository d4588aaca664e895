"""What a player will ask of a character, and how much of each a database has."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..matching import Database, foot_slide

REASONS = {"fault": "a capture fault", "jump": "a jump", "short": "too short to use"}
"""Why a part of a clip was left out."""

STILL = 0.25
"""Any slower is standing."""
_PACES = (
    ("Walking", "Walk", STILL, 2.0),
    ("Jogging", "Jog", 2.0, 3.3),
    ("Running", "Run", 3.3, 99),
)
_SIDES = (("left", 1), ("right", -1))
_VEER, _SHARP, _ABOUT = 20.0, 60.0, 135.0
"""Degrees a second."""


class Need(NamedTuple):
    movement: str
    seconds: float
    """Of frames that a search may land on."""
    wanted: float
    advice: str
    """What to capture."""

    @property
    def met(self) -> bool:
        return self.seconds >= self.wanted


class ClipFigures(NamedTuple):
    name: str
    seconds: float
    slowest: float
    fastest: float
    turn: float
    """Degrees, from start to end."""
    slide: float
    """Metres a frame."""
    frames: int


def find_gaps(database: Database) -> list[Need]:
    """The movements of which it has too little: `movement`, `seconds`, `wanted` and `advice`."""
    return [need for need in needs(database) if not need.met]


def needs(database: Database) -> list[Need]:
    return [
        Need(
            movement, int((frames & database.usable).sum()) / database.settings.rate, least, advice
        )
        for movement, frames, least, advice in _movements(database)
    ]


def top_speed(database: Database) -> float:
    """The speed that it can keep up, which a few odd frames do not raise."""
    return float(np.percentile(database.speeds[database.usable], 97))


def travels(database: Database) -> bool:
    return top_speed(database) > STILL


def _movements(database: Database) -> Iterator[tuple[str, NDArray[np.bool_], float, str]]:
    speeds, turns = database.speeds, database.turn_rates
    right, ahead = database.velocities.T
    moving, straight, forwards = speeds >= STILL, np.abs(turns) < _VEER, ahead > np.abs(right)
    later = _a_second_later(database)
    soon = speeds[later]
    yield "Standing", ~moving & straight & (soon < STILL), 3.0, "Stand at ease for 10 s."
    yield "Starting", ~moving & (soon > 3 * STILL), 1.0, "Stand, then set off: once on each foot."
    yield "Stopping", (speeds > 3 * STILL) & (soon < STILL), 1.0, "Stop from each pace, and stand."
    for side, sign in _SIDES:
        advice = f"Turn {side} on the spot by 90° and by 180°, standing before and after."
        yield f"Turning {side} on the spot", ~moving & (turns * sign > _SHARP / 2), 1.0, advice
    turned_back = np.abs(database.path[later, 2] - database.path[:, 2]) > _ABOUT
    turned_back &= later > np.arange(len(later))
    advice = "Walk, turn right round on one foot, and walk back. Then the same at a jog."
    yield "Turning about", turned_back & moving & forwards, 0.5, advice
    for pace, verb, low, high in _PACES:
        at = (speeds >= low) & (speeds < high) & forwards
        speed = f"over {low:g} m/s" if high > 10 else f"{max(low, 1):g} to {high:g} m/s"
        yield f"{pace} straight", at & straight, 2.0, f"{verb} at {speed} in a line, for 4 s."
        for side, sign in _SIDES:
            turn = turns * sign
            advice = f"{verb} at {speed} in a wide arc to the {side}: a quarter turn in 2 s."
            yield f"{pace}, veering {side}", at & (turn >= _VEER) & (turn < _SHARP), 1.0, advice
            advice = f"{verb} at {speed} round a corner to the {side}: a quarter turn in 1 s."
            yield f"{pace}, turning {side}", at & (turn >= _SHARP), 0.5, advice
    advice = "For characters who aim as they move: walk {}, facing one way, for 4 s."
    yield "Backwards", moving & (-ahead > np.abs(right)), 2.0, advice.format("backwards")
    for side, sign in _SIDES:
        frames = moving & (-right * sign >= np.abs(ahead))
        yield f"Sideways, {side}", frames, 2.0, advice.format(f"to the {side}")


def _a_second_later(database: Database) -> NDArray[np.int64]:
    """For each frame, the one that is playing by then."""
    later = np.arange(len(database)) + round(database.settings.rate)
    for _, start, stop, loop, *_ in database.ranges:
        own = later[start:stop]
        own[:] = start + (own - start) % (stop - start) if loop else own.clip(max=stop - 1)
    return later


def clip_figures(database: Database) -> list[ClipFigures]:
    """For each clip as it was captured, its parts taken together."""
    parts: dict[str, list[tuple[slice, float]]] = {}
    for clip in database.ranges:
        if not clip.mirrored and clip.stop - clip.start > 1:
            slide = foot_slide(database.world_positions(clip)[:, database.joints.toes])
            parts.setdefault(clip.name, []).append((slice(clip.start, clip.stop), slide))
    figures, rate = [], database.settings.rate
    for name, own in parts.items():
        frames = np.r_[tuple(span for span, _ in own)]
        slide = sum((span.stop - span.start) * slide for span, slide in own) / len(frames)
        speeds, turn = database.speeds[frames], float(database.turn_rates[frames].sum() / rate)
        extremes = float(speeds.min()), float(speeds.max())
        figures.append(ClipFigures(name, len(frames) / rate, *extremes, turn, slide, len(frames)))
    return figures
