"""What makes a pawn a boss, and the ability that its attacks are written as."""

from typing import Annotated

from pydantic import Field

from sheliak.abilities import Ability, Activation
from sheliak.core import Actor, Component, Tag, replicated
from sheliak.gameplay import Driver, Health, PawnExtension
from sheliak.gameplay.character import Character

Seconds = Annotated[float, Field(ge=0, le=60)]
_Share = Annotated[float, Field(ge=0, le=1)]


class Boss(Component):
    """Shows viewers what a boss is about to do, and when it is open to attack."""

    title: Annotated[str, Field(max_length=48)] = "Boss"
    fury_below: _Share = 0.5
    """The share of its health under which it turns furious."""
    fury_rest: _Share = 0.6
    """A factor on its rests from then on. Its wind-ups stay as long."""

    attack: str = replicated("")
    """The attack that it is winding up or making."""
    resting: bool = replicated(False)
    furious: bool = replicated(False)


class BossAttack(Ability):
    """Announces itself, turns to its target, runs its steps, and leaves an opening."""

    attack: Annotated[str, Field(min_length=1, max_length=32)]
    """The `AttackState` that chooses it."""
    track: Seconds | None = None
    """It stops turning after this long, so that it can be dodged. By default it never stops."""
    rest: Seconds = 1.0
    rest_cue: Tag | None = "Cue.Boss.Rest"

    async def run(self, use: Activation) -> None:
        use.commit()
        pawn, target = use.avatar, use.target
        boss, driver = pawn.get(Boss), pawn.get(PawnExtension).controller.actor.get(Driver)
        boss.attack, driver.look_at = self.attack, target
        try:
            use.scene.messages.send(
                "Boss.Attack", actor=pawn.id, attack=self.attack, target=target and target.id
            )
            if self.track is not None:
                use.hold(use.scene.clock.call_later(self.track, driver.stop))
            await use.run_steps(self.steps)
            driver.stop()
            boss.attack, boss.resting = "", True
            if self.rest_cue is not None:
                use.cue(self.rest_cue)
            await use.wait(self.rest * (boss.fury_rest if boss.furious else 1.0))
        finally:
            driver.stop()
            boss.attack, boss.resting = "", False


def is_standing(pawn: Actor | None) -> bool:
    """Whether a pawn is still in the fight."""
    if pawn is None or pawn.destroyed:
        return False
    health = pawn.find(Health)
    return (health is None or health.alive) and not Character(pawn).has_tag("Status.Downed")
