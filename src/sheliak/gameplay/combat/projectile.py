"""Projectiles: points that fly, bounce and burst. One system moves all of a scene's."""

import logging
from collections.abc import Sequence
from math import atan2, degrees, hypot
from typing import Annotated, Literal

from pydantic import Field

from sheliak.abilities import Effect
from sheliak.core import (
    Actor,
    Component,
    Cue,
    Hit,
    Message,
    Scene,
    Signal,
    Tag,
    TickStage,
    Tracer,
    Vec3,
    angles_of,
)

from ..damage import Hits
from .attacks import Credit
from .blast import Blast
from .hitbox import Hitbox, LiveHitbox, Pose

log = logging.getLogger("sheliak.combat")

_Seconds = Annotated[float, Field(ge=0, le=3600)]
_SKIN = 0.02
"""How far it keeps from what it touches."""
_DOWN = (0.0, 0.0, -1.0)
_HEADROOM = 0.3
"""How far a platform may rise in a tick and still carry it."""
_MOST_BOUNCES = 4
_SOFTEST_BOUNCE = 1.5
"""Meeting a surface slower than this, in m/s, it slides."""


class Projectile(Component):
    """Every move is traced, so it passes through nothing at any speed. It never hits its thrower.

    To *burst* is to set off the actor's `Blast`, if it has one, and go.
    """

    authority_only = True

    gravity: Annotated[float, Field(ge=0, le=200)] = 22.0
    """In m/s². At 0 it flies straight."""
    bounce: Annotated[float, Field(ge=0, le=1)] = 0.3
    """The share of its speed into a surface that it leaves with."""
    friction: Annotated[float, Field(ge=0, le=10)] = 0.6
    """The speed along a surface that it loses for each m/s that the surface pushes back."""
    on_level: Literal["bounce", "stick", "burst"] = "burst"
    """What it does when it meets the level."""
    on_pawn: Literal["bounce", "pass", "burst"] = "burst"
    """What it does when it meets a pawn."""
    fuse: _Seconds | None = None
    """It bursts this long after it is made."""
    impact_fuse: _Seconds | None = None
    """Or this long after it first hits anything, if that is sooner."""
    lifetime: _Seconds = 10.0
    """After this it goes quietly."""
    damage: Annotated[float, Field(ge=0, le=1e6)] = 0.0
    """To the first pawn that it hits."""
    weak_spots: dict[str, Annotated[float, Field(ge=0, le=1000)]] = {}  # noqa: RUF012
    """Hit shape (`head`, `body`) to a factor on damage."""
    effect: Effect | None = None
    """Applied as well as the damage; or in its place, if it reads the caller value `Damage`."""
    hitbox: Hitbox | None = None
    """Carried along its path, to hurt the pawns that it touches. The level still meets a point."""
    impact_cue: Tag | None = None
    trail_cue: Tag | None = None
    """Sent where it is, every `trail_interval`."""
    trail_interval: _Seconds = 0.05

    def on_attach(self) -> None:
        now = self.scene.clock.now
        self.velocity = Vec3()
        self.credit = Credit()
        self.stuck = False
        self.impacted: Signal[Hit] = Signal()
        self._bursts_at = None if self.fuse is None else now + self.fuse
        self._expires_at = now + self.lifetime
        self._trail_at = now
        self._struck = False
        self._live: LiveHitbox | None = None
        self._had_headroom = False
        flock = self.scene.find(_Flock) or _Flock(self.scene)
        flock.members += (self,)
        self.handles.on_close(lambda: flock.remove(self))

    @property
    def fuse_left(self) -> float | None:
        return None if self._bursts_at is None else max(self._bursts_at - self.scene.clock.now, 0.0)

    @property
    def blast_radius(self) -> float:
        blast = self.actor.find(Blast)
        return 0.0 if blast is None else blast.radius

    def threatens(self, pawn: Actor) -> bool:
        """Whether the rules of teams let it hurt this pawn."""
        return self.scene.get(Hits).may_hurt(self.actor, pawn)

    def burst(self) -> None:
        if not self.actor.destroyed:
            if blast := self.actor.find(Blast):
                blast.detonate(self.credit)
            self.actor.destroy()

    def _advance(self, tracer: Tracer, dt: float) -> None:
        actor, clock, cues = self.actor, self.scene.clock, self.scene.cues
        start = actor.position
        if not self.stuck:
            self._ride(tracer)
            self._fly(tracer, dt)
            x, y, z = place = actor.position
            self._had_headroom = tracer.clear_line((x, y, z + _HEADROOM), place)
        if self._bursts_at is not None and clock.tick >= clock.tick_at(self._bursts_at):
            self.burst()
        elif clock.now >= self._expires_at:
            actor.destroy()
        elif self.trail_cue is not None and cues.watched and clock.now >= self._trail_at:
            self._trail_at = clock.now + self.trail_interval
            # The window draws it between its last two places.
            cues.send(Cue(self.trail_cue, position=start))

    def _ride(self, tracer: Tracer) -> None:
        """Get on top of a platform that has risen through it since the last tick."""
        if self._had_headroom:
            x, y, z = self.actor.position
            if hit := tracer.trace((x, y, z + _HEADROOM), _DOWN, _HEADROOM, pawns=False):
                self.actor.position = hit.position + Vec3(z=min(_SKIN, hit.distance))

    def _fly(self, tracer: Tracer, dt: float) -> None:
        actor, pawns = self.actor, self.on_pawn != "pass"
        # Half of gravity on each side of the move makes the arc exact at any tick rate.
        fall = (0.0, 0.0, -self.gravity * dt / 2)
        self.velocity += fall
        for _ in range(_MOST_BOUNCES):
            start, speed = actor.position, hypot(*self.velocity)
            if speed * dt < 1e-6:
                break
            way = self.velocity * (1.0 / speed)
            hit = tracer.trace(start, way, speed * dt, ignore=self.credit.pawn, pawns=pawns)
            if self.hitbox is not None and self._carry(self.hitbox, way, speed * dt, hit):
                return
            if hit is None:
                actor.position = start + self.velocity * dt
                x, y, _ = way
                if x or y:
                    actor.yaw = degrees(atan2(-x, y)) % 360.0
                break
            dt -= hit.distance / speed
            # It may be inside a pawn that walked into it: meet one at most in a tick.
            pawns = pawns and hit.actor is None
            self._meet(hit, way)
            if self.stuck or actor.destroyed:
                return
        self.velocity += fall

    def _carry(self, hitbox: Hitbox, way: Vec3, distance: float, hit: Hit | None) -> bool:
        """Sweep the hitbox as far as this move gets. True if it burst on a victim."""
        actor, start, yaw = self.actor, self.actor.position, angles_of(way)[0]
        live = self._live = self._live or LiveHitbox(hitbox, actor, self.credit)
        distance = distance if hit is None else max(hit.distance - _SKIN, 0.0)
        for share, victim, point in live.sweep(Pose(start, yaw), Pose(start + way * distance, yaw)):
            live.hurt(victim, point, way)
            if self.on_pawn == "burst":
                place = start + way * (distance * share)
                self._meet(Hit(place, -way, distance * share, victim, "body"), way)
                return True
        # A pawn is a little larger to a trace than to a hitbox.
        if hit is not None and hit.actor is not None and live.wants(hit.actor):
            live.hurt(hit.actor, hit.position, way)
        return False

    def _meet(self, hit: Hit, way: Vec3) -> None:
        actor = self.actor
        normal = hit.normal if hit.normal.dot(way) <= 0.0 else -hit.normal
        actor.position = actor.position + way * max(hit.distance - _SKIN, 0.0)
        into = -self.velocity.dot(normal)
        response = self.on_level if hit.actor is None else self.on_pawn
        if into > _SOFTEST_BOUNCE or response != "bounce":
            self._strike(hit, way, into)
        if response == "burst":
            self.burst()
        elif response == "stick":
            self.stuck, self.velocity = True, Vec3()
        else:
            out = into * self.bounce if into > _SOFTEST_BOUNCE else 0.0
            along = self.velocity + normal * into
            left = max(along.length - self.friction * (into + out), 0.0)
            self.velocity = along.unit() * left + normal * out

    def _strike(self, hit: Hit, way: Vec3, speed: float) -> None:
        scene = self.scene
        if self.impact_fuse is not None:
            due = scene.clock.now + self.impact_fuse
            self._bursts_at = due if self._bursts_at is None else min(self._bursts_at, due)
        harms = self.damage or self.effect is not None
        if harms and hit.actor is not None and not self._struck and self.threatens(hit.actor):
            self._struck, factor = True, self.weak_spots.get(hit.part, 1.0)
            scene.get(Hits).deal(
                hit.actor,
                self.damage * factor,
                self.credit.system,
                effect=self.effect,
                item=self.credit.item,
                weak=factor > 1.0,
                position=hit.position,
                direction=way,
            )
        if self.impact_cue is not None:
            cue = Cue(self.impact_cue, position=hit.position, normal=hit.normal, magnitude=speed)
            scene.cues.send(cue)
        self.impacted.emit(hit)


