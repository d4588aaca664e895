"""Requests that add a component to every actor of a kind, now and later."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from .actors import Actor
from .components import Component
from .errors import SheliakError
from .handles import Handle
from .signals import Signal

if TYPE_CHECKING:
    from .scene import Scene


@dataclass(eq=False)
class _Request:
    kind: str
    component: type[Component]
    settings: dict[str, Any]
    count: int = 0
    made: dict[int, Component] = field(default_factory=dict)


class Injector:
    """Requests for one class share one component on each actor, removed with the last of them.

    An actor whose template already has the class keeps its own.
    """

    def __init__(self, scene: "Scene") -> None:
        self._scene = scene
        self._requests: dict[tuple[str, type[Component]], _Request] = {}
        self.inserted: Signal[Component] = Signal()
        """Emits each component that is put on an actor, by any means, before it attaches."""

    def __len__(self) -> int:
        return len(self._requests)

    def request(
        self, kind: str, component: type[Component], settings: Mapping[str, Any] | None = None
    ) -> Handle:
        """`kind` is an actor kind, or the id of a template, which includes its children."""
        if not (component.in_replicas or self._scene.authority):
            return Handle()
        settings = dict(settings or {})
        request = self._requests.setdefault((kind, component), _Request(kind, component, settings))
        if request.settings != settings:
            raise SheliakError(f"{component.name} is added to {kind} twice, with other settings")
        request.count += 1
        handle = Handle(lambda: self._release(request))
        try:
            for actor in tuple(self._scene.actors.values()):
                if (made := self._make(request, actor)) is not None:
                    actor.add(made)
        except BaseException:
            handle.close()
            raise
        return handle

    def _make(self, request: _Request, actor: Actor) -> Component | None:
        if actor.destroyed or not actor.is_a(request.kind):
            return None
        if request.component.name in actor.components:
            return None
        made = request.made[actor.id] = request.component(**request.settings)
        return made

    def _release(self, request: _Request) -> None:
        request.count -= 1
        if request.count:
            return
        self._requests.pop((request.kind, request.component), None)
        siblings = [r for r in self._requests.values() if r.component is request.component]
        for actor_id, component in reversed(tuple(request.made.items())):
            if (actor := self._scene.actors.get(actor_id)) is None:
                continue
            if heir := next((r for r in siblings if actor.is_a(r.kind)), None):
                heir.made[actor_id] = component
            else:
                actor.remove(component)

    def _equip(self, actor: Actor) -> None:
        for request in self._requests.values():
            if (made := self._make(request, actor)) is not None:
                actor._insert(made)

    def _forget(self, actor: Actor) -> None:
        for request in self._requests.values():
            request.made.pop(actor.id, None)
