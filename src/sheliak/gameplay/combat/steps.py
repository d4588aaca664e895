"""The steps that let an ability written as data throw something, lunge or strike."""

from collections.abc import Iterator
from math import cos, hypot, radians
from typing import Annotated, Self, TypeVar

from pydantic import Field, model_validator

from sheliak.abilities import Activation, Effect, Step
from sheliak.core import Actor, Tag, Tracer, Triple, Vec3, angles_of, direction_of
from sheliak.physics import Movement

from ..damage import Hits
from ..game import Game
from ..items.definitions import Item
from ..items.shooting import line_of_fire
from ..pawn_data import ActorTemplate
from ..pawn_extension import PawnExtension
from ..remote import as_seen_by
from .attacks import credit_of, knock, middle_of
from .ballistics import arc_is_clear, solve_pitch
from .projectile import Projectile

_S = TypeVar("_S", bound=Step)
_STEEPEST = 89.0
_AIM_ROUNDS = 4
_CHECKED_SHARE = 0.93
"""The end of an arc is not checked, since it is meant to meet the ground."""


class Launcher(Step):
    """What the steps that launch an actor with a `Projectile` share."""

    template: ActorTemplate
    """The actor to launch. It needs a `Projectile`."""
    speed: Annotated[float, Field(gt=0, le=2000)] = 20.0
    """In m/s."""
    item: Item | None = None
    """What its damage is put down to; by default, the item that granted the ability."""

    @model_validator(mode="after")
    def _can_fly(self) -> Self:
        if Projectile not in self.template.components:
            raise ValueError(f"the template {self.template.id} has no Projectile component")
        return self

    @property
    def gravity(self) -> float:
        return float(dict(self.template.components)[Projectile].get("gravity", Projectile.gravity))

    def launch(self, use: Activation, origin: Vec3, yaw: float, velocity: Vec3) -> None:
        pawn, scene = use.avatar, use.scene
        actor = scene.get(Game).spawn(self.template, origin, yaw, team=pawn.team, owner=pawn.owner)
        projectile = actor.get(Projectile)
        projectile.velocity = velocity
        projectile.credit = credit_of(use, self.item)
        scene.messages.send(
            "Projectile.Launched", actor=pawn.id, projectile=actor.id, item=projectile.credit.item
        )


class SpawnProjectile(Launcher):
    """Launches an actor that has a `Projectile`, from the eye along the view."""

    loft: Annotated[float, Field(ge=-90, le=90)] = 0.0
    """Degrees above the view."""
    inherit: Annotated[float, Field(ge=0, le=1)] = 0.0
    """The share of the thrower's velocity that it takes along."""

    async def run(self, use: Activation) -> None:
        if not use.authority:
            return
        pawn = use.avatar
        origin, view = line_of_fire(pawn, use.scene.get(Tracer))
        yaw, pitch = angles_of(view)
        way = direction_of(yaw, min(max(pitch + self.loft, -_STEEPEST), _STEEPEST))
        self.launch(use, origin, yaw, way * self.speed + pawn.get(Movement).velocity * self.inherit)

    def aim_at(self, pawn: Actor, point: Triple) -> tuple[float, float] | None:
        """The yaw and pitch of the view that lands it on a point, low if the level allows."""
        movement, tracer = pawn.get(Movement), pawn.scene.get(Tracer)
        gravity = self.gravity
        eye, drift = movement.eye, movement.velocity * self.inherit
        for high in (False, True):
            seconds = 0.0
            # The drift moves the mark by an amount that depends on the flight's length.
            for _ in range(_AIM_ROUNDS if any(drift) else 1):
                line = Vec3(*point) - eye - drift * seconds
                distance = hypot(line.x, line.y)
                pitch = solve_pitch(self.speed, gravity, distance, line.z, high=high)
                if pitch is None:
                    return None
                seconds = distance / (self.speed * cos(radians(pitch)))
            assert pitch is not None
            yaw = angles_of(line)[0]
            velocity = direction_of(yaw, pitch) * self.speed + drift
            if max(abs(pitch), abs(pitch - self.loft)) <= _STEEPEST and arc_is_clear(
                tracer, eye, velocity, gravity, seconds * _CHECKED_SHARE
            ):
                return yaw, pitch - self.loft
        return None


