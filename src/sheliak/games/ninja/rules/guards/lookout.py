"""Turns what a guard senses into the keys that its tree watches."""

from math import dist
from typing import Annotated

from pydantic import Field

from sheliak.abilities import AbilitySystem, World
from sheliak.ai import Blackboard, Brain, Perception, Senses, Stimulus, Target
from sheliak.core import Actor, Component, Tag, Vec3
from sheliak.gameplay import Controller, PawnExtension

from .guard import Guard

_OWN_NOISE = 1.5
"""A noise this near its maker is the maker's own, and not that of something thrown."""


class Lookout(Component):
    """On the controller. It runs after each sensing, just before the tree thinks."""

    authority_only = True

    ignores: tuple[Tag, ...] = ("Status.Downed", "Status.Choosing")
    """It takes no notice of a pawn with any of these."""
    helpless_tag: Tag = "Status.Interacting"
    """While it holds this, as in a takedown, its tree stops."""
    watching_half_angle: Annotated[float, Field(ge=0, le=180)] = 80.0
    """Its cone while it sees a player, so that one who ducks at its feet is not lost."""
    nose_height: float = 1.3
    """It is inside smoke if this point is."""

    def on_attach(self) -> None:
        self._brain = self.actor.get(Brain)
        self._perception = Perception.of(self.scene)
        self._world = self.scene.get(World)
        self._nose = Vec3(z=self.nose_height)
        self._usual_half_angle: float | None = None
        self._heard: list[Stimulus] = []
        self.handles.add(self.actor.get(Senses).updated.connect(self._notice))
        self.handles.add(self.actor.get(Controller).possessed.connect(self._board))

    def _board(self, pawn: Actor | None) -> None:
        if pawn is not None:
            self.handles.add(pawn.get(PawnExtension).when_abilities(self._watch_tags))

    def _watch_tags(self, system: AbilitySystem) -> None:
        def stop_or_go(*_: object) -> None:
            if self.helpless_tag in system.tags:
                self._brain.stop()
            elif (pawn := self.actor.get(Senses).body) is not None:
                self._brain.restart()
                self._brain.blackboard["SelfActor"] = pawn

        self.handles.add(system.tags.watch(self.helpless_tag, stop_or_go))

    def _notice(self, senses: Senses) -> None:
        board, pawn = self._brain.blackboard, senses.body
        if pawn is None or self._brain.runner is None:
            return
        pawn.get(Guard).update_offers()
        in_smoke = self._perception.is_obscured(pawn.position + self._nose)
        if in_smoke or board["IsSmokeBombed"]:
            senses.forget()
            for key in board:
                if key not in ("SelfActor", "IsSmokeBombed"):
                    board.reset(key)
            board["IsSmokeBombed"] = in_smoke
        elif senses.targets or board["CanSeePlayer"]:
            # Sight is dominant: what it hears while it sees, or as it stops seeing, is dropped.
            noise = self._new_noise(senses)
            if not self._look(senses, pawn, board) and noise is not None:
                board["LastKnownPos"] = noise.position
                board["CanHearPlayer"] = True
        self._fit_cone(senses, board["CanSeePlayer"])

    def _fit_cone(self, senses: Senses, watching: bool) -> None:
        usual = self._usual_half_angle
        if watching and usual is None:
            self._usual_half_angle = senses.half_angle
            senses.half_angle = max(senses.half_angle, self.watching_half_angle)
        elif not watching and usual is not None:
            senses.half_angle, self._usual_half_angle = usual, None

    def _look(self, senses: Senses, pawn: Actor, board: Blackboard) -> bool:
        """Whether it sees a player, or did until now."""
        if board["CanSeePlayer"]:
            target = senses.target(board["TargetActor"])
            if target is None or not self._is_quarry(target):
                # Any other player waits for the next sensing, so the change passes through Search.
                board["CanSeePlayer"], board["TargetActor"] = False, None
                return True
        else:
            seen = filter(self._is_quarry, senses.targets)
            target = min(seen, key=lambda one: dist(one.position, pawn.position), default=None)
            if target is None:
                return False
            board["TargetActor"] = target.actor
            board["CanSeePlayer"], board["CanHearPlayer"] = True, False
        board["LastKnownPos"] = target.position
        return True

    def _new_noise(self, senses: Senses) -> Stimulus | None:
        """The strongest since the last sensing. A blow is a noise where its dealer stands."""
        before, self._heard = self._heard, []
        fresh = []
        for target in senses.targets:
            for sense, stimulus in target.stimuli.items():
                if sense == "sight":
                    continue
                self._heard.append(stimulus)
                own = dist(stimulus.position, target.actor.position) < _OWN_NOISE
                if stimulus not in before and not (own and self._is_ignored(target.actor)):
                    fresh.append(stimulus)
        return max(fresh, key=lambda stimulus: stimulus.strength, default=None)

    def _is_quarry(self, target: Target) -> bool:
        return target.visible and not self._is_ignored(target.actor)

    def _is_ignored(self, actor: Actor) -> bool:
        system = self._world.system_of(actor)
        return system is not None and system.tags.has_any(self.ignores)
