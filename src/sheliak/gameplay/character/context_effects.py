"""Context effects: what an animation's event sounds and looks like depends on where it happens."""

from collections.abc import Iterable
from functools import cached_property
from typing import Annotated

from pydantic import Field

from sheliak.ai import Perception
from sheliak.content import Definition
from sheliak.core import Component, Cue, Tag, TagCounter
from sheliak.core.tags import tag_matches
from sheliak.motion import Montages
from sheliak.physics import Movement

from ..experience import Experience
from ..health import is_alive

EFFECTS = "AnimEffect"
SURFACES = "SurfaceType"
DEFAULT_SURFACE = "Default"
CROUCHED = "Stance.Crouched"


class ContextEffect(Definition):
    effect: Tag
    contexts: Annotated[tuple[Tag, ...], Field(max_length=16)] = ()
    """All must be present."""
    cue: Tag | None = None
    loudness: float = Field(default=0.0, ge=0, le=100)
    """The share of its hearing range within which a bot hears it."""


class ContextEffectLibrary(Definition):
    """What movements look and sound like on each surface."""

    asset_type = "context_effects"

    effects: Annotated[tuple[ContextEffect, ...], Field(max_length=256)] = ()

    def find(self, effect: str, contexts: Iterable[str]) -> ContextEffect | None:
        """Of the rows that match, the first with the most contexts."""
        key = (effect.lower(), tuple(contexts))
        if key not in self._found:
            present = TagCounter(key[1]).has_all
            rows = (r for r in self.effects if r.effect.lower() == key[0] and present(r.contexts))
            self._found[key] = max(rows, key=lambda row: len(row.contexts), default=None)
        return self._found[key]

    @cached_property
    def _found(self) -> dict[tuple[str, tuple[str, ...]], ContextEffect | None]:
        return {}


class ContextEffects(Component):
    """Turns an effect into a cue and a noise. A montage's `AnimEffect.*` events fire it too.

    The contexts are the surface underfoot, `Stance.Crouched` when it is, and its own.
    """

    authority_only = True

    libraries: Annotated[tuple[ContextEffectLibrary, ...], Field(max_length=16)] = ()
    """Each plays its best match. One with no row for a surface takes it for the default."""
    contexts: Annotated[tuple[Tag, ...], Field(max_length=16)] = ()
    crouched_loudness: Annotated[float, Field(ge=0, le=1)] = 0.3

    def on_attach(self) -> None:
        self._movement = self.actor.find(Movement)
        self._known: dict[tuple[str, str, bool], tuple[str, tuple[ContextEffect, ...]]] = {}
        if montages := self.actor.find(Montages):
            self.handles.add(montages.event.connect(self._on_montage_event))

    def fire(self, effect: str, strength: float = 1.0) -> str | None:
        """Returns the surface that it happened on, or None for a dead pawn, which makes none."""
        actor, scene, movement = self.actor, self.scene, self._movement
        if not is_alive(actor):
            return None
        material, crouched = (movement.surface, movement.crouched) if movement else ("", False)
        key = (effect, material, crouched)
        if key not in self._known:
            self._known[key] = self._match(*key)
        surface, rows = self._known[key]
        if crouched:
            strength *= self.crouched_loudness
        for row in rows:
            if row.cue is not None and scene.cues.watched:
                scene.cues.send(Cue(row.cue, actor=actor.id, magnitude=strength))
            if row.loudness and (perception := scene.find(Perception)):
                perception.report_noise(actor, actor.position, row.loudness * strength, effect)
        return surface

    def _match(
        self, effect: str, material: str, crouched: bool
    ) -> tuple[str, tuple[ContextEffect, ...]]:
        surface = self.scene.get(Experience).map.surface_of(material)
        others = (*self.contexts, *([CROUCHED] if crouched else []))
        rows = (
            library.find(effect, (f"{SURFACES}.{surface}", *others))
            or library.find(effect, (f"{SURFACES}.{DEFAULT_SURFACE}", *others))
            for library in self.libraries
        )
        return surface, tuple(row for row in rows if row is not None)

    def _on_montage_event(self, tag: str) -> None:
        if tag_matches(tag, EFFECTS):
            self.fire(tag)
