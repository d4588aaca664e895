"""The steps that warn of a boss's attack, make room for it, and repeat it."""

from math import dist
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from sheliak.abilities import Activation, Step
from sheliak.core import Actor, Handle, Tag, TickStage, Vec3, tag_matches
from sheliak.gameplay import ActorTemplate, Game
from sheliak.motion import Montages
from sheliak.physics import Movement, Physics

from .boss import Boss, Seconds, is_standing

_Count = Annotated[int, Field(ge=1, le=1000)]
_Speed = Annotated[float, Field(ge=0, le=50)]


class Telegraph(Step):
    """Keeps a mark on the ground under a pawn, until an event or the end of the steps."""

    mark: ActorTemplate
    under: Literal["self", "target"] = "self"
    until: Tag | None = None
    """An event of the ability's montage. With none, it stays while the boss attacks."""

    async def run(self, use: Activation) -> None:
        pawn, scene = use.avatar if self.under == "self" else use.target, use.scene
        if pawn is None or not use.authority:
            return
        mark = scene.get(Game).spawn(self.mark, _ground_under(pawn), pawn.yaw)
        boss = use.avatar.get(Boss)

        def follow(_dt: float) -> None:
            if boss.attack and is_standing(pawn):
                mark.position, mark.yaw = _ground_under(pawn), pawn.yaw
            else:
                remove()

        def remove(*_: object) -> None:
            ticking.close()
            if not mark.destroyed:
                mark.destroy()

        ticking = scene.ticker.add(TickStage.ANIMATION, follow, "telegraph")
        use.hold(Handle(remove))
        if (until := self.until) is not None:
            events = use.avatar.get(Montages).event
            use.hold(events.connect(lambda tag: remove() if tag_matches(tag, until) else None))


class LeapBack(Step):
    """Jumps away from a target that is too near to dodge what follows."""

    within: Annotated[float, Field(gt=0, le=100)] = 5.0
    speed: _Speed = 8.0
    rise: _Speed = 6.0

    async def run(self, use: Activation) -> None:
        pawn, target = use.avatar, use.target
        if target is None or dist(pawn.position, target.position) > self.within:
            return
        movement, line = pawn.get(Movement), pawn.position - target.position
        flight = 2 * self.rise / movement.gravity if movement.gravity else 0.0
        movement.launch(Vec3(line.x, line.y).unit() * self.speed + Vec3(z=self.rise), flight)
        await use.wait(flight)


class Salvo(Step):
    """Runs its steps from `min` to `max` times, both included, or until the target is down."""

    min: _Count = 1
    max: _Count = 1
    interval: Seconds = 0.4
    steps: Annotated[tuple[Step, ...], Field(min_length=1, max_length=64)]

    @model_validator(mode="after")
    def _is_a_range(self) -> Self:
        if self.min > self.max:
            raise ValueError(f"its min, {self.min}, is above its max, {self.max}")
        return self

    async def run(self, use: Activation) -> None:
        began = use.scene.clock.now
        for shot in range(use.scene.random["salvos"].randint(self.min, self.max)):
            if use.target is not None and not is_standing(use.target):
                return
            await use.run_steps(self.steps)
            await use.wait_until(began + (shot + 1) * self.interval)


def _ground_under(pawn: Actor) -> Vec3:
    ground = pawn.scene.get(Physics).ground_below(pawn.position)
    return pawn.position if ground is None else ground.position
