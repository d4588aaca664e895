"""How precise a frame that travels is. Fields not named here are exact."""

from math import isfinite
from typing import Any, TypeGuard

from msgspec.structs import replace

from sheliak.core import Cue, Triple

from ..frames import ActorState, Frame

PER_METRE = 200
PER_DEGREE = 10
CM_A_SECOND = 5
"""One step of a pawn's velocity, from which others only animate it."""
CUE_STEPS = 100
MOST_STEPS = 1 << 27
_FASTEST = 1 << 20

# Besides its place, these two fields of a pawn change on most ticks, so they go as numbers.
PITCH = ("Hero", "pitch")
GAIT = ("Movement", "public_state")


def is_pitch(value: Any) -> TypeGuard[float]:
    return isinstance(value, float) and -360.0 <= value <= 360.0


def is_gait(value: Any) -> bool:
    """Whether it is a velocity in cm/s and a number of flags."""
    if type(value) is not tuple or len(value) != 4:
        return False
    x, y, z, flags = value
    whole = type(x) is type(y) is type(z) is type(flags) is int
    return whole and abs(x) + abs(y) + abs(z) + abs(flags) < _FASTEST


def steps(value: float, per_unit: float) -> int:
    scaled = float(value) * per_unit
    if -MOST_STEPS < scaled < MOST_STEPS:
        return round(scaled)
    return MOST_STEPS if scaled > 0 else -MOST_STEPS if scaled < 0 else 0


def rounded(frame: Frame) -> Frame:
    """A frame from `Match.watch`, as it comes out of the network."""
    actors = sorted(map(_rounded_actor, frame.actors), key=lambda state: state.id)
    return replace(frame, actors=tuple(actors), cues=tuple(map(rounded_cue, frame.cues)))


def rounded_cue(cue: Cue) -> Cue:
    magnitude = cue.magnitude
    return replace(
        cue,
        position=None if cue.position is None else _triple(cue.position, CUE_STEPS),
        normal=None if cue.normal is None else _triple(cue.normal, CUE_STEPS),
        magnitude=steps(magnitude, CUE_STEPS) / CUE_STEPS if is_modest(magnitude) else magnitude,
    )


def is_modest(magnitude: float) -> bool:
    return isfinite(magnitude) and abs(magnitude) * CUE_STEPS < MOST_STEPS


def _triple(values: Triple, per_unit: int) -> Triple:
    x, y, z = (steps(value, per_unit) / per_unit for value in values)
    return x, y, z


def _rounded_actor(state: ActorState) -> ActorState:
    components, (name, field) = state.components, PITCH
    if is_pitch(pitch := components.get(name, {}).get(field)):
        pitch = steps(pitch, PER_DEGREE) / PER_DEGREE
        components = components | {name: components[name] | {field: pitch}}
    name, field = GAIT
    gait = components.get(name, {}).get(field)
    if isinstance(gait, list) and is_gait(tuple(gait)):
        gait = [*(steps(speed, 1 / CM_A_SECOND) * CM_A_SECOND for speed in gait[:3]), gait[3]]
        components = components | {name: components[name] | {field: gait}}
    return replace(
        state,
        position=_triple(state.position, PER_METRE),
        yaw=steps(state.yaw, PER_DEGREE) / PER_DEGREE,
        components=components,
    )
