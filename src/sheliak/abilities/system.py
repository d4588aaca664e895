"""The ability system: one character's attributes, tags, effects and abilities."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from ..core import Cue, Handle, SheliakError, Signal, TagCounter
from .abilities import Abilities
from .ability import Ability, Relationships
from .ability_sets import AbilitySet
from .activation import Activation
from .active_effect import ActiveEffect
from .attribute_sets import AttributeSet
from .attribute_values import AttributeValues
from .catalog import Definitions
from .context import EffectContext
from .cue_sender import CueSender
from .effect import Effect
from .effects import Application, Effects
from .events import Event
from .fields import EMPTY, SURVIVES_DEATH, finite
from .granted_sets import GrantedSet
from .grants import Grant
from .health import HealthChange, fold_damage, fold_healing
from .inputs import Inputs
from .mirror import Mirror
from .outcomes import Outcome, Refusal
from .plans import lowered
from .prediction import Journal
from .sections import Saveable, Sections
from .snapshots import take_snapshot

if TYPE_CHECKING:
    from .phases import Phases
    from .world import World

_SURVIVES = SURVIVES_DEATH.lower()
_MAX_ACCEPTED = 1024

AbilityLike = Ability | type[Ability] | Grant | str


class AbilitySystem:
    """Made by `World.add`. It has no tick of its own: an idle system costs nothing."""

    def __init__(self, world: "World", name: str) -> None:
        self.world = world
        self.scene = world.scene
        self.name = name
        self.closed = False
        self.tags = TagCounter()
        self.prediction_key = 0
        """The number of the latest command. Activations that input starts take it as their key."""
        self.activated: Signal[Activation] = Signal()
        self.ended: Signal[Activation] = Signal()
        self.failed: Signal[Outcome] = Signal()
        self.immune: Signal[EffectContext] = Signal()
        self.damaged: Signal[HealthChange] = Signal()
        self.healed: Signal[HealthChange] = Signal()
        self._avatar: Any = None
        self._embodied = False
        self._is_player = False
        self._relationships: Relationships | None = None
        self._values = AttributeValues()
        self._health = self._values.slot("Health")
        self._effects = Effects(self)
        self._abilities = Abilities(self)
        self._input = Inputs(self)
        self._cues = CueSender(self)
        self._sections = Sections()
        self._phases: Phases | None = None
        self._accepted: deque[tuple[int, str]] = deque(maxlen=_MAX_ACCEPTED)
        self._journal = None if self.scene.authority else Journal(self)

    def __repr__(self) -> str:
        return self.name or ("a system" if self._avatar is None else repr(self._avatar))

    # Its owner

    @property
    def avatar(self) -> Any:
        """The body. Taking it away ends the abilities that need one and do not survive death."""
        return self._avatar

    @avatar.setter
    def avatar(self, avatar: Any) -> None:
        if avatar is self._avatar:
            return
        if self._avatar is not None:
            self._abilities.cancel(
                lambda grant: grant._plan.needs_avatar and _SURVIVES not in grant._plan.keys, True
            )
        self.world._move_avatar(self, avatar)
        if avatar is not None:
            self._embodied = True
            for grant in self.grants:
                self._abilities.wake(grant)

    @property
    def is_player(self) -> bool:
        """Whether global effects reach it."""
        return self._is_player

    @is_player.setter
    def is_player(self, is_player: bool) -> None:
        if is_player != self._is_player:
            self._is_player = is_player
            self.world._globals.update(self)

    @property
    def relationships(self) -> Relationships | None:
        return self._relationships

    @relationships.setter
    def relationships(self, table: Relationships | None) -> None:
        self._relationships = table
        for grant in self.grants:
            grant._rules = grant._plan.rules(table)

    # Attributes

    def __getitem__(self, name: str) -> float:
        value = self._values.by_name.get(name)
        return (value if value is not None and value.holders else self._values.get(name)).current

    def __contains__(self, name: str) -> bool:
        return self._values.find(name) is not None

    def get(self, name: str, default: float = 0.0) -> float:
        value = self._values.by_name.get(name) or self._values.find(name)
        return value.current if value is not None and value.holders else default

    @property
    def attributes(self) -> dict[str, float]:
        """A copy of the current values."""
        return {value.name: value.current for value in self._values}

    def base(self, name: str) -> float:
        return self._values.get(name).base

    def set_base(self, name: str, base: float) -> None:
        value, base = self._values.get(name), finite(base, name)
        if not value.scratch:
            value.set_base(base)
        elif self.scene.authority:
            fold = fold_damage if value.name == "Damage" else fold_healing
            fold(EffectContext(value.name, None, None, self, 1, EMPTY, EMPTY, 0), base)

    def watch(self, attribute: str, call: Callable[[float, float], object]) -> Handle:
        """Call with the new and the old current value. The attribute may be granted later."""
        return self._values.slot(attribute).changed.connect(lambda change: call(*change))

    def add_attributes(self, attributes: AttributeSet | type[AttributeSet]) -> Handle:
        definition = self.world._plans.catalog.instance(attributes, AttributeSet)
        return self._values.define(definition.attributes)

    # Effects

    @property
    def effects(self) -> tuple[ActiveEffect, ...]:
        """The lasting effects, cooldowns among them, oldest first."""
        return tuple(self._effects.active)

    def apply(
        self,
        effect: Effect | type[Effect],
        source: Any = None,
        level: float = 1,
        values: Mapping[str, float] | None = None,
        context: Mapping[str, Any] | None = None,
    ) -> Application:
        """Apply an effect to this system. `source` is a system or an avatar."""
        if self._journal is not None:
            return Application(Refusal.AUTHORITY)
        if source is not None and type(source) is not AbilitySystem:
            source = self.world.system_of(source)
        return self._apply(effect, source, level, values, context, 0)

    def remove_effects(self, which: Effect | type[Effect] | str) -> int:
        """Remove every application of an effect, or all effects that have or grant a tag."""
        if isinstance(which, str):
            key = which.lower()
            return self._effects.remove(lambda active: key in active._plan.keys)
        name = self.world._plans.effect(which).name
        return self._effects.remove(lambda active: active.name == name)

    # Abilities

    @property
    def grants(self) -> tuple[Grant, ...]:
        return tuple(self._abilities.grants.values())

    @property
    def running(self) -> tuple[Activation, ...]:
        return tuple(self._abilities.running)

    def grant(
        self,
        ability: Ability | type[Ability],
        level: float = 1,
        input: str | None = None,
        source: Any = None,
    ) -> Grant:
        grant = self._abilities.add(ability, level, input, source)
        self._abilities.wake(grant)
        return grant

    def grant_set(self, ability_set: AbilitySet | type[AbilitySet], source: Any = None) -> Handle:
        """Grant all of a set, or on an error none of it. The handle revokes exactly that."""
        ability_set = self.world._plans.catalog.instance(ability_set, AbilitySet)
        self.world.register(ability_set)
        granted = GrantedSet(self, ability_set, source)
        try:
            grants = granted.give()
        except BaseException:
            granted.close()
            raise
        for grant in grants:
            self._abilities.wake(grant)
        return Handle(granted.close)

    def find_grant(self, which: Ability | type[Ability] | str) -> Grant | None:
        """The first grant of a definition, of a class, or with an id or a tag."""
        grants = self._abilities.grants.values()
        if isinstance(which, str):
            key = which.lower()
            for grant in grants:
                if grant._plan.label == which or key in grant._plan.keys:
                    return grant
            return None
        for grant in grants:
            ability = grant._plan.ability
            if isinstance(which, type):
                # Quicker than `isinstance`, which pydantic's metaclass answers in Python.
                if which in type(ability).__mro__:
                    return grant
            elif ability is which or ability == which:
                return grant
        return None

    def send_event(self, tag: str, /, **payload: Any) -> int:
        """Give the number of abilities that the event started."""
        return self._abilities.send(Event(tag, payload), 0)

    def cancel(self, *tags: str, spare: Iterable[str] = (), force: bool = False) -> int:
        """Cancel the running abilities that have any of `tags`; with none, all of them."""
        wanted = lowered(tags)
        spared = lowered((spare,) if isinstance(spare, str) else tuple(spare))

        def matches(grant: Grant) -> bool:
            keys = grant._plan.keys
            return not (wanted and keys.isdisjoint(wanted)) and keys.isdisjoint(spared)

        return self._abilities.cancel(matches, force)

    def cancel_for_death(self) -> int:
        return self.cancel(spare=SURVIVES_DEATH)

    def cooldown_remaining(self, which: AbilityLike) -> float:
        """Seconds left, for a cooldown's tag, an ability, or a granted ability's id or tag."""
        cooldown = self._cooldown(which)
        return 0.0 if cooldown is None else cooldown.remaining

    def cooldown_duration(self, which: AbilityLike) -> float:
        """The full length of the cooldown that is running, or 0."""
        cooldown = self._cooldown(which)
        return 0.0 if cooldown is None else cooldown.duration

    # Input

    def press(self, tag: str) -> None:
        self._input.change(tag.lower(), True)

    def release(self, tag: str) -> None:
        self._input.change(tag.lower(), False)

    def clear_input(self) -> None:
        """Release everything, and drop the presses that are waiting."""
        self._input.clear()

    def process_input(self) -> None:
        """Call once a tick, after its timers, so that a cooldown which ends on it is over."""
        inputs = self._input
        if inputs.queue or inputs.held:
            inputs.process()

    # Saving and prediction

    def attach_saved(self, name: str, part: Saveable) -> Handle:
        """Save `part` with this system. In a loaded world, it is restored at once."""
        return self._sections.attach(name, part)

    def snapshot(self, owner: bool) -> dict[str, Any]:
        """Plain data for replicas. Only the owner's holds effects, cooldowns and grants."""
        return take_snapshot(self, owner)

    def take_accepted(self) -> list[tuple[int, str]]:
        """The key and ability of each keyed activation since the last call."""
        accepted = list(self._accepted)
        self._accepted.clear()
        return accepted

    def apply_snapshot(
        self,
        data: Mapping[str, Any],
        resolve: Definitions = (),
        resolve_source: Callable[[Any], Any] | None = None,
    ) -> None:
        """Mirror the server's system, underneath the predictions that it has not seen yet."""
        self._mirror().apply(data, resolve, resolve_source)

    def settle(self, acknowledged: int, accepted: Iterable[Iterable[Any]]) -> None:
        """Confirm or reject every prediction whose key is `acknowledged` or lower."""
        self._mirror().journal.settle(acknowledged, accepted)

    def already_played(self, cue: Cue) -> bool:
        """Whether a cue from the server is the copy of one that this replica predicted."""
        return bool(cue.key) and self._cues.already_played(cue)

    def _mirror(self) -> Mirror:
        if self._journal is None:
            raise SheliakError("only a system without authority follows a server")
        return self._journal.mirror

    def _has_owner(self) -> bool:
        if self._avatar is None:
            # A system that was never meant to have a body is its own owner.
            return not (self._embodied or self._is_player)
        return getattr(self._avatar, "destroyed", False) is not True

    def _apply(
        self,
        effect: Effect | type[Effect],
        source: "AbilitySystem | None",
        level: float,
        values: Mapping[str, float] | None,
        context: Mapping[str, Any] | None,
        key: int,
    ) -> Application:
        plan = self.world._plans.effect(effect)
        if level != 1:
            finite(level, "a level")
        return self._effects.apply(
            plan,
            EffectContext(
                plan.label, plan.effect, source, self, level, values or EMPTY, context or EMPTY, key
            ),
        )

    def _cooldown(self, which: AbilityLike) -> ActiveEffect | None:
        if not self._effects.active:
            return None
        if isinstance(which, str) and self.tags.has(which, exact=True):
            key = which.lower()
        elif isinstance(which, Grant):
            key = which._plan.cooldown_key
        elif (grant := self.find_grant(which)) is not None:
            key = grant._plan.cooldown_key
        elif isinstance(which, str):
            return None
        else:
            key = self.world._plans.ability(which).cooldown_key
        found = [a for a in self._effects.active if key in lowered(tuple(a._tags_held))]
        if not found and isinstance(which, str):
            # The text was a tag that a running ability owns, and may also be one of its own.
            grant = self.find_grant(which)
            return None if grant is None else self._cooldown(grant)
        return max(found, key=lambda active: active.ends_at, default=None)

    def _close(self) -> None:
        self.closed = True
        if self._phases is not None:
            self._phases.close()
        for grant in reversed(self.grants):
            grant._triggers.close()
        for grant in reversed(self.grants):
            grant.close()
        for active in reversed(self.effects):
            active.close()
        self._input.clear()
        self._sections.clear()
        self.world._move_avatar(self, None)
        for signal in (self.activated, self.ended, self.failed, self.immune):
            signal.clear()
        self.damaged.clear()
        self.healed.clear()
