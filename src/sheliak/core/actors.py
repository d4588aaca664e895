"""Actors: an id, a place and a list of components."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

from .components import Component
from .errors import SheliakError
from .init_states import InitChain, InitComponent
from .vectors import Vec3, direction_of

if TYPE_CHECKING:
    from .scene import Scene

log = logging.getLogger("sheliak.actors")

_T = TypeVar("_T")
_C = TypeVar("_C", bound=Component)


class Actor:
    """Made by `Scene.spawn`. Ids rise in creation order and are never used again."""

    def __init__(
        self,
        scene: "Scene",
        actor_id: int,
        kind: str,
        templates: tuple[str, ...],
        position: Vec3,
        yaw: float,
    ) -> None:
        self.scene = scene
        self.id = actor_id
        self.kind = kind
        """`pawn`, `controller`, `player_state`, `game_state`, or `actor` for anything else."""
        self.templates = templates
        """The id of its template, then of those that the template extends."""
        self.recipe = self.template
        """The name by which a replica finds its components: a map may have changed them."""
        self.position = position
        """For a pawn, the point between its feet."""
        self.yaw = yaw
        self.owner: int | None = None
        """The id of the player whose actor this is."""
        self.team: int | None = None
        self.destroyed = False
        self.components: dict[str, Component] = {}
        self.init = InitChain(self)
        self._found: dict[type, Any] = {}
        self._replicated: dict[bool, list[tuple[str, Component, list[str]]]] = {}

    def __repr__(self) -> str:
        return f"{self.template or self.kind}#{self.id}"

    @property
    def template(self) -> str:
        return self.templates[0] if self.templates else ""

    @property
    def forward(self) -> Vec3:
        return direction_of(self.yaw)

    def is_a(self, kind: str) -> bool:
        """Whether `kind` is its kind, its template or one that its template extends."""
        return kind == self.kind or kind in self.templates

    def find(self, kind: type[_T]) -> _T | None:
        """Its first component of this class, or None."""
        try:
            return self._found[kind]  # type: ignore[no-any-return]
        except KeyError:
            self._found[kind] = None
        for component in self.components.values():
            if isinstance(component, kind):
                self._found[kind] = component
                return component
        return None

    def get(self, kind: type[_T]) -> _T:
        found: _T | None = self._found.get(kind)
        if found is None and (found := self.find(kind)) is None:
            raise SheliakError(f"{self} has no {kind.__name__} component")
        return found

    def add(self, component: _C) -> _C:
        """Add a component. A late one catches up with the init states."""
        self._insert(component)
        self._attach([component])
        return component

    def add_all(self, components: Sequence[Component]) -> None:
        """Add components that need each other: all are there before any attaches."""
        for component in components:
            self._insert(component)
        self._attach(list(components))

    def remove(self, component: Component) -> None:
        if self.components.get(component.name) is not component:
            return
        if isinstance(component, InitComponent):
            self.init._remove(component)
        try:
            component._detach()
        except Exception:
            log.exception("%s failed as it was removed", component)
        self.components.pop(component.name, None)
        self._found.clear()
        self._replicated.clear()
        if not self.destroyed:
            self.init.retry()

    def destroy(self) -> None:
        """Remove the actor at the end of this tick, or at once between ticks."""
        self.scene._destroy(self)

    def dismantle(self) -> None:
        """Destroy it, and remove its components now: for an actor replaced within a tick."""
        self.destroy()
        self._dismantle()

    def _replicated_for(self, owner: bool) -> list[tuple[str, Component, list[str]]]:
        """The components that have fields for its owner, or for others, with those fields."""
        if (found := self._replicated.get(owner)) is None:
            found = self._replicated[owner] = []
            for name, component in self.components.items():
                listed = component.replicated_fields.items()
                if fields := [field for field, owner_only in listed if owner or not owner_only]:
                    found.append((name, component, fields))
        return found

    def _insert(self, component: Component) -> None:
        if component.name in self.components:
            raise SheliakError(f"{self} already has a {component.name} component")
        component.actor, component.scene = self, self.scene
        self.components[component.name] = component
        self._found.clear()
        self._replicated.clear()
        if self.scene.injector.inserted.listeners:
            self.scene.injector.inserted.emit(component)

    def _attach(self, components: list[Component]) -> None:
        for component in components:
            try:
                component._attach()
            except BaseException:
                # Its on_detach undoes what it can, and may well trip over what was never set up.
                with suppress(Exception):
                    component._detach()
                self.remove(component)
                raise
        for component in components:
            if component.attached:
                component._assembled()
        for component in components:
            if isinstance(component, InitComponent):
                self.init._add(component)
        self.init.retry()

    def _dismantle(self) -> None:
        self.init._close()
        for component in reversed(tuple(self.components.values())):
            self.remove(component)
