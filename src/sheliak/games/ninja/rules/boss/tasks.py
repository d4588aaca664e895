"""The leaves of a boss's tree."""

from math import dist
from typing import Annotated

from pydantic import Field

from sheliak.abilities import Grant
from sheliak.ai import Agent, KeyOf, TreeTask
from sheliak.core import Actor, SheliakError, Tag, Tracer, Vec3
from sheliak.gameplay import Driver, Game, Health

from .boss import Boss, BossAttack, Seconds, is_standing

_ActorKey = Annotated[str, KeyOf("actor")]
_Metres = Annotated[float, Field(gt=0, le=1000)]
_RETHINK = 0.1
_WAIST = Vec3(z=1.0)


class AwaitPhase(TreeTask):
    phase: Tag

    async def run(self, agent: Agent) -> bool:
        game = agent.actor.scene.get(Game)
        while not game.phases.is_active(self.phase):
            await agent.wait(_RETHINK)
        return True


class ScaleHealth(TreeTask):
    """Makes the boss last longer against a band than against one, as players come and go."""

    per_partner: Annotated[float, Field(ge=0, le=100)] = 0.5
    """The share of its health that each player after the first adds."""

    def run(self, agent: Agent) -> bool:
        agent.actor.get(Driver).pawn.get(Boss).scale_health(self.per_partner)
        return True


class PickTarget(TreeTask):
    """Draws one of the players who are still standing. Nearer ones are likelier."""

    target: _ActorKey = "TargetActor"
    halves_at: _Metres = 4.0
    """The distance at which a player is half as likely as one who is touching it."""

    def run(self, agent: Agent) -> bool:
        boss = agent.actor.get(Driver).pawn
        players = agent.actor.scene.get(Game).players.values()
        pawns = [player.pawn for player in players if is_standing(player.pawn)]
        odds = [1.0 / (self.halves_at + dist(boss.position, pawn.position)) for pawn in pawns]
        agent.blackboard[self.target] = agent.random.choices(pawns, odds)[0] if pawns else None
        return bool(pawns)


class CloseIn(TreeTask):
    """Runs at the target, and fails if it is not in reach and in sight after `seconds`."""

    target: _ActorKey = "TargetActor"
    within: _Metres = 2.0
    seconds: Seconds = 3.0

    async def run(self, agent: Agent) -> bool:
        driver, target = agent.actor.get(Driver), agent.blackboard[self.target]
        tracer, give_up = agent.actor.scene.get(Tracer), agent.clock.now + self.seconds
        try:
            while is_standing(target) and driver.pawn is not None:
                here, there = driver.pawn.position, target.position
                near = dist(here, there) <= self.within
                if near and tracer.clear_line(here + _WAIST, there + _WAIST):
                    return True
                if agent.clock.now >= give_up:
                    break
                driver.navigator.go_to(there)
                await agent.wait(_RETHINK)
            return False
        finally:
            driver.stop()


class PerformAttack(TreeTask):
    """Runs the `BossAttack` that a key names, to the end of its rest, and then clears the key."""

    attack: Annotated[str, KeyOf("text")] = "AttackState"
    target: _ActorKey = "TargetActor"

    async def run(self, agent: Agent) -> bool:
        driver, board = agent.actor.get(Driver), agent.blackboard
        name, target = board[self.attack], board[self.target]
        try:
            for grant in driver.abilities.grants:
                if isinstance(grant.ability, BossAttack) and grant.ability.attack == name:
                    return is_standing(target) and await _perform(grant, target)
            raise SheliakError(f"{driver.pawn} has no BossAttack whose attack is {name!r}")
        finally:
            board[self.attack] = None


class Roar(TreeTask):
    """Runs the ability with this tag to its end, if the boss has one."""

    ability: Tag = "Ability.Boss.Roar"

    async def run(self, agent: Agent) -> bool:
        if grant := agent.actor.get(Driver).abilities.find_grant(self.ability):
            await _perform(grant, None)
        return True


class Enrage(TreeTask):
    """Succeeds once: when the boss's health has first fallen under its `fury_below`."""

    def run(self, agent: Agent) -> bool:
        pawn = agent.actor.get(Driver).pawn
        boss = pawn.get(Boss)
        if boss.furious or pawn.get(Health).fraction >= boss.fury_below:
            return False
        boss.furious = True
        return True


async def _perform(grant: Grant, target: Actor | None) -> bool:
    if not grant.activate(target):
        return False
    try:
        while grant.active is not None:
            await grant.system.ended.wait()
        return True
    finally:
        grant.cancel()
