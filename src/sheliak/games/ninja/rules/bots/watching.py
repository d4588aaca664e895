"""Services that turn what a bot knows into the keys that choose its branch."""

from typing import Annotated

from sheliak.ai import Agent, KeyOf, Service
from sheliak.core import Actor, Vec3
from sheliak.gameplay import Health
from sheliak.physics import Movement

from ..band import is_downed
from ..boss import Boss
from ..guards import Guard
from ..level import Mission
from .exposure import frontness, is_unaware, overlooks, state_of
from .inputs import SMOKE
from .pilot import Metres, NinjaPilot, Seconds, Share
from .routes import distance_from

ActorKey = Annotated[str, KeyOf("actor")]
Flag = Annotated[str, KeyOf("bool")]
Spot = Annotated[str, KeyOf("vector")]

_SAME_FLOOR = 1.6
_STARING = 0.8


class WatchBand(Service):
    """Notes who is down, which human to follow, and so where to go."""

    downed: Flag
    fallen: ActorKey
    leader: ActorKey
    destination: Spot

    def run(self, agent: Agent) -> None:
        pilot, board = agent.actor.get(NinjaPilot), agent.blackboard
        fallen = leader = None
        for partner in pilot.partners:
            if is_downed(partner.pawn):
                fallen = partner.pawn
            elif not partner.bot:
                leader = partner.pawn
        aim = leader or pilot.game.state.actor.get(Mission).current
        board[self.downed] = is_downed(pilot.body)
        board[self.fallen], board[self.leader] = fallen, leader
        board[self.destination] = None if aim is None else aim.position


class WatchEnemies(Service):
    """Notes whom to fight, whom to hide from and whom to stalk, and keeps quiet near guards."""

    leader: ActorKey
    destination: Spot
    foe: ActorKey
    watcher: ActorKey
    """A guard who has spotted the bot, from too far off to be rushed."""
    mark: ActorKey
    beset: Flag
    """An alerted guard is too near for it to kneel by a partner."""
    cornered: Flag
    """It is time for smoke."""
    quiet_within: Metres = 7.0
    fight_within: Metres = 16.0
    rush_within: Metres = 5.0
    stalk_within: Metres = 17.0
    route_width: Metres = 6.0
    """It leaves alone the guards who are farther than this from its way."""
    smoke_within: Metres = 3.5
    hurt: Share = 0.5
    """Below this much health, one guard who sees it is reason for smoke. Two always are."""

    def run(self, agent: Agent) -> None:
        pilot, board = agent.actor.get(NinjaPilot), agent.blackboard
        enemies, leader = pilot.enemies, board[self.leader]
        alerted = [e for e in enemies if state_of(e) == "Alerted"]
        calm = [e for e in enemies if e not in alerted]
        watchers = [e for e in calm if state_of(e) == "Spotted" and _faces(e, pilot)]
        near = [e for e in alerted if e.find(Boss) or pilot.distance_to(e) < self.fight_within]
        if leader is None:
            near += [e for e in watchers if pilot.distance_to(e) < self.rush_within]
        elif any(e.find(Boss) and e.get(Health).fraction == 1.0 for e in near):
            near = [e for e in near if pilot.distance_to(e) < self.fight_within]
        foes = [e for e in near if not pilot.spares(e)]
        board[self.foe] = self._keep(pilot, board[self.foe], foes)
        board[self.watcher] = watchers[0] if watchers else None
        board[self.mark] = self._choose_mark(agent, pilot, calm)
        guards = [e for e in alerted if e.find(Guard)]
        board[self.beset] = any(pilot.distance_to(e) < self.rush_within for e in guards)
        board[self.cornered] = self._needs_smoke(pilot, guards if leader else guards + watchers)
        pilot.quiet = not alerted and (
            any(pilot.distance_to(e) < self.quiet_within for e in calm)
            or (leader is not None and leader.get(Movement).crouched)
        )

    def _needs_smoke(self, pilot: NinjaPilot, threats: list[Actor]) -> bool:
        needed = 1 if pilot.body.get(Health).fraction < self.hurt else 2
        close = any(pilot.distance_to(guard) < self.smoke_within for guard in threats)
        return close and len(threats) >= needed and pilot.can(SMOKE)

    def _keep(self, pilot: NinjaPilot, old: Actor | None, foes: list[Actor]) -> Actor | None:
        """The nearest, unless the last one is hardly farther."""
        return min(foes, key=lambda foe: pilot.distance_to(foe) - 2.0 * (foe is old), default=None)

    def _choose_mark(self, agent: Agent, pilot: NinjaPilot, guards: list[Actor]) -> Actor | None:
        board = agent.blackboard
        others = (p.controller and p.controller.actor.find(NinjaPilot) for p in pilot.partners)
        taken = [other.mark for other in others if other]
        free = [
            guard
            for guard in guards
            if guard not in taken
            and not pilot.spares(guard)
            and abs(guard.position.z - pilot.position.z) < _SAME_FLOOR
        ]
        if board[self.leader] is not None:
            # Whom to stalk is the human's choice; a guard lost in smoke is fair game.
            free = [guard for guard in free if state_of(guard) == "SmokeBombed"]
        old: Actor | None = board[self.mark]
        if old in free:
            return old
        free = [guard for guard in free if pilot.distance_to(guard) < self.stalk_within]
        if not free or (destination := board[self.destination]) is None:
            return None
        route: list[Vec3] = pilot.navmesh.find_path(pilot.position, destination) or [pilot.position]
        return next((g for g in free if distance_from(route, g.position) < self.route_width), None)


class WatchProgress(Service):
    """Notes that the bot has lingered in one place too long to go on being careful."""

    leader: ActorKey
    """With one, it has all the time in the world."""
    restless: Flag
    radius: Metres = 14.0
    seconds: Seconds = 35.0

    def run(self, agent: Agent) -> None:
        pilot, now = agent.actor.get(NinjaPilot), agent.clock.now
        place, since = pilot.lingering
        if agent.blackboard[self.leader] or (pilot.position - place).length > self.radius:
            pilot.lingering, since = (pilot.position, now), now
        agent.blackboard[self.restless] = now - since > self.seconds


class WatchStep(Service):
    """Notes a guard into whose sight the bot is about to walk, and where that would be."""

    sentry: ActorKey
    exposed: Spot
    ahead: Metres = 1.6

    def run(self, agent: Agent) -> None:
        pilot, sentry = agent.actor.get(NinjaPilot), None
        if pilot.navigator.moving and agent.clock.now >= pilot.bold_until:
            step = pilot.position + Vec3(*pilot.navigator.direction).unit() * self.ahead
            guards = filter(is_unaware, pilot.enemies)
            sentry = next((guard for guard in guards if overlooks(guard, step)), None)
            agent.blackboard[self.exposed] = step
        agent.blackboard[self.sentry] = sentry


def _faces(guard: Actor, pilot: NinjaPilot) -> bool:
    return frontness(guard, pilot.position) > _STARING and overlooks(guard, pilot.position)
