"""What a body rehearses, and the tags by which the matcher finds it again."""

from collections.abc import Iterator
from itertools import permutations, product
from typing import NamedTuple

STANCES = ("relaxed", "armed", "crouched")
PACES = ("still", "slow", "fast")
STEADY = "steady"
FAST_SPEED = 2.8
BEARINGS = 16
# The feet are given this long to cover half of a change of velocity, or of a turn.
VELOCITY_HALFLIFE = 0.035
FACING_HALFLIFE = 0.1

# Each is within a quarter of the next, or of half way to it, so that a change of rate covers gaps.
_UPRIGHT_SPEEDS = (0.55, 0.9, 1.4, 2.2, 3.0, 3.6, 4.7, 6.0, 8.0)
_CROUCHED_SPEEDS = (0.6, 1.1, 1.8, 3.0)


class Move(NamedTuple):
    speed: float = 0.0
    bearing: float = 0.0
    """Degrees to the left of the facing."""
    turn_rate: float = 0.0


class Take(NamedTuple):
    """One cycle of `move`; or, if something comes `before`, the change from that."""

    stances: tuple[str, ...]
    """It is recorded in the first, and serves for them all."""
    move: Move = Move()
    before: Move | None = None
    phase: float = 0.0
    """Where in the cycle the change comes."""
    turn: float = 0.0
    """Degrees that the facing changes by."""
    stance_before: str = ""

    @property
    def tags(self) -> tuple[str, ...]:
        steady = self.before is None and not self.move.turn_rate
        return (*self.stances, pace_of(self.move.speed), *[STEADY] * steady)

    @property
    def name(self) -> str:
        def describe(move: Move) -> str:
            words = [f"{move.speed:g} m/s at {move.bearing:g}°" if move.speed else "still"]
            return " ".join(words + [f"turning {move.turn_rate:g}°/s"] * bool(move.turn_rate))

        name = f"{self.stances[0]} {describe(self.move)}"
        if self.before is None:
            return name
        turn = f" turning {self.turn:g}°" if self.turn else ""
        return f"{name}{turn} after {self.stance_before or describe(self.before)} ({self.phase:g})"


def pace_of(speed: float) -> str:
    return PACES[(speed > 0.0) + (speed >= FAST_SPEED)]


def takes() -> list[Take]:
    return [*_standing(), *_striding(), *_starting_and_stopping(), *_veering()]


def _bearings(count: int) -> list[float]:
    return [(360.0 * index / count + 180.0) % 360.0 - 180.0 for index in range(count)]


def _standing() -> Iterator[Take]:
    for stance in STANCES:
        yield Take((stance,))
        for side, phase in ((1, 0.55), (-1, 0.05)):
            for rate in (70, 160, 320):
                yield Take((stance,), Move(turn_rate=side * rate))
            for turn in (35, 60, 100):
                yield Take((stance,), before=Move(), phase=phase, turn=side * turn)
    for before, after in permutations(STANCES, 2):
        if "relaxed" in (before, after):
            yield Take((after,), before=Move(), phase=0.55, stance_before=before)


def _striding() -> Iterator[Take]:
    for stances, speeds in ((STANCES[:2], _UPRIGHT_SPEEDS), (STANCES[2:], _CROUCHED_SPEEDS)):
        for speed in speeds:
            for bearing in _bearings(BEARINGS if speed > 1.0 else BEARINGS // 2):
                yield Take(stances, Move(speed, bearing))
    for speed, rate in product((1.4, 3.6, 6.0), (-180, -70, 70, 180)):
        yield Take(STANCES[:2], Move(speed, 0.0, rate))


def _starting_and_stopping() -> Iterator[Take]:
    for stance, speed, directions in (
        ("relaxed", 0.7, 4),
        ("relaxed", 1.4, 4),
        ("relaxed", 4.0, 4),
        ("relaxed", 6.0, 8),
        ("armed", 1.4, 4),
        ("armed", 3.6, 8),
        ("armed", 6.0, 8),
        ("crouched", 1.8, 4),
        ("crouched", 3.0, 8),
    ):
        for bearing in _bearings(directions):
            move = Move(speed, bearing)
            for phase in (0.15, 0.65):
                yield Take((stance,), move, Move(), phase)
            for phase in (0.1, 0.35, 0.6, 0.85):
                yield Take((stance,), Move(), move, phase)


def _veering() -> Iterator[Take]:
    for stances, speed in ((STANCES[:2], 3.6), (STANCES[:2], 6.0), (STANCES[2:], 3.0)):
        for bearing, phase in product(_bearings(4), (0.1, 0.35, 0.6, 0.85)):
            back = bearing - 180.0 if bearing >= 0 else bearing + 180.0
            yield Take(stances, Move(speed, back), Move(speed, bearing), phase)
    for speed, turn, phase in product((1.4, 4.0), (-90, 90), (0.1, 0.6)):
        yield Take(STANCES[:2], Move(speed), Move(speed), phase, turn)
