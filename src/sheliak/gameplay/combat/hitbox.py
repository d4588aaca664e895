"""Hitboxes: shapes that hurt whomever they pass through, on a limb or on a projectile."""

from collections.abc import Iterator
from math import ceil, cos, dist, hypot, radians, sin
from typing import Annotated, ClassVar, NamedTuple

from pydantic import Field

from sheliak.abilities import Effect, World
from sheliak.content import Definition
from sheliak.core import Actor, Cue, Sockets, Tag, Triple, Vec3, angles_of, wrap_angle
from sheliak.physics import Movement

from .. import tags
from ..damage import Hits
from ..items.definitions import Item
from .attacks import Credit, knock, middle_of

_Metres = Annotated[float, Field(ge=-100, le=100)]
_Offset = tuple[_Metres, _Metres, _Metres]
_STRIDE = 0.25
"""A sweep moves by this share of the two radii at a time, so it misses under 1 % of a graze."""
_MOST_STRIDES = 2048


class Pose(NamedTuple):
    """What a hitbox rides on. It only turns about the vertical."""

    origin: Vec3
    yaw: float

    def place(self, offset: Triple) -> Vec3:
        right, forward, up = offset
        c, s = cos(radians(self.yaw)), sin(radians(self.yaw))
        x, y, z = self.origin
        return Vec3(x + right * c - forward * s, y + right * s + forward * c, z + up)

    def toward(self, other: "Pose", share: float) -> "Pose":
        yaw = self.yaw + wrap_angle(other.yaw - self.yaw) * share
        return Pose(self.origin.lerp(other.origin, share), yaw)


class Touch(NamedTuple):
    share: float
    """How far through the sweep it came."""
    victim: Actor
    point: Vec3
    """On the victim's axis."""


class Hitbox(Definition):
    """A ball at `offset`, or a capsule from there to `end`, and what it does to a victim."""

    asset_type: ClassVar[str] = "hitboxes"

    radius: Annotated[float, Field(gt=0, le=100)] = 0.5
    offset: _Offset = (0.0, 0.0, 0.0)
    """Right, forward and up from the socket, or else from the actor's position."""
    end: _Offset | None = None
    socket: Annotated[str, Field(min_length=1, max_length=64)] | None = None
    damage: Annotated[float, Field(ge=0, le=1e6)] = 10.0
    effect: Effect | None = None
    """Applied as well as the damage; or in its place, if it reads the caller value `Damage`."""
    extra_effects: Annotated[tuple[Effect, ...], Field(max_length=16)] = ()
    """Applied after the damage."""
    knock_back: Annotated[float, Field(ge=0, le=100)] = 0.0
    spares: Annotated[tuple[Tag, ...], Field(max_length=16)] = ()
    """It passes through a pawn that holds any of these."""
    item: Item | None = None
    """What its damage is put down to; by default, the item that granted the ability."""
    cue: Tag | None = None
    """Sent for each victim."""

    @property
    def reach(self) -> float:
        """How far it extends from what it rides on, seen from above."""
        return max(hypot(x, y) for x, y, _ in (self.offset, self.end or self.offset)) + self.radius

    def pose_on(self, actor: Actor) -> Pose:
        if self.socket is None:
            return Pose(actor.position, actor.yaw)
        position, facing = actor.get(Sockets).socket(self.socket)
        return Pose(position, angles_of(facing)[0] if facing.x or facing.y else actor.yaw)

    def touches(self, victim: Actor, before: Pose, after: Pose) -> Iterator[Touch]:
        """Each place where it overlaps a pawn on its way between two poses, earliest first."""
        body, (x, y, z) = victim.get(Movement), victim.position
        low, high = z + body.radius, z + max(body.current_height - body.radius, body.radius)
        near = self.radius + body.radius
        arc = radians(abs(wrap_angle(after.yaw - before.yaw))) * (self.reach - self.radius)
        travel = dist(before.origin, after.origin) + arc
        strides = min(ceil(travel / (near * _STRIDE)), _MOST_STRIDES)
        for stride in range(strides + 1):
            share = stride / strides if strides else 1.0
            pose = before.toward(after, share)
            start, end = pose.place(self.offset), pose.place(self.end or self.offset)
            own, other = _nearest(start, end, x, y, low, high)
            if dist(own, other) <= near:
                yield Touch(share, victim, other)


