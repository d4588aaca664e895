"""A world: ability systems on one clock."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Self

from ..content import Definition
from ..core import Handle, Scene, SheliakError, Signal
from .attribute_sets import Attribute
from .catalog import Definitions
from .effect import Effect
from .fields import EMPTY, finite
from .global_effects import GlobalEffects
from .health import HealthChange
from .plans import Plans
from .sections import Saveable, Sections
from .system import AbilitySystem

if TYPE_CHECKING:
    from .phases import Phases

MAX_ADVANCE = 86_400.0
# Frame times are inexact: this much short of a tick, in ticks, is a whole one.
_SLACK = 1e-6


class World:
    """On its own, call `advance` from your game loop. In a given scene, the scene steps it."""

    def __init__(self, seed: int = 0, tick_rate: int = 30, *, scene: Scene | None = None) -> None:
        self.scene = Scene(seed=seed, tick_rate=tick_rate) if scene is None else scene
        self.damaged: Signal[HealthChange] = Signal()
        self.healed: Signal[HealthChange] = Signal()
        self.extras: Any = None
        """In a loaded world, what was passed to `save`."""
        self.closed = False
        self._owns_scene = scene is None
        self._systems: dict[AbilitySystem, None] = {}
        self._by_avatar: dict[int, AbilitySystem] = {}
        self._plans = Plans()
        self._globals = GlobalEffects()
        self._damage_filters: Signal[HealthChange] = Signal()
        self._sections = Sections()
        self._phases: Phases | None = None
        self._remainder = 0.0
        self._nesting = 0
        self._service = self.scene.provide(World, self)
        self._closer = self.scene.handles.on_close(self.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def systems(self) -> tuple[AbilitySystem, ...]:
        """In the order that they were added."""
        return tuple(self._systems)

    def _process_input(self) -> None:
        """`process_input` on each system, with no call for those that have none."""
        for system in tuple(self._systems):
            inputs = system._input
            if inputs.queue or inputs.held:
                inputs.process()

    @property
    def now(self) -> float:
        return self.scene.clock.now

    def add(
        self,
        avatar: Any = None,
        *,
        player: bool = False,
        name: str = "",
        **attributes: float | Attribute,
    ) -> AbilitySystem:
        """Add a system. Any object can be its avatar; `name` labels it in logs and saves."""
        if self.closed:
            raise SheliakError("this world is closed")
        system = AbilitySystem(self, name)
        system._values.define(attributes)
        self._systems[system] = None
        system.avatar = avatar
        system.is_player = player
        return system

    def remove(self, system: AbilitySystem) -> None:
        """End its abilities and effects. Effects that it applied to others run on."""
        if system in self._systems:
            del self._systems[system]
            system._close()
            self._globals.update(system)

    def system_of(self, avatar: Any) -> AbilitySystem | None:
        """The system whose avatar this is. A system stands for itself."""
        return avatar if type(avatar) is AbilitySystem else self._by_avatar.get(id(avatar))

    def advance(self, seconds: float) -> int:
        """Run the whole ticks that fit, keep the rest for next time, and say how many ran."""
        if self.closed:
            raise SheliakError("this world is closed")
        if not 0.0 <= finite(seconds, "the time to advance") <= MAX_ADVANCE:
            raise SheliakError(f"advance by 0 to {MAX_ADVANCE:g} s at a time, not {seconds:g}")
        due = self._remainder + seconds * self.scene.clock.tick_rate
        ticks = int(due + _SLACK)
        self._remainder = due - ticks
        for _ in range(ticks):
            self.scene.step()
        return ticks

    def apply_global(
        self,
        effect: Effect | type[Effect],
        level: float = 1,
        values: Mapping[str, float] | None = None,
    ) -> Handle:
        """Apply an effect to every player, present and future, until the handle closes."""
        plan = self._plans.effect(effect)
        entry = self._globals.add(plan, finite(level, "a level"), values or EMPTY)
        try:
            for system in self.systems:
                if system.is_player:
                    entry.reach(system)
        except BaseException:
            entry.close()
            raise
        return entry

    def remove_global(self, effect: Effect | type[Effect]) -> None:
        """Withdraw a global effect without its handle, as after loading."""
        wanted = self._plans.effect(effect).effect
        for entry in tuple(self._globals.entries):
            if entry.plan.effect == wanted:
                entry.close()

    def filter_damage(self, call: Callable[[HealthChange], float]) -> Handle:
        """Ask `call` how much of each damage to let through. Filters run in order."""
        return self._damage_filters.connect(call)

    def register(self, definition: Definition) -> None:
        """Name the abilities and effects written inside an asset, for saves and snapshots."""
        self._plans.catalog.register(definition)

    def attach_saved(self, name: str, part: Saveable) -> Handle:
        """Save `part` with the world. In a loaded world, it is restored at once."""
        return self._sections.attach(name, part)

    def save(self, extras: Any = None) -> str:
        """Versioned JSON. `extras` is any plain data of yours, and comes back as `.extras`."""
        from .saving import save_world

        return save_world(self, extras)

    @staticmethod
    def load(
        text: str | bytes,
        definitions: Definitions = (),
        *,
        scene: Scene | None = None,
        avatars: Mapping[str, Any] | None = None,
        resolve_source: Callable[[Any], Any] | None = None,
    ) -> "World":
        """Make a world from a save, or raise `SheliakError` with the cause.

        `definitions` is a list of them or of their classes, a mapping, or a function from an id.
        `avatars` go by the systems' names. `resolve_source` turns an id into a grant's source.
        """
        from .loading import load_world

        return load_world(text, definitions, scene, avatars or EMPTY, resolve_source)

    def close(self) -> None:
        if self.closed:
            return
        self.closed = True
        while self._systems:
            self.remove(next(reversed(self._systems)))
        for entry in tuple(self._globals.entries):
            entry.close()
        for part in (self.damaged, self.healed, self._damage_filters, self._sections, self._plans):
            part.clear()
        self._service.close()
        self._closer.close()
        if self._owns_scene:
            self.scene.close()

    def _move_avatar(self, system: AbilitySystem, avatar: Any) -> None:
        # Keyed by identity, for look-up only, since an avatar need not be hashable.
        if self._by_avatar.get(id(system._avatar)) is system:
            del self._by_avatar[id(system._avatar)]
        system._avatar = avatar
        if avatar is not None:
            self._by_avatar[id(avatar)] = system
