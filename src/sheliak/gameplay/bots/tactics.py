"""A fighter from data alone: whom it goes for, how near it keeps, and which abilities it uses."""

from math import dist, hypot
from typing import Annotated

from pydantic import Field

from sheliak.abilities import AbilitySystem, Grant, World
from sheliak.ai import Agent, KeyOf, Service, TreeTask
from sheliak.content import Definition
from sheliak.core import Actor, Component, Tag, Tracer, angles_of
from sheliak.physics import Movement

from ..combat.attacks import middle_of
from ..combat.steps import SpawnProjectile
from ..controllers import Controller
from ..game import Game
from .driver import Driver
from .hands import GLANCE, hands_of, head_for
from .pilot import Pilot

_Range = Annotated[float, Field(ge=0, le=10_000)]
_Seconds = Annotated[float, Field(ge=0, le=600)]
_ON_TARGET = 8.0
_LOYALTY = 0.7
"""The present target counts as this much of its distance, so that the choice is steady."""
_LONGEST_TURN = 1.5


class Move(Definition):
    """An ability, by its input, and when to use it. Its own cost and cooldown count too."""

    input: Tag
    range: _Range | None = None
    """It faces a target in view this near. With none, it needs no aim, as for a heal."""
    min_range: _Range = 0.0
    health_below: Annotated[float, Field(gt=0, le=1)] | None = None
    self_has: tuple[Tag, ...] = ()
    """Any one of these."""
    self_lacks: tuple[Tag, ...] = ()
    target_has: tuple[Tag, ...] = ()
    target_lacks: tuple[Tag, ...] = ()
    chance: Annotated[float, Field(ge=0, le=1)] = 1.0
    hold: _Seconds = 0.0
    """How long it keeps the input down, as for a beam or a burst."""
    pause: _Seconds = 0.3
    """How long it waits before its next move."""

    def suits(self, own: AbilitySystem, other: AbilitySystem | None, away: float | None) -> bool:
        """`away` is None for a target out of view."""
        if self.range is not None and (away is None or not self.min_range <= away <= self.range):
            return False
        if self.health_below and own.get("Health") >= self.health_below * own.get("MaxHealth"):
            return False
        return _fits(own, self.self_has, self.self_lacks) and _fits(
            other, self.target_has, self.target_lacks
        )


class Tactics(Component):
    """On a controller whose tree has `FindEnemy`, `KeepRange` and `UseMoves`."""

    authority_only = True

    notice: _Range = 10_000.0
    """It knows of every enemy this near, even through walls."""
    far: Annotated[float, Field(gt=0, le=10_000)] = 1.3
    """It closes in until this near, with its target in view."""
    near: _Range = 0.0
    """It backs away from a target nearer than this."""
    strafe: bool = False
    """Between the two, it weaves from side to side."""
    moves: Annotated[tuple[Move, ...], Field(max_length=32)] = ()
    """It uses the first that suits."""


class FindEnemy(Service):
    """Notes the nearest living pawn of another team, within its tactics' `notice`."""

    target: Annotated[str, KeyOf("actor")]

    def run(self, agent: Agent) -> None:
        pawn, board = hands_of(agent.actor).pawn, agent.blackboard
        if pawn is None:
            return
        best, least, current = None, agent.actor.get(Tactics).notice, board[self.target]
        for other in pawn.scene.get(Game).living():
            if other.team != pawn.team and other.find(Movement) is not None:
                away = dist(pawn.position, other.position) * (_LOYALTY if other is current else 1)
                if away <= least:
                    best, least = other, away
        board[self.target] = best


class KeepRange(TreeTask):
    """Keeps between its tactics' `near` and `far` of the target."""

    target: Annotated[str, KeyOf("actor")]

    async def run(self, agent: Agent) -> bool:
        hands, tactics = hands_of(agent.actor), agent.actor.get(Tactics)
        if (pawn := hands.pawn) is None:
            return False
        navigator, side = hands.navigator, agent.random.choice((-1.0, 1.0))
        try:
            while (enemy := agent.blackboard[self.target]) and not enemy.destroyed:
                away = _distance_in_view(pawn, enemy)
                if away is None or away > tactics.far:
                    head_for(navigator, enemy.position, min(tactics.far, 1.0))
                elif away < tactics.near or tactics.strafe:
                    if navigator.blocked or agent.random.random() < GLANCE:
                        side = -side
                    x, y, _ = enemy.position - pawn.position
                    back, size = 2.0 * (away < tactics.near), hypot(x, y) or 1.0
                    navigator.drift((y * side - x * back) / size, (-x * side - y * back) / size)
                else:
                    navigator.stop()
                await agent.wait(GLANCE)
            return False
        finally:
            navigator.stop()


