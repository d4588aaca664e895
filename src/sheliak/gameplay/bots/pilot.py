"""A bot's hands: it turns what its tree wants into the same commands that a human sends."""

from math import cos, hypot, inf, log, sin, sqrt, tau

from sheliak.ai import Brain, Senses, Target
from sheliak.ai.navigation import Navigator
from sheliak.core import Actor, Command, CommandError, Component, Tag, Tracer, Triple, first_of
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
_Move = tuple[float, float]
_Tags = tuple[str, ...]


class Pilot(Component):
    """On a bot's controller. It knows of others only what its `Senses` tell it."""

    authority_only = True

    skill: Skill = Skill()
    fire_input: Tag | None = None
    aim_input: Tag | None = None
    """Held while `aiming`."""

    def on_attach(self) -> None:
        from .turning import turn_view  # Loads Numba.

        self._turn_view = turn_view
        self._read_skill()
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
        self._controller._use_pilot(self._command, self._drive)
        self.handles.add(self._controller.possessed.connect(self._board))
        self.handles.add(self.senses.updated.connect(self._observe))
        self.listen("Death.Started", lambda death: self._on_death(death.actor))
        self.listen("LaunchPad.Used", lambda launch: self._on_launch(launch.actor))
        self.listen("Match.Reset", lambda _: self.bare_until.clear())
        self._board(self._controller.pawn)

    def on_detach(self) -> None:
        self._controller._use_pilot(None, None)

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
                spread, (sideways, upward) = self.skill.aim_error, self._two_gaussians()
                self._error = (sideways * (1.5 * spread), upward * spread)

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

    def _read_skill(self) -> None:
        """At each sensing, since a definition's fields are slow to read at each tick."""
        skill = self.skill
        self._turn_speed, self._tracking_lag = skill.turn_speed, skill.tracking_lag

    def _observe(self, _senses: Senses) -> None:
        self._read_skill()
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
        spread, (across, up) = self.skill.aim_error * _ERROR_RENEWAL, self._error
        sideways, upward = self._two_gaussians()
        self._error = (
            across * _ERROR_MEMORY + sideways * spread,
            up * _ERROR_MEMORY + upward * (0.6 * spread),
        )

    def _two_gaussians(self) -> tuple[float, float]:
        """Box and Muller's pair, at a third of the cost of two calls of `gauss`."""
        angle, size = self._random.random() * tau, sqrt(-2.0 * log(1.0 - self._random.random()))
        return cos(angle) * size, sin(angle) * size

    def _command(self, dt: float) -> Command:
        if self.pawn is None:
            return IDLE
        move, yaw, pitch, held, taps = self._decide(self.pawn, dt)
        return Command(move, yaw, pitch, None, held, taps)

    def _drive(self, dt: float) -> None:
        """Does what giving `_command` would. Most ticks change no input, and so need no command."""
        controller = self._controller
        if self.pawn is None:
            controller.give(IDLE)
            return
        move, yaw, pitch, held, taps = self._decide(self.pawn, dt)
        if (steer := controller._steady) is None or taps or held != controller.held:
            controller._give_plain(Command(move, yaw, pitch, None, held, taps))
        else:
            controller.yaw, controller.pitch = yaw, pitch
            steer(move, False)

    def _decide(self, pawn: Actor, dt: float) -> tuple[_Move, float, float, _Tags, _Tags]:
        """A command's move, yaw, pitch, held and pressed."""
        controller, body = self._controller, self.navigator._body
        walk_x, walk_y, jump = (0.0, 0.0, 0.0) if body is None else body.steering()
        if self.charge:
            walk_x, walk_y = self.charge
        # It wants to look along (x, y, z), and then off that by two angles.
        x = z = off_yaw = off_pitch = 0.0
        y, most_share, tracking = 1.0, _EASING * dt, False
        if self.stance is not None:
            off_yaw, off_pitch = self.stance
        elif self._tracked is not None:
            most_share, tracking = 1.0, True
            x, y, z, seen_at = self._seen
            # Shots are traced before this tick's movement, so aim at where the last tick left it.
            ahead, (flight, fall) = self.scene.clock.now - dt - seen_at, self.shot_flight
            ahead = (ahead if ahead < 0.2 else 0.2) - self._tracking_lag + flight
            speed_x, speed_y = self._velocity
            off_yaw, off_pitch = self._error
            feet_x, feet_y, feet_z = pawn.position
            x, y = x + speed_x * ahead - feet_x, y + speed_y * ahead - feet_y
            z = z + fall - feet_z - self.eye_height
        elif self.look_at is not None:
            (x, y, z), (feet_x, feet_y, feet_z) = self.look_at, pawn.position
            x, y, z = x - feet_x, y - feet_y, z - feet_z - self.eye_height
        elif walk_x or walk_y:
            x, y = walk_x, walk_y
        else:
            off_yaw, off_pitch = controller.yaw, controller.pitch

        if taps := self._taps:
            self._taps = ()
        if self.flying:
            taps, walk_x, walk_y = (), 0.0, 0.0
        elif jump > 0.0:
            taps += (tags.JUMP,)
        right, forward, yaw, pitch, off = self._turn_view(
            controller.yaw, controller.pitch, x, y, z, off_yaw, off_pitch,
            self._turn_speed * dt, most_share, walk_x, walk_y,
        )  # fmt: skip
        if not off >= 0.0:
            raise CommandError(f"{self} was told to look or walk where numbers are not finite")
        self.off_aim = off

        held = self.holding
        if tracking:
            if self.aiming and self.aim_input:
                held += (self.aim_input,)
            if self.firing and off < _ON_TARGET and self.fire_input:
                if self._screened is None:
                    self._screened = self._is_screened()
                if not self._screened:
                    held += (self.fire_input,)
        return (right, forward), yaw, pitch, held, taps
