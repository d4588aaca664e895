"""What makes a pawn a boss, and the ability that its attacks are written as."""

from typing import Annotated

from pydantic import Field

from sheliak.abilities import Ability, Activation
from sheliak.core import Actor, Component, Tag, replicated
from sheliak.gameplay import Driver, Game, Health, PawnExtension
from sheliak.gameplay.character import Character

Seconds = Annotated[float, Field(ge=0, le=60)]
_Share = Annotated[float, Field(ge=0, le=1)]
_OUT = ("Status.Downed", "Status.Choosing")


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

    def on_attach(self) -> None:
        self._per_partner, self._scale = 0.0, 1.0
        if self.scene.authority:
            self.handles.add(self.scene.get(Game).joined.connect(self._rescale))
            self.listen("Player.Left", self._rescale)

    def scale_health(self, per_partner: float) -> None:
        """From now on, each player after the first adds this share of its health."""
        self._per_partner = per_partner
        self._rescale()

    def _rescale(self, *_: object) -> None:
        partners = max(len(self.scene.get(Game).players) - 1, 0)
        scale = 1.0 + self._per_partner * partners
        system = self.actor.get(PawnExtension).abilities
        if scale == self._scale or system is None or not self.actor.get(Health).alive:
            return
        # Both are read first, since a lower maximum clamps the health.
        before = {name: system.base(name) for name in ("MaxHealth", "Health")}
        for name, value in before.items():
            system.set_base(name, value * scale / self._scale)
        self._scale = scale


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
    return (health is None or health.alive) and not any(map(Character(pawn).has_tag, _OUT))
