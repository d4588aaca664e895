"""A scene: the actors of one match or replica, with their clock and the systems that serve them."""

from collections.abc import Iterable
from typing import Any, TypeVar

from .actors import Actor
from .clock import Clock
from .components import Component
from .cues import CueRouter
from .errors import SheliakError
from .handles import Handle, HandleGroup
from .injection import Injector
from .messages import MessageBus
from .signals import Signal
from .streams import RandomStreams
from .ticking import Ticker, TickStage
from .vectors import Triple, Vec3

_T = TypeVar("_T")


class Scene:
    def __init__(self, *, seed: int = 0, tick_rate: int = 30, authority: bool = True) -> None:
        self.authority = authority
        """True in a match, which decides; False in a replica, which only follows and predicts."""
        self.threads = 1
        """The most threads that a tick may use. Results never depend on it."""
        self.clock = Clock(tick_rate)
        self.messages = MessageBus(self.clock)
        self.cues = CueRouter()
        self.random = RandomStreams(seed)
        self.ticker = Ticker()
        self.injector = Injector(self)
        self.actors: dict[int, Actor] = {}
        self.spawned: Signal[Actor] = Signal()
        self.removing: Signal[Actor] = Signal()
        """Emits an actor that is about to lose its components."""
        self.handles = HandleGroup()
        """Closed with the scene, after its actors."""
        self._services: dict[type, Any] = {}
        self._last_id = 0
        self._doomed: list[Actor] = []
        self._busy = False
        self.ticker.add(TickStage.TIMERS, lambda _dt: self.clock.fire_timers(), "timers")

    def provide(self, kind: type[_T], service: _T) -> Handle:
        """Offer a system to whoever asks for `kind`, until the handle or the scene closes."""
        self._services[kind] = service
        return self.handles.on_close(lambda: self._services.pop(kind, None))

    def find(self, kind: type[_T]) -> _T | None:
        return self._services.get(kind)

    def get(self, kind: type[_T]) -> _T:
        try:
            return self._services[kind]  # type: ignore[no-any-return]
        except KeyError:
            raise SheliakError(f"this scene has no {kind.__name__}") from None

    def spawn(
        self,
        *components: Component,
        kind: str = "actor",
        templates: Iterable[str] = (),
        position: Triple = (0.0, 0.0, 0.0),
        yaw: float = 0.0,
        owner: int | None = None,
        team: int | None = None,
        actor_id: int | None = None,
    ) -> Actor:
        """Make an actor of these components and the injected ones. Only a replica gives the id."""
        if actor_id is None:
            actor_id = self._last_id = self._last_id + 1
        actor = Actor(self, actor_id, kind, tuple(templates), Vec3(*position), yaw)
        actor.owner, actor.team = owner, team
        self.actors[actor_id] = actor
        try:
            for component in components:
                if self.authority or component.in_replicas:
                    actor._insert(component)
            self.injector._equip(actor)
            self.spawned.emit(actor)
            actor._attach(list(actor.components.values()))
        except BaseException:
            actor.destroy()
            raise
        return actor

    def step(self) -> None:
        """Run one tick, then remove the actors that were destroyed in it."""
        if self._busy:
            raise SheliakError("a tick cannot start inside another")
        clock = self.clock
        clock.set_tick(clock.tick + 1)
        self._busy = True
        try:
            self.ticker.run(clock.dt)
        finally:
            self._busy = False
        if self._doomed:
            self._remove_doomed()

    def close(self) -> None:
        """Destroy every actor, newest first, and drop every timer, listener and system."""
        self._busy = False
        while self.actors:
            self._destroy(next(reversed(self.actors.values())))
            self._remove_doomed()
        self.handles.close()
        for part in (
            self.ticker,
            self.clock,
            self.messages,
            self.cues,
            self.spawned,
            self.removing,
        ):
            part.clear()

    def _destroy(self, actor: Actor) -> None:
        if actor.destroyed:
            return
        actor.destroyed = True
        self._doomed.append(actor)
        if not self._busy:
            self._remove_doomed()

    def _remove_doomed(self) -> None:
        self._busy = True
        try:
            while self._doomed:
                actor = self._doomed.pop(0)
                try:
                    self.removing.emit(actor)
                finally:
                    actor._dismantle()
                    self.injector._forget(actor)
                    del self.actors[actor.id]
        finally:
            self._busy = False