class LiveHitbox:
    """One swing or one flight of a hitbox. It hurts each pawn once, and none through a wall."""

    def __init__(self, hitbox: Hitbox, carrier: Actor, credit: Credit) -> None:
        self.hitbox, self.carrier, self.credit = hitbox, carrier, credit
        self._done = [carrier, credit.pawn]

    def sweep(self, before: Pose, after: Pose) -> list[Touch]:
        """The new victims between two poses, in the order that it meets them."""
        from sheliak.physics import Physics

        hitbox, carrier = self.hitbox, self.carrier
        physics = carrier.scene.get(Physics)
        length = max(hypot(*hitbox.offset), hypot(*hitbox.end or hitbox.offset))
        bound = dist(before.origin, after.origin) / 2 + length + hitbox.radius
        body = carrier.find(Movement)
        # A limb may poke through a wall, so it is the body that must have a clear line.
        anchors = () if body is None else (middle_of(carrier), body.eye)
        found = []
        for victim in physics.overlap_sphere(before.origin.lerp(after.origin, 0.5), bound):
            for touch in hitbox.touches(victim, before, after) if self.wants(victim) else ():
                starts = anchors or (before.origin.lerp(after.origin, touch.share),)
                if any(physics.clear_line(start, touch.point) for start in starts):
                    found.append(touch)
                    break
        return sorted(found, key=lambda touch: touch.share)

    def wants(self, pawn: Actor) -> bool:
        scene = self.carrier.scene
        if pawn in self._done or not scene.get(Hits).may_hurt(self.carrier, pawn):
            return False
        system = scene.get(World).system_of(pawn)
        return system is None or not system.tags.has_any(self.hitbox.spares)

    def hurt(self, victim: Actor, point: Vec3, away: Vec3) -> None:
        """A victim that is immune now has dodged this swing for good."""
        hitbox, credit, scene = self.hitbox, self.credit, self.carrier.scene
        self._done.append(victim)
        system, hits = scene.get(World).system_of(victim), scene.get(Hits)
        if system is not None and tags.DAMAGE_IMMUNE in system.tags:
            return
        place = point - away * victim.get(Movement).radius
        item = credit.item if hitbox.item is None else hitbox.item.id
        main = (hitbox.effect,) if hitbox.damage or hitbox.effect is not None else ()
        for index, effect in enumerate((*main, *hitbox.extra_effects)):
            hits.deal(
                victim,
                hitbox.damage,
                credit.system,
                effect=effect,
                extra=index >= len(main),
                item=item,
                position=place,
                direction=away,
            )
        knock(victim, away, hitbox.knock_back)
        by = None if credit.pawn is None else credit.pawn.id
        scene.messages.send("Hitbox.Hit", actor=victim.id, instigator=by, hitbox=hitbox.id or None)
        if hitbox.cue is not None:
            scene.cues.send(Cue(hitbox.cue, "executed", victim.id, by, place, -away))


def _nearest(
    start: Vec3, end: Vec3, x: float, y: float, low: float, high: float
) -> tuple[Vec3, Vec3]:
    """The nearest points of a segment and of an upright one."""
    line = end - start
    level, whole = line.x * line.x + line.y * line.y, line.dot(line)
    share = ((x - start.x) * line.x + (y - start.y) * line.y) / level if level > 1e-12 else 0.0
    height = start.z + line.z * min(max(share, 0.0), 1.0)
    other = Vec3(x, y, min(max(height, low), high))
    share = (other - start).dot(line) / whole if whole > 1e-12 else 0.0
    own = start + line * min(max(share, 0.0), 1.0)
    return own, Vec3(x, y, min(max(own.z, low), high))
