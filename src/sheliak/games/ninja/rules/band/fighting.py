"""The combo, and the steps that point a blow or a throw at an enemy."""

from math import acos, degrees, dist, hypot
from typing import Annotated

from pydantic import Field

from sheliak.abilities import Ability, Activation, Step
from sheliak.content import Definition
from sheliak.core import Actor, Handle, Tag, Vec3, angles_of, direction_of, first_of
from sheliak.gameplay import Hero, PawnExtension, as_seen_by
from sheliak.physics import Movement, Physics

from .surroundings import (
    Degrees,
    Metres,
    Seconds,
    bearing,
    chest_of,
    degrees_between,
    enemies_near,
    view_of,
)

_BEHIND_COSTS = 2.5
"""An enemy right behind counts as this many times as far as one straight ahead."""


class Move(Definition):
    steps: Annotated[tuple[Step, ...], Field(min_length=1, max_length=32)]


class Combo(Ability):
    """One move for each press. A press during a move is kept until the move is over."""

    moves: Annotated[tuple[Move, ...], Field(min_length=1, max_length=16)]
    move_tags: Annotated[tuple[Tag, ...], Field(max_length=16)] = ()
    """Owned during the moves, and not in the pauses between them."""
    grace: Seconds = 0.35
    """How long after a move a press still goes on to the next."""

    async def run(self, use: Activation) -> None:
        presses = 1

        async def count_presses() -> None:
            nonlocal presses
            while True:
                await use.wait_press()
                presses += 1

        use.commit()
        use.hold(use.avatar.get(Hero).start(count_presses()))
        for done, move in enumerate(self.moves):
            if presses <= done and (await first_of(use.wait_press(), use.wait(self.grace)))[0]:
                return
            with use.grant_tags(*self.move_tags):
                await use.run_steps(move.steps)


class FaceEnemy(Step):
    """Turns to the likeliest enemy and steps up to it. With none, goes the way the player means."""

    reach: Metres = 3.5
    gap: Metres = 0.8
    """Where it stops, from the ninja's middle to the enemy's surface."""
    stride: Annotated[float, Field(ge=0, le=10)] = 0.4
    """How far it steps when there is nobody."""
    seconds: Annotated[float, Field(ge=0.05, le=2)] = 0.14

    async def run(self, use: Activation) -> None:
        pawn: Actor = use.avatar
        (right, forward), movement = pawn.get(Hero).move, pawn.get(Movement)
        meant = view_of(pawn)[0] + (angles_of((right, forward, 0.0))[0] if right or forward else 0)

        def remoteness(enemy: Actor) -> float:
            aside = degrees_between(bearing(pawn, enemy.position), meant) / 180.0
            return dist(pawn.position, enemy.position) * (1.0 + aside * (_BEHIND_COSTS - 1.0))

        with as_seen_by(pawn):
            use.target = enemy = min(enemies_near(pawn, self.reach), key=remoteness, default=None)
            place = pawn.position if enemy is None else enemy.position
        pawn.yaw, stride = meant % 360.0, self.stride
        if enemy is not None:
            x, y, _ = place - pawn.position
            pawn.yaw = bearing(pawn, place)
            stride = max(hypot(x, y) - enemy.get(Movement).radius - self.gap, 0.0)
        if movement.grounded or enemy is not None:
            velocity = pawn.forward * min(stride / self.seconds, 100.0)
            use.on_reject(movement.launch(velocity, self.seconds).close)


class FaceView(Step):
    """Faces the way that the player looks, however it moves, until the ability ends."""

    async def run(self, use: Activation) -> None:
        hero = use.avatar.get(Hero)
        usual, hero.facing = hero.facing, "view"

        def restore() -> None:
            hero.facing, hero.pitch = usual, 0.0

        use.hold(Handle(restore))


class Aim(Step):
    """Targets the enemy nearest the middle of the view, or else the point that is there."""

    reach: Metres = 25.0
    cone: Degrees = 12.0
    """How far off the middle an enemy may be."""

    async def run(self, use: Activation) -> None:
        pawn: Actor = use.avatar
        controller, eye = pawn.get(PawnExtension).controller, pawn.get(Movement).eye
        view = direction_of(*view_of(pawn))
        camera = Vec3(*controller.camera) if controller and controller.camera else eye

        def off_middle(enemy: Actor) -> float:
            return degrees(acos(min(max((chest_of(enemy) - camera).unit().dot(view), -1.0), 1.0)))

        with as_seen_by(pawn):
            near = enemies_near(pawn, self.reach)
            ahead = [enemy for enemy in near if (chest_of(enemy) - eye).dot(view) > 0.0]
            enemy = min(ahead, key=off_middle, default=None)
            if enemy is not None and off_middle(enemy) <= self.cone:
                use.target = enemy
                return
        # From level with the ninja, so that nothing between it and the camera is hit.
        start = camera + view * (eye - camera).dot(view)
        hit = use.scene.get(Physics).trace(start, view, self.reach, ignore=pawn)
        use.target = start + view * self.reach if hit is None else hit.position
