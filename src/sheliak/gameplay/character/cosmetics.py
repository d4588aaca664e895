"""Cosmetic parts: a controller keeps them, and their tags choose how its pawn looks and moves."""

from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import Field

from sheliak.abilities import AbilitySystem
from sheliak.content import Bundle, Definition, Of, Ref
from sheliak.core import Actor, Component, Handle, HandleGroup, Tag, TagCounter, replicated
from sheliak.motion import AnimationStyle

from ..appearance import Appearance
from ..controllers import Controller
from ..pawn_extension import PawnExtension

_FEW = Field(max_length=64)


class CosmeticPart(Definition):
    asset_type = "cosmetic_parts"

    tags: Annotated[tuple[Tag, ...], _FEW] = ()


class _Rule(Definition):
    tags: Annotated[tuple[Tag, ...], _FEW] = ()
    """All must be present. A rule with none always matches."""


class BodyRule(_Rule):
    body: Annotated[Ref[Any], Of("bodies"), Bundle.CLIENT]


class StyleRule(_Rule):
    style: Annotated[Ref[AnimationStyle], Bundle.CLIENT]


class CosmeticRules(Definition):
    """In each list, the first rule that matches wins."""

    asset_type = "cosmetic_rules"

    bodies: Annotated[tuple[BodyRule, ...], _FEW] = ()
    styles: Annotated[tuple[StyleRule, ...], _FEW] = ()

    def choose(self, tags: Iterable[str]) -> tuple[str, str]:
        """The ids of a body and an animation style. Either is empty if no rule matches."""
        present = TagCounter(tags).has_all
        return (
            next((rule.body.id for rule in self.bodies if present(rule.tags)), ""),
            next((rule.style.id for rule in self.styles if present(rule.tags)), ""),
        )


class Cosmetics(Component):
    """Wears parts. Their tags go to every viewer and to the ability system, until the pawn goes."""

    rules: CosmeticRules = CosmeticRules()
    parts: Annotated[tuple[CosmeticPart, ...], _FEW] = ()
    """What it always wears, as a statue with no controller must."""

    tags: tuple[str, ...] = replicated(())

    def on_attach(self) -> None:
        self._worn = list(self.parts)
        self._system: AbilitySystem | None = None
        self._granted = Handle()
        if not self.scene.authority:
            self._dress()
            return
        self._update()
        if extension := self.actor.find(PawnExtension):
            self.handles.add(extension.when_abilities(self._use_system))
            self.handles.add(extension.leaving.connect(lambda _: self._use_system(None)))
            if extension.controller and (kept := extension.controller.actor.find(CharacterParts)):
                kept.dress(self.actor)

    def on_detach(self) -> None:
        self._granted.close()
        if not self.actor.destroyed and (appearance := self.actor.find(Appearance)):
            appearance.chosen = ("", "")

    def on_replicated(self, changed: tuple[str, ...]) -> None:
        if self.attached:
            self._dress()

    def wear(self, part: CosmeticPart) -> Handle:
        """Wear a part until the handle closes or the pawn goes."""

        def take_off() -> None:
            self._worn.remove(part)
            if self.attached:
                self._update()

        self._worn.append(part)
        self._update()
        return Handle(take_off)

    def _use_system(self, system: AbilitySystem | None) -> None:
        self._system = system
        self._update()

    def _update(self) -> None:
        self.tags = tuple(dict.fromkeys(tag for part in self._worn for tag in part.tags))
        # The new before the old goes, so that a tag which stays is never seen to leave.
        before = self._granted
        self._granted = Handle() if self._system is None else self._system.tags.grant(*self.tags)
        before.close()
        self._dress()

    def _dress(self) -> None:
        if appearance := self.actor.find(Appearance):
            appearance.chosen = self.rules.choose(self.tags)


class CharacterParts(Component):
    """On a controller, so that its parts outlast each pawn that wears them."""

    authority_only = True

    always: Annotated[tuple[CosmeticPart, ...], _FEW] = ()
    one_of: Annotated[tuple[CosmeticPart, ...], _FEW] = ()
    """It starts with one of these, at random."""

    def on_attach(self) -> None:
        self._parts = list(self.always)
        if self.one_of:
            self._parts.append(self.scene.random["cosmetics"].choice(self.one_of))
        self._pawn: Actor | None = None
        self._worn = HandleGroup()
        if controller := self.actor.find(Controller):
            self.handles.add(controller.possessed.connect(self.dress))
            self.dress(controller.pawn)

    def on_detach(self) -> None:
        self.dress(None)

    @property
    def parts(self) -> tuple[CosmeticPart, ...]:
        return tuple(self._parts)

    def add(self, part: CosmeticPart) -> Handle:
        """Keep a part until the handle closes."""
        self._parts.append(part)
        self.dress(self._pawn)
        return Handle(lambda: self.remove(part))

    def remove(self, part: CosmeticPart) -> None:
        if part in self._parts:
            self._parts.remove(part)
            self.dress(self._pawn)

    def dress(self, pawn: Actor | None) -> None:
        """Put the parts on this pawn, and on no other."""
        before, self._worn, self._pawn = self._worn, HandleGroup(), pawn
        cosmetics = None if pawn is None else pawn.find(Cosmetics)
        if cosmetics is not None and cosmetics.attached:
            for part in self._parts:
                self._worn.add(cosmetics.wear(part))
        before.close()
