"""The grappling hook, and the anchors that it catches."""

from functools import cached_property
from math import ceil, dist
from typing import ClassVar

from sheliak.abilities import Activation
from sheliak.core import Actor, Component, Handle, Scene, Tag, Vec3, angles_of, direction_of
from sheliak.gameplay import ActorTemplate, Game
from sheliak.motion import Montage
from sheliak.physics import Movement, Physics

from .surroundings import Degrees, Metres, Seconds, Speed, bearing, degrees_between, view_of
from .targeted import Targeted

_OUTSIDE = 0.75
"""How far from the edge a ninja rises past it."""
_ABOVE = 0.4
"""How far its feet clear the roof by."""
_ARRIVED = 0.25
_LEAST_RISE = 1.0
_PITCH_COUNTS = 0.25
"""Looking up or down only chooses between anchors; it never rules one out."""


class GrappleAnchor(Component):
    """Place it on or just above a roof's edge, with its yaw pointing into the roof."""

    authority_only = True

    landing: Metres = 1.2
    """How far in from the edge a ninja is set down."""

    def on_attach(self) -> None:
        anchors = (self.scene.find(_Anchors) or _Anchors(self.scene)).members
        anchors.append(self)
        self.handles.on_close(lambda: anchors.remove(self))

    def map_link(self, position: Vec3, yaw: float) -> tuple[None, Vec3]:
        """Tells a map's checks that its roof can be got to."""
        return None, position + direction_of(yaw) * self.landing

    @cached_property
    def landing_spot(self) -> Vec3:
        return self._roof_at(self.landing)

    @cached_property
    def approach(self) -> Vec3:
        """In the air just off the edge, high enough to swing in from."""
        x, y, _ = self.actor.position - self.actor.forward * _OUTSIDE
        return Vec3(x, y, max(self._roof_at(_ABOVE).z, self.landing_spot.z) + _ABOVE)

    def _roof_at(self, inside: float) -> Vec3:
        point = self.actor.position + self.actor.forward * inside
        physics = self.scene.get(Physics)
        hit = physics.trace(point + Vec3(z=1.5), (0.0, 0.0, -1.0), 3.5, pawns=False)
        return point if hit is None else hit.position


class _Anchors:
    def __init__(self, scene: Scene) -> None:
        self.members: list[GrappleAnchor] = []
        scene.provide(_Anchors, self)


class Grapple(Targeted):
    """Runs its steps, the throw; then the hook flies, and pulls the ninja onto the roof."""

    finds: ClassVar[str] = "anchor"

    reach: Metres = 14.0
    cone: Degrees = 35.0
    """How far to either side of the view an anchor may be."""
    hook: ActorTemplate
    hook_speed: Speed = 45.0
    pull_speed: Speed = 14.0
    pull_montage: Montage | None = None
    vault_speed: Speed = 7.0
    """Over the edge."""
    patience: Seconds = 0.3
    """A ninja who is held up for this long lets go."""
    rope_cue: Tag | None = None
    """Sent on every tick, from the ninja to the hook."""
    catch_cue: Tag | None = None

    def find_target(self, pawn: Actor) -> Actor | None:
        anchors, physics = pawn.scene.find(_Anchors), pawn.scene.get(Physics)
        (yaw, pitch), eye = view_of(pawn), pawn.get(Movement).eye
        best, least = None, float("inf")
        for anchor in anchors.members if anchors else ():
            actor = anchor.actor
            if dist(actor.position, eye) > self.reach:
                continue
            past_edge = (pawn.position - actor.position).dot(actor.forward) > -_OUTSIDE
            if past_edge and anchor.landing_spot.z - pawn.position.z < _LEAST_RISE:
                continue
            # Right under an anchor its bearing means little, but its roof's does.
            aside = degrees_between(bearing(pawn, anchor.landing_spot), yaw)
            off = aside + abs(angles_of(actor.position - eye)[1] - pitch) * _PITCH_COUNTS
            if aside <= self.cone and off < least and physics.clear_line(eye, anchor.approach):
                best, least = actor, off
        return best

    async def run(self, use: Activation) -> None:
        pawn, target = use.avatar, self.take_target(use)
        anchor, movement = target.get(GrappleAnchor), pawn.get(Movement)
        pawn.yaw = bearing(pawn, anchor.landing_spot)
        await use.run_steps(self.steps)
        hook = use.scene.get(Game).spawn(self.hook, movement.eye, pawn.yaw, team=pawn.team)
        use.hold(Handle(hook.destroy))
        await self._throw(use, hook, target.position)
        if self.pull_montage is not None:
            use.play(self.pull_montage)
        # However the pull ends, it must not fling the ninja on at the rope's speed.
        use.hold(Handle(lambda: movement.launch(pawn.forward + Vec3(z=0.5))))
        if await self._pull(use, anchor.approach, self.pull_speed, hook):
            above = anchor.landing_spot + Vec3(z=_ABOVE)
            pawn.yaw = bearing(pawn, above)
            await self._pull(use, above, self.vault_speed, None)
            use.scene.messages.send("Ninja.Grappled", actor=pawn.id, anchor=target.id)

    async def _throw(self, use: Activation, hook: Actor, goal: Vec3) -> None:
        start = hook.position
        ticks = max(ceil(dist(start, goal) / self.hook_speed / use.scene.clock.dt), 1)
        for tick in range(ticks):
            hook.position = start.lerp(goal, (tick + 1) / ticks)
            self._show_rope(use, hook)
            await use.wait()
        if self.catch_cue is not None:
            use.cue(self.catch_cue, position=goal)

    async def _pull(self, use: Activation, goal: Vec3, speed: float, hook: Actor | None) -> bool:
        """False if something is in the way."""
        pawn, dt = use.avatar, use.scene.clock.dt
        movement, nearest, held_up = pawn.get(Movement), float("inf"), 0.0
        while (left := dist(pawn.position, goal)) > _ARRIVED:
            held_up = held_up + dt if left > nearest - 0.1 * speed * dt else 0.0
            if held_up > self.patience:
                return False
            nearest = min(nearest, left)
            velocity = (goal - pawn.position).unit() * min(speed, left / dt)
            movement.launch(velocity + Vec3(z=movement.gravity * dt / 2), dt)
            if hook is not None:
                self._show_rope(use, hook)
            await use.wait()
        return True

    def _show_rope(self, use: Activation, hook: Actor) -> None:
        if self.rope_cue is not None:
            use.cue(self.rope_cue, position=hook.position)
