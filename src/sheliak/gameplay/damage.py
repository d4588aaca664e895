"""Dealing damage: who may be hurt, and when in the tick it lands."""

from collections.abc import Callable, Sequence
from math import isfinite
from typing import Any

from sheliak.abilities import AbilitySystem, Effect, FromCaller, HealthChange, World
from sheliak.core import Actor, HandleGroup, Scene, SheliakError, TickStage

from . import tags
from .ability_host import AbilityHosts
from .teams import Team, may_damage

DAMAGE = Effect.model_validate(
    {"id": "damage", "modifiers": ({"attribute": "Damage", "add": {"caller": "Damage"}},)}
)

_Instigator = Actor | AbilitySystem | None


def _reads_damage(effect: Effect) -> bool:
    """An execution is code, so it is taken to."""
    amounts = [value for modifier in effect.modifiers for _, value in modifier]
    return (
        bool(effect.executions)
        or any(map(_reads_damage, effect.overflow))
        or any(
            isinstance(amount, FromCaller) and amount.caller.lower() == "damage"
            for amount in (effect.duration, effect.period, *amounts)
        )
    )


class Hits:
    """Lands a tick's hits together, after everyone has acted, so that none gains by going first."""

    def __init__(
        self, scene: Scene, *, friendly_fire: bool, teams: Callable[[], Sequence[Team]] = tuple
    ) -> None:
        self._teams = teams
        self._world = scene.get(World)
        self._hosts = scene.get(AbilityHosts)
        self._friendly_fire = friendly_fire
        self._queue: list[tuple[Actor, _Instigator, float, Effect, dict[str, Any]]] = []
        self._handles = HandleGroup()
        self._handles.add(scene.provide(Hits, self))
        self._handles.add(scene.ticker.add(TickStage.HITS, self._land, "hits"))
        self._handles.add(self._world.filter_damage(self._allowed))

    def close(self) -> None:
        self._handles.close()

    def may_hurt(self, instigator: Actor, victim: Actor) -> bool:
        """Whether the rules of teams allow it. Any actor with a team and an owner can ask."""
        return may_damage(instigator, victim, friendly_fire=self._friendly_fire)

    def deal(
        self,
        victim: Actor,
        amount: float,
        instigator: _Instigator = None,
        *,
        effect: Effect | None = None,
        extra: bool = False,
        **context: Any,
    ) -> None:
        """Queue damage. `effect` gets the amount as its caller value `Damage`.

        An effect that does not read that value comes after plain damage, unless it is `extra`.
        A player's ability system as the instigator keeps the credit after its pawn has gone.
        """
        if not isfinite(amount):
            raise SheliakError(f"damage must be a finite number, not {amount}")
        if amount and effect is not None and not extra and not _reads_damage(effect):
            self._queue.append((victim, instigator, amount, DAMAGE, context))
        self._queue.append((victim, instigator, amount, effect or DAMAGE, context))

    def _land(self, _dt: float) -> None:
        world = self._world
        while self._queue:
            victim, instigator, amount, effect, context = self._queue.pop(0)
            if (system := world.system_of(victim)) is not None:
                source = None if instigator is None else world.system_of(instigator)
                system.apply(effect, source, values={"Damage": amount}, context=context)

    def _allowed(self, change: HealthChange) -> float:
        if change.target.tags.has_any((tags.DAMAGE_IMMUNE, tags.DEAD)):
            return 0.0
        victim = change.target.avatar
        source = None if change.source is None else self._hosts.holders.get(change.source)
        if not isinstance(victim, Actor) or source is None:
            return change.requested
        if not self.may_hurt(source, victim):
            return 0.0
        team, teams = source.team or 0, self._teams()
        if team != victim.team and 1 <= team <= len(teams):
            return change.requested * teams[team - 1].damage
        return change.requested