class _Flock:
    def __init__(self, scene: Scene) -> None:
        self.members: tuple[Projectile, ...] = ()
        self._scene = scene
        scene.provide(_Flock, self)
        scene.handles.add(scene.ticker.add(TickStage.INTERACTIONS, self._advance, "projectiles"))
        scene.handles.add(scene.messages.listen("Match.Reset", self._clear))
        scene.handles.add(scene.messages.listen("Match.Finished", self._clear))
        scene.handles.add(scene.messages.listen("Player.Left", self._disown))

    def remove(self, projectile: Projectile) -> None:
        self.members = tuple(kept for kept in self.members if kept is not projectile)

    def _advance(self, dt: float) -> None:
        for projectile in self.members:
            if projectile.attached and not projectile.actor.destroyed:
                try:
                    projectile._advance(self._scene.get(Tracer), dt)
                except Exception:
                    log.exception("%s failed", projectile)
                    projectile.actor.destroy()

    def _clear(self, _message: object) -> None:
        for projectile in self.members:
            projectile.actor.destroy()

    def _disown(self, leaving: Message) -> None:
        for projectile in self.members:
            if projectile.actor.owner == leaving.player:
                projectile.actor.destroy()


def live_projectiles(scene: Scene) -> Sequence[Projectile]:
    """Oldest first."""
    flock = scene.find(_Flock)
    return () if flock is None else flock.members
