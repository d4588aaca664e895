"""Keeps the feet where the matcher put them, under hips that other layers have moved."""

from math import atan2, degrees, exp, sqrt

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

    def pose_legs(self, figure: Figure, weight: float, dt: float) -> None:
        """Lowers the hips if a planted foot could not be reached otherwise."""
        body, locomotion = self._body, self._locomotion
        matcher, back = locomotion.matcher, turn(-locomotion.aim, 0.0)
        positions, rotations = matcher.positions.tolist(), matcher.rotations.tolist()
        ankles, flats, sink = [], [], 0.0
        for side, (leg, planted) in enumerate(zip(body.legs, matcher.contacts, strict=True)):
            # A blend between two clips can leave a toe a little under the ground, or over it.
            height = positions[body.toes[side]][2] - body.toe_height
            pressed = self._pressed[side]
            pressed += (planted - pressed) * (1.0 - exp(-_PRESS_RATE * dt))
            self._pressed[side] = pressed
            x, y, z = locomotion.to_body(positions[leg.end])
            wanted = max(height, 0.0 if planted else _CLEARANCE * body.scale)
            wanted -= min(wanted, _MAX_PRESS * body.scale) * pressed * planted
            ankles.append(ankle := (x, y, z + wanted - height))
            flats.append(clamp(1.0 - 9.0 * wanted / body.scale))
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