class Lunge(Step):
    """Carries the pawn the way that it faces, if it is on the ground."""

    speed: Annotated[float, Field(gt=0, le=100)] = 8.0
    seconds: Annotated[float, Field(ge=0, le=10)] = 0.1

    async def run(self, use: Activation) -> None:
        movement = use.avatar.get(Movement)
        if movement.grounded:
            use.on_reject(movement.launch(use.avatar.forward * self.speed, self.seconds).close)


class Strike(Step):
    """Hits the pawns in a fan before the avatar, each once, and none through a wall."""

    damage: Annotated[float, Field(ge=0, le=1e6)] = 25.0
    reach: Annotated[float, Field(gt=0, le=100)] = 1.5
    """From the middle of the avatar to the surface of a victim."""
    arc: Annotated[float, Field(gt=0, le=360)] = 90.0
    """The whole width of the fan, in degrees."""
    seconds: Annotated[float, Field(ge=0, le=60)] = 0.0
    """How long it goes on hitting whoever comes within it. The ability waits."""
    knock_back: Annotated[float, Field(ge=0, le=100)] = 0.0
    """In m/s."""
    effect: Effect | None = None
    """Applied as well as the damage; or in its place, if it reads the caller value `Damage`."""
    item: Item | None = None
    """What its damage is put down to; by default, the item that granted the ability."""
    cue: Tag | None = None
    """Sent for each victim."""

    async def run(self, use: Activation) -> None:
        clock = use.scene.clock
        last_tick = clock.tick_at(clock.now + self.seconds)
        struck = [use.avatar]
        while True:
            if use.authority:
                self._sweep(use, struck)
            if clock.tick >= last_tick:
                return
            await use.wait()

    def _sweep(self, use: Activation, struck: list[Actor]) -> None:
        with as_seen_by(use.avatar):
            found = list(self._within(use.avatar, struck))
        for victim, place, away in found:
            struck.append(victim)
            use.scene.get(Hits).deal(
                victim,
                self.damage,
                use.system,
                effect=self.effect,
                item=credit_of(use, self.item).item,
                position=place,
                direction=away,
            )
            knock(victim, away, self.knock_back)
            if self.cue is not None:
                use.cue(self.cue, position=place, normal=-away)

    def _within(self, pawn: Actor, struck: list[Actor]) -> Iterator[tuple[Actor, Vec3, Vec3]]:
        """Each new victim, with where it is struck and which way."""
        from sheliak.physics import Physics

        physics, hits = pawn.scene.get(Physics), pawn.scene.get(Hits)
        middle, eye = middle_of(pawn), pawn.get(Movement).eye
        for victim in physics.overlap_sphere(middle, self.reach):
            if victim in struck or not hits.may_hurt(pawn, victim):
                continue
            mark, body = middle_of(victim), victim.get(Movement)
            away = Vec3(mark.x - middle.x, mark.y - middle.y).unit()
            if any(away) and away.dot(pawn.forward) < cos(radians(self.arc / 2)) - 1e-9:
                continue
            if physics.clear_line(middle, mark) or physics.clear_line(eye, body.eye):
                yield victim, mark.lerp(body.eye, 0.5) - away * body.radius, away


def step_of(pawn: Actor, input_tag: str, kind: type[_S]) -> _S | None:
    """The step of this class that an input would run, if its ability could start now."""
    system = pawn.get(PawnExtension).abilities
    for grant in system.grants if system is not None else ():
        if grant.input is not None and grant.input.lower() == input_tag.lower():
            step = next((step for step in grant.ability.steps if isinstance(step, kind)), None)
            if step is not None and grant.check():
                return step
    return None
