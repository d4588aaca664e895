"""Keeps the feet where the matcher put them, under hips that other layers have moved."""

from math import atan2, degrees, dist, exp, sqrt

from ..core import Triple
from .humanoid import LEG_STRETCH, Figure, Humanoid
from .locomotion import Locomotion
from .scalar import clamp, lerp, multiply, nlerp, place, rotate, turn

_PRESS_RATE, _MAX_PRESS = 60.0, 0.02
_MAX_SINK = 0.08
# A foot that is not planted is at least this far off the ground.
_CLEARANCE = 0.005


class Footing:
    def __init__(self, body: Humanoid, locomotion: Locomotion) -> None:
        self._body, self._locomotion = body, locomotion
        self._sink = 0.0
        self._pressed = [0.0, 0.0]
        self._spots: list[tuple[float, float] | None] = [None, None]

    def pose_legs(self, figure: Figure, weight: float, dt: float) -> None:
        """Lowers the hips if a planted foot could not be reached otherwise."""
        body, locomotion = self._body, self._locomotion
        matcher, back = locomotion.matcher, turn(-locomotion.aim, 0.0)
        positions, rotations = matcher.positions.tolist(), matcher.rotations.tolist()
        ankles, flats, sink = [], [], 0.0
        for side, (leg, planted) in enumerate(zip(body.legs, matcher.contacts, strict=True)):
            toe_x, toe_y, toe_z = positions[body.toes[side]]
            to_x, to_y, to_z = self._ground(side, (toe_x, toe_y, toe_z), planted, dt)
            x, y, z = positions[leg.end]
            ankle = locomotion.to_body((x + to_x - toe_x, y + to_y - toe_y, z + to_z - toe_z))
            ankles.append(ankle)
            flats.append(clamp(1.0 - 9.0 * (to_z - body.toe_height) / body.scale))
            if planted:
                x, y, z = figure.locate(leg.root)
                length = (leg.upper + leg.lower) * LEG_STRETCH
                room = length * length - (x - ankle[0]) ** 2 - (y - ankle[1]) ** 2
                sink = max(sink, z - ankle[2] - sqrt(max(room, 0.0)))
        self._sink = max(min(sink, _MAX_SINK * body.scale), self._sink * exp(-9.0 * dt))
        hips = body.torso[0]
        x, y, z = figure.positions[hips]
        figure.positions[hips] = (x, y, z - self._sink * weight)

        for leg, toe, ankle, flat in zip(body.legs, body.toes, ankles, flats, strict=True):
            # The way that the matched knee sticks out, or its front if it is all but straight.
            line = lerp(
                positions[leg.root], positions[leg.end], leg.upper / (leg.upper + leg.lower)
            )
            (x, y, z), (kx, ky, kz) = line, positions[leg.middle]
            front = place((kx - x, ky - y, kz - z), rotations[leg.root], (0.0, 0.02, 0.0))
            knee = rotate(back, front)
            figure.reach(leg, ankle, multiply(back, rotations[leg.end]), knee, weight)
            figure.follow(toe)
            x, y, _ = rotate(figure.rotations[leg.end], (1.0, 0.0, 0.0))
            level = turn(degrees(atan2(y, x)), 0.0)
            figure.rotations[toe] = nlerp(figure.rotations[toe], level, flat * weight)

    def _ground(self, side: int, toe: Triple, planted: bool, dt: float) -> Triple:
        """Where a toe belongs. A blend, or a leg at full stretch, can leave it a little off."""
        scale, floor = self._body.scale, self._body.toe_height
        x, y, z = toe
        self._pressed[side] += (planted - self._pressed[side]) * (1.0 - exp(-_PRESS_RATE * dt))
        spot, self._spots[side] = self._spots[side], None
        if not planted:
            return x, y, max(z, floor + _CLEARANCE * scale)
        if spot is None or dist(spot, (x, y)) > _MAX_PRESS * scale:
            spot = (x, y)
        self._spots[side] = spot
        height = max(z - floor, 0.0)
        return (*spot, floor + height - min(height, _MAX_PRESS * scale) * self._pressed[side])
