"""A pawn's health: it reports damage, and walks through the stages of death."""

from typing import Any

from sheliak.abilities import AbilitySystem, HealthChange
from sheliak.ai import Perception, StimuliSource
from sheliak.ai.navigation import NavObstacle
from sheliak.core import Actor, Component, Cue, Triple, replicated
from sheliak.physics import Movement

from . import tags
from .ability_host import AbilityHosts
from .items.inventory import Inventory
from .pawn_extension import PawnExtension


class Health(Component):
    """Follows the `Health` attribute. At zero it sends `Event.Death`, which a death ability takes.

    With no such ability, the pawn goes at once.
    """

    fatal: bool = True
    """If not, zero health only sends `Event.Health.Empty`, and the pawn lives on."""

    stage: str = replicated("alive")
    """Then `dying`, then `ragdoll`."""
    blow: Triple = replicated((0.0, 0.0, 0.0))
    """The direction of the hit that killed it."""

    def on_attach(self) -> None:
        self._system: AbilitySystem | None = None
        self._attackers: list[int] = []
        self._cause: dict[str, Any] | None = None
        self._finished = self._reported_empty = False
        self.handles.add(self.actor.get(PawnExtension).when_abilities(self._follow))
        if self.scene.authority and (movement := self.actor.find(Movement)):
            self.handles.add(movement.fell_out.connect(lambda _: self.kill()))

    @property
    def alive(self) -> bool:
        return self.stage == "alive"

    @property
    def fraction(self) -> float:
        system = self._system
        most = 0.0 if system is None else system.get("MaxHealth")
        return system.get("Health") / most if system is not None and most else 1.0

    def kill(self) -> None:
        """Die by no one's hand, whatever immunity the pawn has."""
        if self._system is not None and "Health" in self._system:
            self._system.set_base("Health", 0.0)
        self._die(None, None, {})

    def start_death(self, montage: str | None) -> None:
        """Stop being a pawn that can act, block, be hit or be sensed."""
        if not self.alive:
            return
        self.stage = "dying"
        actor = self.actor
        if self._system is not None:
            self._system.cancel_for_death()
            self.handles.add(self._system.tags.grant(tags.DEAD))
        if source := actor.find(StimuliSource):
            source.leave()
        if obstacle := actor.find(NavObstacle):
            obstacle.enabled = False
        if movement := actor.find(Movement):
            movement.solid = False
            movement.steer(0.0, 0.0, actor.yaw)
        cause = self._cause or self._blame(None, None, {})
        self.scene.cues.send(Cue(tags.DEATH_CUE, actor=actor.id, instigator=cause["instigator"]))
        if cause["instigator"] not in (None, actor.id):
            self.scene.cues.send(Cue(tags.KILL_CUE, actor=cause["instigator"]))
        self.scene.messages.send("Death.Started", actor=actor.id, montage=montage, **cause)

    def ragdoll(self) -> None:
        if self.stage == "dying":
            self.stage = "ragdoll"
            self.scene.messages.send("Death.Ragdoll", actor=self.actor.id)

    def finish_death(self) -> None:
        if self._finished:
            return
        self._finished = True
        self.scene.messages.send("Death.Finished", actor=self.actor.id)
        if inventory := self.actor.find(Inventory):
            inventory.clear()
        self.actor.destroy()

    def _follow(self, system: AbilitySystem) -> None:
        self._system = system
        if not self.scene.authority:
            return
        if "Health" in system and "MaxHealth" in system:
            system.set_base("Health", system["MaxHealth"])
        self.handles.add(system.damaged.connect(self._on_damage))
        self.handles.add(system.watch("Health", self._on_health))

    def _on_health(self, health: float, _before: float) -> None:
        # Damage reports itself next, and knows who dealt it. This catches every other way to zero.
        if health <= 0.0:
            self.handles.add(self.scene.clock.call_later(0.0, self._die_if_empty))
        else:
            self._reported_empty = False

    def _die_if_empty(self) -> None:
        if self._system is not None and self._system.get("Health") <= 0.0:
            self._die(None, None, {})

    def _on_damage(self, change: HealthChange) -> None:
        scene, actor, source = self.scene, self.actor, change.source
        attacker = None if source is None else source.avatar
        holder = None if source is None else scene.get(AbilityHosts).holders.get(source)
        player = None if holder is None else holder.owner
        attacker_id = None if attacker is None else attacker.id
        weak = bool(change.context.get("weak"))
        if player is not None and player != actor.owner and player not in self._attackers:
            self._attackers.append(player)
        scene.messages.send(
            "Damage",
            actor=actor.id,
            instigator=attacker_id,
            amount=change.amount,
            item=change.context.get("item"),
            weak=weak,
        )
        if scene.cues.watched:
            amount, place = change.amount, change.context.get("position")
            scene.cues.send(
                Cue(tags.HIT_TAKEN_CUE, "executed", actor.id, attacker_id, place, None, amount)
            )
            if attacker_id not in (None, actor.id):
                tag = tags.WEAK_HIT_DEALT_CUE if weak else tags.HIT_DEALT_CUE
                scene.cues.send(Cue(tag, actor=attacker_id, position=place, magnitude=amount))
        if attacker is not None and attacker is not actor:
            scene.get(Perception).report_damage(actor, attacker, change.amount)
        if change.target.get("Health") <= 0.0:
            self._die(attacker, player, change.context)
        else:
            change.target.send_event(tags.DAMAGED_EVENT, amount=change.amount, instigator=attacker)

    def _blame(self, attacker: Actor | None, killer: int | None, context: Any) -> dict[str, Any]:
        return {
            "instigator": None if attacker is None else attacker.id,
            "player": self.actor.owner,
            "killer": killer,
            "assists": [player for player in self._attackers if player != killer],
            "item": context.get("item"),
            "weak": bool(context.get("weak")),
        }

    def _die(self, attacker: Actor | None, killer: int | None, context: Any) -> None:
        if self._cause is not None or not self.alive:
            return
        if not self.fatal:
            self._report_empty(attacker)
            return
        self._cause = self._blame(attacker, killer, context)
        self.blow = context.get("direction", self.blow)
        if self._system is not None:
            self._system.send_event(tags.DEATH_EVENT, instigator=attacker)
        if self.alive:
            self.start_death(None)
            self.finish_death()

    def _report_empty(self, attacker: Actor | None) -> None:
        if self._system is not None and not self._reported_empty:
            self._reported_empty = True
            self._system.send_event(tags.HEALTH_EMPTY_EVENT, instigator=attacker)


def is_alive(pawn: Actor | None) -> bool:
    """A pawn with no health cannot die."""
    return pawn is not None and ((health := pawn.find(Health)) is None or health.stage == "alive")
