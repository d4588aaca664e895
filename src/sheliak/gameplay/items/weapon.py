"""A ranged weapon's numbers, and the rules for its heat, spread and damage."""

from math import atan2, cos, degrees, hypot, radians, sin, tau
from random import Random
from typing import Annotated

from pydantic import Field

from sheliak.abilities import Effect
from sheliak.core import Curve, Tag, TagCounter, Vec3
from sheliak.motion import Montage

from .. import tags
from .fragments import Fragment

_Factor = Annotated[float, Field(ge=0, le=1000)]
_COOLING_STEP = 0.05
_LONGEST_COOLING = 30.0
_TARGET_RADIUS = 0.55
"""Of a disc about as easy to hit as a pawn."""


class Weapon(Fragment):
    """A gun that hits at once, along a line."""

    damage: Annotated[float, Field(ge=0, le=1e6)] = 10.0
    """For each pellet."""
    rounds_per_minute: Annotated[float, Field(ge=0.01, le=6000)] = 600.0
    automatic: bool = True
    """Keeps firing while the input is held."""
    pellets: Annotated[int, Field(ge=1, le=64)] = 1
    """Traces in each shot. Together they use one round."""
    range: Annotated[float, Field(gt=0, le=10_000)] = 150.0
    """Metres, past which it hits nothing."""
    falloff: Curve = Curve(1.0)
    """Distance to a factor on damage."""
    weak_spots: dict[str, _Factor] = Field(default_factory=dict)
    """Hit shape (`head`, `body`) to a factor on damage."""
    effect: Effect | None = None
    """Applied as well as the damage; or in its place, if it reads the caller value `Damage`."""

    magazine: Annotated[int, Field(ge=1, le=100_000)] = 30
    """Rounds between reloads."""
    spare: Annotated[int, Field(ge=0, le=1_000_000)] = 90
    """Rounds that it comes with, besides a full magazine."""
    max_spare: Annotated[int, Field(ge=0, le=1_000_000)] | None = None
    """How many spare rounds pickups may bring it to; by default, `spare`."""
    reload_montage: Montage | None = None
    """The reload completes on its `Event.Reload.Done`; with no montage, at once."""

    spread: Curve = Curve(0.0)
    """Heat to the full cone, in degrees. Heat stops at the last point."""
    heat_per_shot: Curve = Curve(1.0)
    """Heat to the heat that a shot adds."""
    cooling: Curve = Curve(10.0)
    """Heat to the heat lost each second."""
    cooling_delay: _Factor = 0.15
    """Seconds after a shot before it starts to cool."""
    spread_exponent: Annotated[float, Field(gt=0, le=100)] = 1.0
    """Above 1, pellets crowd the centre."""
    aiming_spread: _Factor = 1.0
    """A factor on the cone while aiming."""
    still_spread: _Factor = 1.0
    """A factor on the cone while standing still."""
    crouching_spread: _Factor = 1.0
    """A factor on the cone while crouching."""
    airborne_spread: _Factor = 1.0
    """A factor on the cone while in the air."""

    cue: Tag = tags.SHOT_CUE
    """Sent for each shot."""
    tracer_cue: Tag = tags.TRACER_CUE
    loudness: _Factor = 1.0
    """A factor on how far off a shot is heard."""

    @property
    def most_spare(self) -> int:
        return self.spare if self.max_spare is None else self.max_spare

    @property
    def interval(self) -> float:
        """Seconds from one shot to the next."""
        return 60.0 / self.rounds_per_minute

    def set_up(self, counters: TagCounter) -> None:
        counters.add(tags.MAGAZINE, self.magazine)
        counters.add(tags.SPARE, self.spare)

    def heat_after_shot(self, heat: float) -> float:
        return max(0.0, min(heat + self.heat_per_shot(heat), self.spread[-1][0]))

    def heat_after_rest(self, heat: float, seconds: float) -> float:
        """What is left of the heat this long after the last shot."""
        left = seconds - self.cooling_delay
        if left > 0.0 and heat > 0.0:
            left, cooling = min(left, _LONGEST_COOLING), self.cooling
            steady = cooling[0][1] if len(cooling) == 1 else None
            while left > 0.0 and heat > 0.0:
                rate = cooling(heat) if steady is None else steady
                heat -= rate * (left if left < _COOLING_STEP else _COOLING_STEP)
                left -= _COOLING_STEP
        return 0.0 if heat < 0.0 else heat

    def cone(
        self,
        heat: float,
        *,
        aiming: bool = False,
        still: bool = False,
        crouching: bool = False,
        airborne: bool = False,
    ) -> float:
        """The full cone that pellets leave in, in degrees."""
        return (
            self.spread(heat)
            * (self.aiming_spread if aiming else 1.0)
            * (self.still_spread if still else 1.0)
            * (self.crouching_spread if crouching else 1.0)
            * (self.airborne_spread if airborne else 1.0)
        )

    def deviation(self, cone: float, roll: float) -> float:
        """A pellet's angle from the aim, for a roll from 0 to 1."""
        return float(cone / 2 * roll**self.spread_exponent)

    def scatter(self, aim: Vec3, cone: float, random: Random) -> Vec3:
        """One pellet's direction. `aim` is never vertical, since pitch stops short of it."""
        angle, around = radians(self.deviation(cone, random.random())), tau * random.random()
        x, y, z = aim
        scale = 1.0 / (hypot(y, x) or 1.0)
        right_x, right_y = y * scale, -x * scale
        ahead, aside, across, up = cos(angle), sin(angle), cos(around), sin(around)
        # Up is the cross product of right and the aim.
        way = (
            x * ahead + (right_x * across + right_y * z * up) * aside,
            y * ahead + (right_y * across - right_x * z * up) * aside,
            z * ahead + (right_x * y - right_y * x) * up * aside,
        )
        return tuple.__new__(Vec3, way)

    def damage_per_second(self, distance: float) -> float:
        """About what it does to a body this far off, aimed true and half hot, with no reloads."""
        if distance > self.range:
            return 0.0
        cone = self.spread(self.spread[-1][0] / 2)
        target = 2 * degrees(atan2(_TARGET_RADIUS, distance))
        share = 1.0 if cone <= target else (target / cone) ** (1 / self.spread_exponent)
        return self.damage_at(distance, "body") * self.pellets * share * self.rounds_per_minute / 60

    def damage_at(self, distance: float, part: str) -> float:
        return self.damage * self.falloff(distance) * self.weak_spots.get(part, 1.0)
