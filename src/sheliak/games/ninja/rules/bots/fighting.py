"""Fighting guards and the boss, and getting out of the way of the boss's attacks."""

from math import inf
from typing import Annotated

from pydantic import Field

from sheliak.ai import Agent, Service, TreeTask
from sheliak.core import Actor, Component, Vec3
from sheliak.physics import Movement

from ..boss import Boss
from .inputs import COMBO, STAFF, STAR
from .pilot import BEAT, Metres, NinjaPilot, Seconds, Share, level_line, stands
from .watching import ActorKey

_Factor = Annotated[float, Field(ge=0, le=100)]


class Fight(TreeTask):
    """Throws stars as it closes in, then strikes with the combo and the staff."""

    foe: ActorKey
    reach: Metres = 1.5
    """From the foe's skin, as are the other distances."""
    staff_reach: Metres = 1.9
    stars_from: Metres = 4.0
    star_chance: Share = 0.25
    """At each beat in which it has a clear throw."""
    staff_chance: Share = 0.2
    patience: Seconds = 3.0
    """How long it throws at a foe that it cannot walk to."""

    async def run(self, agent: Agent) -> bool:
        pilot, foe = agent.actor.get(NinjaPilot), agent.blackboard[self.foe]
        body, reached = foe.get(Movement), agent.clock.now
        with pilot.errand():
            pilot.sneaking = False
            ready = agent.clock.now + pilot.skill.reaction_time
            while stands(foe) and agent.blackboard[self.foe] is foe:
                pilot.look_at(foe.position + Vec3(z=body.height * 0.6))
                if pilot.head_for(foe.position, body.radius + self.reach * 0.6):
                    reached = agent.clock.now
                elif agent.clock.now > reached + self.patience:
                    pilot.spared[foe] = agent.clock.now + 3 * self.patience
                    return False
                if agent.clock.now >= ready and pilot.sees(foe):
                    self._strike(agent, pilot, foe, pilot.distance_to(foe) - body.radius)
                await agent.wait(BEAT)
        return True

    def _strike(self, agent: Agent, pilot: NinjaPilot, foe: Actor, gap: float) -> None:
        # Blows root a ninja, so only a resting boss is worth a chain of them.
        wary = (boss := foe.find(Boss)) is not None and not boss.resting
        if wary and not pilot.can(COMBO):
            return
        whim = agent.random.random()
        crowd = sum(pilot.distance_to(e) < self.staff_reach + 0.5 for e in pilot.enemies) > 1
        sweep = not wary and (crowd or whim < self.staff_chance)
        if sweep and gap < self.staff_reach and pilot.can(STAFF):
            pilot.tap(STAFF)
        elif gap < self.reach:
            pilot.tap(COMBO)
        elif gap > self.stars_from and whim < self.star_chance and pilot.on_target:
            pilot.tap(STAR)


class Reflexes(Component):
    """On a bot's controller: how soon it notices a wind-up, if at all."""

    authority_only = True

    slowness: _Factor = 1.3
    """It takes from 1 to this many times its skill's `reaction_time`."""
    inattention: _Factor = 0.4
    """Times `reaction_time`, the chance that it misses a wind-up."""

    def on_attach(self) -> None:
        self.noticed: dict[int, float] = {}
        """By the boss's id, when it notices the latest attack."""
        self.listen("Boss.Attack", lambda attack: self._glance(attack.actor))

    def _glance(self, boss_id: int) -> None:
        reaction, random = self.actor.get(NinjaPilot).skill.reaction_time, self.scene.random["bots"]
        missed = random.random() < reaction * self.inattention
        delay = inf if missed else reaction * random.uniform(1.0, self.slowness)
        self.noticed[boss_id] = self.scene.clock.now + delay


class WatchBoss(Service):
    """Notes a boss whose attack the bot has noticed, until the attack is over."""

    attacker: ActorKey
    committed: Share = 0.45
    """This far into reviving a partner, it takes the blow."""

    def run(self, agent: Agent) -> None:
        pilot, noticed = agent.actor.get(NinjaPilot), agent.actor.get(Reflexes).noticed
        enemies = pilot.enemies if pilot.ninja.revive_progress < self.committed else []
        seen = (e for e in enemies if noticed.get(e.id, inf) <= agent.clock.now)
        agent.blackboard[self.attacker] = next((e for e in seen if e.get(Boss).attack), None)


class Dodge(TreeTask):
    """Keeps clear of the boss's attack, once it has noticed the wind-up."""

    attacker: ActorKey
    clearance: dict[str, Metres] = Field(default_factory=dict)
    """By attack, how far to back away. From any other attack it runs sideways."""

    async def run(self, agent: Agent) -> bool:
        pilot, attacker = agent.actor.get(NinjaPilot), agent.blackboard[self.attacker]
        boss, side = attacker.get(Boss), agent.random.choice((-1.0, 1.0))
        with pilot.errand():
            pilot.sneaking = False
            while stands(attacker) and boss.attack:
                away = level_line(attacker.position, pilot.position)
                out = away.unit()
                across = Vec3(out.y, -out.x, 0.0) * side
                if pilot.navigator.blocked:
                    side = -side
                clearance = self.clearance.get(boss.attack)
                if clearance is None:
                    pilot.navigator.drift(across.x, across.y)
                elif away.length < clearance:
                    pilot.navigator.drift(*(out + across * 0.25)[:2])
                else:
                    pilot.halt()
                pilot.look_at(attacker.position + Vec3(z=1.8))
                await agent.wait(BEAT)
        return True
