"""Blasts: damage to every pawn near a point that no wall shields."""

from math import dist
from typing import Annotated

from pydantic import Field

from sheliak.abilities import Effect
from sheliak.ai import Perception
from sheliak.core import Actor, Component, Cue, Curve, Tag, Vec3
from sheliak.physics import Movement

from ..damage import Hits
from .attacks import Credit, knock, middle_of

_CLEARANCE = 0.3
"""It bursts this far off the ground, so that a kerb is no cover."""
_UP = (0.0, 0.0, 1.0)


class Blast(Component):
    """A `Projectile` on the same actor sets it off. It hurts its owner, but no teammate."""

    authority_only = True

    radius: Annotated[float, Field(gt=0, le=200)] = 5.0
    damage: Annotated[float, Field(ge=0, le=1e6)] = 100.0
    """At its centre, before `falloff`."""
    falloff: Curve = Curve(((0.0, 1.0), (1.0, 0.0)))
    """The share of the radius at which a body is, to a factor on damage and knock-back."""
    own_damage: Annotated[float, Field(ge=0, le=1000)] = 1.0
    """A factor on the damage to its owner."""
    effect: Effect | None = None
    """Applied as well as the damage; or in its place, if it reads the caller value `Damage`."""
    knock_back: Annotated[float, Field(ge=0, le=100)] = 0.0
    """In m/s."""
    loudness: Annotated[float, Field(ge=0, le=1000)] = 1.0
    cue: Tag | None = None
    """Sent where it goes off."""

    def detonate(self, credit: Credit | None = None) -> None:
        """Burst where the actor is. The actor stays."""
        from sheliak.physics import Physics

        actor, scene, credit = self.actor, self.scene, credit or Credit()
        physics, hits = scene.get(Physics), scene.get(Hits)
        ceiling = physics.trace(actor.position, _UP, 2 * _CLEARANCE, pawns=False)
        centre = actor.position + Vec3(z=_CLEARANCE if ceiling is None else ceiling.distance / 2)
        hurt = []
        for pawn in physics.overlap_sphere(centre, self.radius):
            middle = middle_of(pawn)
            points = (middle, pawn.get(Movement).eye)
            if not hits.may_hurt(actor, pawn) or not any(
                physics.clear_line(centre, point) for point in points
            ):
                continue
            factor = max(self.falloff(_gap(centre, pawn) / self.radius), 0.0)
            own = pawn is credit.pawn or (pawn.owner is not None and pawn.owner == actor.owner)
            away = (middle - centre).unit()
            hits.deal(
                pawn,
                self.damage * factor * (self.own_damage if own else 1.0),
                credit.system,
                effect=self.effect,
                item=credit.item,
                position=middle,
                direction=away,
            )
            knock(pawn, away, self.knock_back * factor)
            hurt.append(pawn.id)
        scene.messages.send(
            "Blast", actor=actor.id, player=actor.owner, position=actor.position, victims=hurt
        )
        if self.cue is not None:
            scene.cues.send(Cue(self.cue, position=actor.position, normal=_UP))
        if self.loudness and credit.pawn is not None:
            scene.get(Perception).report_noise(credit.pawn, centre, self.loudness, self.cue or "")


def _gap(point: Vec3, pawn: Actor) -> float:
    """From a point to the surface of a pawn's capsule."""
    movement, (x, y, z) = pawn.get(Movement), pawn.position
    low, high = z + movement.radius, z + movement.current_height - movement.radius
    return max(dist(point, (x, y, min(max(point.z, low), high))) - movement.radius, 0.0)
