"""Where the feet go. A planted foot is fixed to the ground, so it cannot slide in any direction."""

from math import atan2, cos, degrees, exp, hypot, pi, radians, sin

from ..scalar import Spring, clamp, smoothstep
from ..stride import MOVING_SPEED, RUN_SPEED, WALK_SPEED, aheadness, cadence_at
from ..style import AnimationStyle

# How far a planted foot may get from its place under the body before it must lift, or pivot.
MAX_TRAIL = 0.6
MAX_TWIST = 55.0
# How far off a standing foot may be without a step to put it right.
SETTLED_DISTANCE = 0.05
SETTLED_TWIST = 10.0

Spot = tuple[float, float, float]
"""A foot's place on the ground in the body's frame: right, forward and yaw."""

_STANDING: tuple[Spot, Spot] = ((-0.15, 0.12, 9.0), (0.15, 0.12, -9.0))
_BRACED: tuple[Spot, Spot] = ((-0.15, 0.27, -4.0), (0.23, -0.05, -36.0))


class Foot:
    """The ball of a foot, in the body's frame, for a body of the standard size."""

    __slots__ = ("height", "lifted_from", "pitch", "planted", "swing", "x", "y", "yaw")

    def __init__(self, spot: Spot) -> None:
        self.x, self.y, self.yaw = self.lifted_from = spot
        self.height = self.pitch = self.swing = 0.0
        self.planted = True


