"""Actors as rows of the HUD's model."""

from collections.abc import Callable
from math import dist
from typing import Any

from sheliak.abilities import AbilitySystem
from sheliak.core import Actor, HandleGroup, Message, Triple
from sheliak.gameplay.health import is_alive
from sheliak.gameplay.hud.scope import LiveRow
from sheliak.gameplay.pawn_extension import PawnExtension

from .replica import Replica


def component_field(actor: Actor | None, path: str) -> Any:
    """`Component.field`: replicated, or a plain setting. Keys of a table in it may follow."""
    name, field, *keys = path.split(".") if "." in path else (path, "")
    component = None if actor is None else actor.components.get(name)
    if component is None or not field:
        return None if component is None else True
    if field not in component.replicated_fields:
        setting = getattr(component, field) if field in component.setting_names else None
        return setting if isinstance(setting, str | int | float) and not keys else None
    value = getattr(component, field)
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


class ActorRow(LiveRow):
    """Reads what is asked for, except health: that is kept, and signals bring it up to date."""

    def __init__(self, actor: Actor, rows: "ActorRows") -> None:
        self.actor = actor
        self.handles = HandleGroup()
        self._rows = rows
        self._system: AbilitySystem | None = None
        self._health: float | None = None
        if (extension := actor.find(PawnExtension)) is not None:
            self.handles.add(extension.when_abilities(self._follow))

    def read_health(self, *_: object) -> None:
        system = self._system
        if system is not None and system.get("MaxHealth"):
            self._health = system.get("Health") / system.get("MaxHealth")

    def get(self, path: str) -> Any:
        actor, rows, system = self.actor, self._rows, self._system
        if path[:1].isupper():
            return component_field(actor, path)
        me, (root, _, rest) = rows.replica.player, path.partition(".")
        match root:
            case "id" | "team" | "template" | "position" | "yaw":
                return getattr(actor, root)
            case "health":
                return self._health
            case "hurt_age":
                return rows.since_hurt(actor)
            case "alive":
                return is_alive(actor)
            case "me":
                return actor is rows.replica.pawn
            case "friendly":
                return me is not None and actor.team == me.team
            case "colour":
                return rows.colour_of(actor.team)
            case "distance":
                pawn = rows.replica.pawn
                return None if pawn is None else dist(pawn.position, actor.position)
            case "tags":
                return system is not None and rest in system.tags
            case "attributes":
                return system[rest] if system is not None and rest in system else None
            case "body":
                body = getattr(actor.components.get("Appearance"), "body", None)
                return None if body is None else body.id
        if (player := rows.replica.game.players.get(actor.owner or 0)) is None:
            return None
        if root == "player":
            return component_field(player.actor, rest)
        return player.nickname if root == "name" else None

    def _follow(self, system: AbilitySystem) -> None:
        self._system = system
        # Healing and reviving send no damage event.
        for attribute in ("Health", "MaxHealth"):
            self.handles.add(system.watch(attribute, self.read_health))
        self.read_health()


class ActorRows:
    """Makes an actor's row when it is first asked for, and keeps it while the actor lasts."""

    def __init__(
        self, replica: Replica, now: Callable[[], float], colour_of: Callable[[int | None], Triple]
    ) -> None:
        self.replica, self.colour_of = replica, colour_of
        self._now = now
        self._rows: dict[int, ActorRow] = {}
        self._hurt_at: dict[int, float] = {}
        self._handles = HandleGroup()
        self._handles.add(replica.scene.messages.listen("Damage", self._on_damage))
        self._handles.add(replica.scene.removing.connect(self._forget))

    def close(self) -> None:
        self._handles.close()
        while self._rows:
            self._rows.popitem()[1].handles.close()

    def having(self, component: str) -> list[ActorRow]:
        actors = self.replica.scene.actors.values()
        return [self.of(actor) for actor in actors if component in actor.components]

    def of(self, actor: Actor) -> ActorRow:
        if (row := self._rows.get(actor.id)) is None:
            row = self._rows[actor.id] = ActorRow(actor, self)
        return row

    def since_hurt(self, actor: Actor) -> float | None:
        time = self._hurt_at.get(actor.id)
        return None if time is None else max(0.0, self._now() - time)

    def _on_damage(self, damage: Message) -> None:
        scene = self.replica.scene
        if damage.actor in scene.actors:
            self._hurt_at[damage.actor] = scene.clock.now
        if (row := self._rows.get(damage.actor)) is not None:
            row.read_health()

    def _forget(self, actor: Actor) -> None:
        self._hurt_at.pop(actor.id, None)
        if (row := self._rows.pop(actor.id, None)) is not None:
            row.handles.close()
