"""A bot's hands: it turns what its tree wants into the same commands that a human sends."""

from math import atan2, cos, degrees, hypot, inf, radians, sin

from sheliak.ai import Brain, Senses, Target
from sheliak.ai.navigation import Navigator
from sheliak.core import Actor, Command, Component, Tag, Tracer, Triple, Vec3, first_of
from sheliak.physics import Movement

from .. import tags
from ..controllers import IDLE, Controller
from ..health import Health
from ..items.quick_bar import QuickBar
from .skills import Skill

_CHEST = 0.66
"""The height that it aims at, as a share of the target's."""
_ON_TARGET = 7.0
_ERROR_MEMORY = 0.6
_ERROR_RENEWAL = (1 - _ERROR_MEMORY**2) ** 0.5
_FASTEST_TARGET = 20.0
_LONGEST_FLIGHT = 5.0
_EASING = 12.0
"""Each second, a turn covers this many times the angle that is left."""


class Pilot(Component):
    """On a bot's controller. It knows of others only what its `Senses` tell it."""

    authority_only = True

    skill: Skill = Skill()
    fire_input: Tag | None = None
    aim_input: Tag | None = None
    """Held while `aiming`."""

    def on_attach(self) -> None:
        self._controller = self.actor.get(Controller)
        self.senses = self.actor.get(Senses)
        self.pawn: Actor | None = None
        self.firing = False
        """Pull the trigger whenever the aim is near the tracked target."""
        self.aiming = False
        self.holding: tuple[str, ...] = ()
        """Inputs to keep down, whatever it tracks."""
        self.shot_flight = (0.0, 0.0)
        """The seconds that its shot will fly and the metres that it will fall, to aim off for."""
        self.stance: tuple[float, float] | None = None
        """A yaw and pitch to take whatever it tracks, as for a throw. It holds its fire."""
        self.off_aim = 0.0
        """How far the last command's view was from where it wants to look."""
        self.reach = inf
        """How far the weapon in hand is of use."""
        self.charge: tuple[float, float] | None = None
        """A world direction to walk in, whatever its navigator would steer round."""
        self.switched_at = -inf
        self.look_at: Triple | None = None
        """Where to look while it tracks no one; None looks where it walks."""
        self._tracked: Target | None = None
        self._seen = (0.0, 0.0, 0.0, 0.0)
        self._velocity = (0.0, 0.0)
        self._error = (0.0, 0.0)
        self._taps: tuple[str, ...] = ()
        self._screened: bool | None = None
        self.flying: bool = False
        """A launch pad has thrown it. It presses nothing but the trigger until it lands."""
        self.noticed: dict[Actor, float] = {}
        """When it noticed each live grenade."""
        self.bare_until: dict[Actor, float] = {}
        """Until when it takes each pickup to be gone."""
        self._random = self.scene.random["aim"]
        self._controller.pilot = self._command
        self.handles.add(self._controller.possessed.connect(self._board))
        self.handles.add(self.senses.updated.connect(self._observe))
        self.listen("Death.Started", lambda death: self._on_death(death.actor))
        self.listen("LaunchPad.Used", lambda launch: self._on_launch(launch.actor))
        self.listen("Match.Reset", lambda _: self.bare_until.clear())
        self._board(self._controller.pawn)

    def on_detach(self) -> None:
        self._controller.pilot = None

    def tap(self, tag: str) -> None:
        """Press and release an input in the next command."""
        if tag not in self._taps:
            self._taps += (tag,)

    def track(self, target: Target | None) -> None:
        """Aim at a sensed target for as long as it is known."""
        if target is not self._tracked:
            self._tracked, self._velocity = target, (0.0, 0.0)
            if target is not None:
                self._note(target)
                self._screened = None
                spread = self.skill.aim_error
                self._error = (
                    self._random.gauss(0.0, 1.5 * spread),
                    self._random.gauss(0.0, spread),
                )

    def has_reacted_to(self, target: Target) -> bool:
        """Whether the target has been in sight for the bot's reaction time."""
        since = target.visible_since
        return since is not None and self.scene.clock.now - since >= self.skill.reaction_time - 1e-6

    def _on_death(self, actor_id: int) -> None:
        if self.pawn is not None and self.pawn.id == actor_id:
            self._board(None)

    def _on_launch(self, actor_id: int) -> None:
        if self.pawn is not None and self.pawn.id == actor_id and not self.flying:
            self.flying = True
            self._flight = self.start(self._land())

    async def _land(self) -> None:
        await first_of(self.movement.landed.wait(), self.scene.clock.wait(_LONGEST_FLIGHT))
        self.flying = False
        self.navigator.replan()

    def _board(self, pawn: Actor | None) -> None:
        brain = self.actor.find(Brain)
        if brain is not None:
            brain.stop()
        if self.pawn is not None:
            self.navigator.stop()
        if self.flying:
            self.flying = False
            self._flight.close()
        self.noticed = {}
        self.pawn = self.senses.body = pawn
        self.firing, self.look_at, self._tracked, self._taps = False, None, None, ()
        self.aiming, self.stance, self.reach = False, None, inf
        if pawn is not None:
            self.navigator: Navigator = pawn.get(Navigator)
            self.health = pawn.find(Health)
            self.bar = pawn.find(QuickBar)
            self.movement = movement = pawn.get(Movement)
            self.eye_height = movement.height - movement.eye_depth
            if brain is not None:
                brain.restart()
                self._controller.note_goal()

    def _note(self, target: Target) -> None:
        x, y, z = target.position
        body = target.actor.find(Movement) if target.visible else None
        self._seen = (x, y, z + _CHEST * (body.current_height if body else 1.8), target.time)

    def _is_screened(self) -> bool:
        """Whether a teammate stands in the line of fire."""
        pawn, eye = self.pawn, self.movement.eye
        x, y, z, _ = self._seen
        x, y, z = x - eye[0], y - eye[1], z - eye[2]
        if pawn is None or pawn.team is None or not (length := hypot(x, y, z)):
            return False
        scale = 1.0 / length
        way = (x * scale, y * scale, z * scale)
        hit = self.scene.get(Tracer).trace(eye, way, length, ignore=pawn)
        return hit is not None and hit.actor is not None and hit.actor.team == pawn.team

    def _observe(self, _senses: Senses) -> None:
        target = self._tracked
        if target is None or not target.visible:
            self._velocity = (0.0, 0.0)
            return
        x, y, _, then = self._seen
        self._note(target)
        self._screened = None
        if (elapsed := target.time - then) > 0.0:
            speed = ((self._seen[0] - x) / elapsed, (self._seen[1] - y) / elapsed)
            self._velocity = speed if hypot(*speed) < _FASTEST_TARGET else (0.0, 0.0)
        # The error wanders instead of jumping, as a hand's does.
        spread, gauss = self.skill.aim_error * _ERROR_RENEWAL, self._random.gauss
        self._error = (
            self._error[0] * _ERROR_MEMORY + gauss(0.0, spread),
            self._error[1] * _ERROR_MEMORY + gauss(0.0, 0.6 * spread),
        )

    def _command(self, dt: float) -> Command:
        pawn = self.pawn
        if pawn is None:
            return IDLE
        controller, skill = self._controller, self.skill
        yaw, pitch = controller.yaw, controller.pitch
        walk_x, walk_y, jump = self.navigator._steering()
        if self.charge:
            walk_x, walk_y = self.charge
        tracking = self._tracked is not None and self.stance is None
        if self.stance is not None:
            want_yaw, want_pitch = self.stance
        elif tracking:
            x, y, z, seen_at = self._seen
            # Shots are traced before this tick's movement, so aim at where the last tick left it.
            ahead, (flight, fall) = self.scene.clock.now - dt - seen_at, self.shot_flight
            ahead = (ahead if ahead < 0.2 else 0.2) - skill.tracking_lag + flight
            (speed_x, speed_y), (off_yaw, off_pitch) = self._velocity, self._error
            aim = (x + speed_x * ahead, y + speed_y * ahead, z + fall)
            want_yaw, want_pitch = _angles_to(pawn.position, self.eye_height, aim)
            want_yaw += off_yaw
            want_pitch += off_pitch
        elif self.look_at is not None:
            want_yaw, want_pitch = _angles_to(pawn.position, self.eye_height, self.look_at)
        elif walk_x or walk_y:
            want_yaw, want_pitch = degrees(atan2(-walk_x, walk_y)), 0.0
        else:
            want_yaw, want_pitch = yaw, pitch

        turn, tilt = (want_yaw - yaw + 180.0) % 360.0 - 180.0, want_pitch - pitch
        off = hypot(turn, tilt)
        if off:
            share, most = skill.turn_speed * dt / off, _EASING * dt
            if tracking or most > 1.0:
                most = 1.0
            if share > most:
                share = most
            yaw += turn * share
            pitch += tilt * share
            off *= 1.0 - share
        self.off_aim = off

        taps, self._taps = self._taps, ()
        if self.flying:
            taps, walk_x, walk_y = (), 0.0, 0.0
        elif jump > 0.0:
            taps += (tags.JUMP,)
        held = self.holding
        if tracking:
            if self.aiming and self.aim_input:
                held += (self.aim_input,)
            if self.firing and off < _ON_TARGET and self.fire_input:
                if self._screened is None:
                    self._screened = self._is_screened()
                if not self._screened:
                    held += (self.fire_input,)
        angle = radians(yaw)
        cosine, sine = cos(angle), sin(angle)
        return Command(
            (walk_x * cosine + walk_y * sine, walk_y * cosine - walk_x * sine),
            yaw,
            pitch,
            None,
            held,
            taps,
        )


def _angles_to(feet: Vec3, eye_height: float, point: Triple) -> tuple[float, float]:
    x, y = point[0] - feet[0], point[1] - feet[1]
    rise = point[2] - feet[2] - eye_height
    return degrees(atan2(-x, y)), degrees(atan2(rise, hypot(x, y)))