class Gait:
    """Steps in any direction, and on the spot when the body has turned or stopped mid-stride."""

    def __init__(self, scale: float, style: AnimationStyle) -> None:
        self.style = style
        self.phase = 0.0
        """The left foot lands at 0 and the right at 0.5."""
        self.cadence = 0.0
        """Cycles a second, while it steps."""
        self.heading = 0.0
        """How far the legs are turned towards the line of travel."""
        self.feet = (Foot(_STANDING[0]), Foot(_STANDING[1]))
        self.pace = 0.0
        """Its speed, smoothed, for a body of the standard size."""
        self.resting = True
        self.max_trail = MAX_TRAIL
        self._scale = scale
        self._heading = Spring(16.0)
        self._backwards = False
        self._vx = self._vy = 0.0

    def stand(self, braced: float) -> None:
        """Put both feet in their places at once."""
        left, right = self._homes(braced, 0.0)
        self.feet = (Foot(left), Foot(right))

    def update(
        self, dt: float, vx: float, vy: float, turned: float, crouch: float, braced: float
    ) -> None:
        """Follow a body that has moved at this velocity and turned by `turned` degrees."""
        scale = self._scale
        vx, vy = vx / scale, vy / scale
        ease = 1.0 - exp(-20.0 * dt)
        self._vx += (vx - self._vx) * ease
        self._vy += (vy - self._vy) * ease
        speed = hypot(vx, vy)
        # Smoothed apart from the velocity, so that reversing does not pass through standing.
        pace = self.pace = self.pace + (speed - self.pace) * ease
        moving = smoothstep(pace / WALK_SPEED)
        self.heading = self._heading.follow(self._heading_for(vx, vy, speed), dt)
        homes = self._homes(braced, moving)
        self._drag(vx * dt, vy * dt, turned, homes)
        self.resting = speed < MOVING_SPEED and not turned and self._settled(homes)
        if self.resting:
            for foot in self.feet:
                foot.pitch -= foot.pitch * ease
            return

        ahead = aheadness(pace, self._vy)
        travelling = cadence_at(pace, self._vy, crouch)
        cadence = self.cadence = 1.9 + (travelling - 1.9) * smoothstep(pace / 0.6)
        contact = 0.72 + 0.16 * ahead - 0.16 * crouch
        duty = min(0.56, contact * cadence / pace) if pace else 0.56
        running = smoothstep((pace - WALK_SPEED) / (RUN_SPEED - WALK_SPEED)) * (1.0 - 0.8 * crouch)
        lift = 0.05 + 0.04 * moving + running * (0.1 + 0.2 * ahead) * self.style.lift
        lead = 0.4 * duty / cadence
        follow_through = 0.3 * (1.0 - duty) / cadence * min(1.0, 6.0 / max(pace, 1.0))
        step = min(cadence * dt, 0.45)

        for side, foot in enumerate(self.feet):
            hx, hy, home_yaw = homes[side]
            phase = (self.phase + 0.5 * side) % 1.0
            if foot.planted:
                trailing = hypot(foot.x - hx, foot.y - hy) > self.max_trail
                if trailing or duty <= phase + step < 0.9:
                    foot.planted, foot.swing = False, 0.0
                    # Back to where it stood last frame, since this frame's move is the swing's.
                    foot.lifted_from = (foot.x + vx * dt, foot.y + vy * dt, foot.yaw)
                else:
                    pitch = -42.0 * smoothstep((hy - foot.y - 0.08) / 0.5)
            if not foot.planted:
                landing = phase + step >= 1.0
                s = 1.0 if landing else foot.swing + (1.0 - foot.swing) * step / (1.0 - phase)
                foot.swing = s
                x, y, yaw = foot.lifted_from
                share = smoothstep(s)
                # The foot leaves and meets the ground moving with it, not with the body.
                drift = -follow_through * s * (1.0 - s) * (1.0 - 2.0 * s)
                foot.x = x + (hx + self._vx * lead - x) * share + self._vx * drift
                foot.y = y + (hy + self._vy * lead - y) * share + self._vy * drift
                foot.yaw = yaw + (home_yaw - yaw) * share
                arc = sin(pi * s)
                foot.height = lift * arc * (1.0 + 0.9 * running * ahead * (0.5 - s))
                pitch = -(22.0 + 75.0 * running * ahead) * moving * smoothstep(1.25 - 1.6 * s)
                if landing:
                    foot.planted, foot.height = True, 0.0
            foot.pitch += (pitch - foot.pitch) * (1.0 - exp(-35.0 * dt))
        self.phase = (self.phase + step) % 1.0

    def _heading_for(self, vx: float, vy: float, speed: float) -> float:
        if speed < MOVING_SPEED:
            return 0.0
        angle = degrees(atan2(-vx, vy))
        # The gap between the two limits keeps a strafe from flickering into a backpedal.
        self._backwards = abs(angle) > (100.0 if self._backwards else 118.0)
        if self._backwards:
            angle -= 180.0 if angle > 0.0 else -180.0
        return clamp(0.78 * angle, -70.0, 70.0) * clamp(speed / WALK_SPEED)

    def _homes(self, braced: float, moving: float) -> list[Spot]:
        """Where each foot belongs: apart when standing, near the line of travel when moving."""
        c, s = cos(radians(self.heading)), sin(radians(self.heading))
        homes = []
        for out, (x, y, yaw), (bx, by, byaw) in zip((-1.0, 1.0), _STANDING, _BRACED, strict=True):
            x, y, yaw = x + (bx - x) * braced, y + (by - y) * braced, yaw + (byaw - yaw) * braced
            x, y = x + (0.095 * out - x) * moving, y + (0.09 - y) * moving
            yaw += (-4.0 * out - yaw) * moving
            x, yaw = x + self.style.stance * out, yaw - self.style.toe_out * out
            homes.append((x * c - y * s, x * s + y * c, yaw + self.heading))
        return homes

    def _drag(self, dx: float, dy: float, turned: float, homes: list[Spot]) -> None:
        """Leave planted feet where they are in the world."""
        for foot, home in zip(self.feet, homes, strict=True):
            if not foot.planted:
                continue
            if turned:
                # Past the limit a foot pivots with the body, or a fast turn would knot the legs.
                twist = foot.yaw - home[2]
                limit = max(MAX_TWIST, abs(twist))
                angle = clamp(twist - turned, -limit, limit) - twist
                c, s = cos(radians(angle)), sin(radians(angle))
                foot.x, foot.y = foot.x * c - foot.y * s, foot.x * s + foot.y * c
                foot.yaw += angle
            foot.x -= dx
            foot.y -= dy

    def _settled(self, homes: list[Spot]) -> bool:
        return all(
            foot.planted
            and hypot(foot.x - x, foot.y - y) < SETTLED_DISTANCE
            and abs(foot.yaw - yaw) < SETTLED_TWIST
            for foot, (x, y, yaw) in zip(self.feet, homes, strict=True)
        )