class UseMoves(TreeTask):
    """Faces the target while it is in view, and uses its tactics' `moves` until it is gone."""

    target: Annotated[str, KeyOf("actor")]

    async def run(self, agent: Agent) -> bool:
        hands, moves = hands_of(agent.actor), agent.actor.get(Tactics).moves
        if (pawn := hands.pawn) is None:
            return False
        world = pawn.scene.get(World)
        try:
            while (enemy := agent.blackboard[self.target]) and not enemy.destroyed:
                away, own = _distance_in_view(pawn, enemy), world.system_of(pawn)
                _face(hands, None if away is None else enemy)
                for move in moves:
                    if own is None or not move.suits(own, world.system_of(enemy), away):
                        continue
                    grant = _ready_grant(own, move.input, enemy)
                    if grant is not None and agent.random.random() < move.chance:
                        await _use(agent, hands, move, grant, enemy)
                        break
                await agent.wait(GLANCE / 2)
            return True
        finally:
            _face(hands, None)


async def _use(agent: Agent, hands: Pilot | Driver, move: Move, grant: Grant, enemy: Actor) -> None:
    if isinstance(hands, Pilot) and hands.pawn is not None and move.range is not None:
        hands.shot_flight = _flight_of(grant, dist(hands.pawn.position, enemy.position))
        await agent.wait()
    give_up = agent.clock.now + _LONGEST_TURN
    while move.range is not None and not _has_aim(hands, enemy):
        await agent.wait()
        if agent.clock.now > give_up or enemy.destroyed:
            return
        _face(hands, enemy)
    if isinstance(hands, Pilot):
        hands.tap(move.input)
        hands.holding = (move.input,) if move.hold else ()
    elif move.hold and hands.abilities is not None:
        hands.abilities.press(move.input)
    else:
        grant.activate(target=enemy)
    try:
        if move.hold:
            await agent.wait(move.hold)
    finally:
        if isinstance(hands, Pilot):
            hands.holding = ()
        elif move.hold and hands.abilities is not None:
            hands.abilities.release(move.input)
    await agent.wait(move.pause)


def _flight_of(grant: Grant, away: float) -> tuple[float, float]:
    for step in grant.ability.steps:
        if isinstance(step, SpawnProjectile):
            seconds = away / step.speed
            return seconds, step.gravity * seconds**2 / 2
    return 0.0, 0.0


def _has_aim(hands: Pilot | Driver, enemy: Actor) -> bool:
    if isinstance(hands, Pilot):
        known = hands.senses.target(enemy)
        if known is None or not hands.has_reacted_to(known):
            return False
    return hands.off_aim <= _ON_TARGET


def _face(hands: Pilot | Driver, enemy: Actor | None) -> None:
    if isinstance(hands, Pilot):
        # Once it has seen the enemy, it aims as well as its skill lets it.
        known = None if enemy is None else hands.senses.target(enemy)
        hands.track(known if known is not None and known.visible else None)
        hands.look_at = None if enemy is None else middle_of(enemy)
        return
    hands.look_at = enemy
    if enemy is not None and hands.pawn is not None:
        line = middle_of(enemy) - hands.pawn.get(Movement).eye
        hands.actor.get(Controller).pitch = angles_of(line)[1]


def _distance_in_view(pawn: Actor, enemy: Actor) -> float | None:
    seen = pawn.scene.get(Tracer).clear_line(pawn.get(Movement).eye, middle_of(enemy))
    return dist(pawn.position, enemy.position) if seen else None


def _ready_grant(system: AbilitySystem, input_tag: str, enemy: Actor) -> Grant | None:
    bound = (g for g in system.grants if (g.input or "").lower() == input_tag.lower())
    return next((grant for grant in bound if grant.check(enemy)), None)


def _fits(system: AbilitySystem | None, has: tuple[str, ...], lacks: tuple[str, ...]) -> bool:
    if system is None:
        return not has
    return (not has or system.tags.has_any(has)) and not system.tags.has_any(lacks)
