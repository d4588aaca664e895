"""The abilities of one system: what is granted, what runs, and what triggers what."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from ..core import SheliakError, Signal
from ..core.tags import lineage
from .ability import Ability, Trigger
from .activation import Activation
from .events import Event
from .fields import EMPTY, finite
from .grants import Grant
from .guards import emit

if TYPE_CHECKING:
    from .granted_sets import GrantedSet
    from .system import AbilitySystem


class Abilities:
    __slots__ = (
        "_by_event",
        "_system",
        "by_input",
        "count",
        "elsewhere",
        "events",
        "grants",
        "running",
        "sets",
    )

    def __init__(self, system: "AbilitySystem") -> None:
        self._system = system
        self.grants: dict[int, Grant] = {}
        self.sets: list[GrantedSet] = []
        self.count = 0
        self.running: list[Activation] = []
        self.elsewhere: dict[int, Grant] = {}
        """In a replica, the grants that run on the server only."""
        self.events: Signal[Event] = Signal()
        self.by_input: dict[str, tuple[Grant, ...]] = {}
        self._by_event: dict[str, tuple[Grant, ...]] = {}

    def add(
        self,
        ability: Ability | type[Ability],
        level: float,
        input: str | None,
        source: Any,
        number: int = 0,
    ) -> Grant:
        system = self._system
        if system.closed:
            raise SheliakError(f"{system} has been removed from its world")
        plan = system.world._plans.ability(ability)
        finite(level, "a level")
        number = number or self.count + 1
        self.count = max(self.count, number)
        grant = self.grants[number] = Grant(system, plan, level, input, source, number)
        if input:
            _enter(self.by_input, input, grant)
        if plan.triggers:
            self._watch_triggers(grant)
        return grant

    def redefine(self, grant: Grant, ability: Ability) -> None:
        """Give a grant an edited definition. It keeps its number, its input and its cooldown."""
        grant._triggers.close()
        self._strike_events(grant)
        grant._plan = self._system.world._plans.ability(ability)
        grant._rules = grant._plan.rules(self._system.relationships)
        self._watch_triggers(grant)

    def _watch_triggers(self, grant: Grant) -> None:
        system = self._system
        for trigger in grant._plan.triggers:
            if trigger.event:
                _enter(self._by_event, trigger.event, grant)
            elif system.scene.authority:
                tag = trigger.tag_added or trigger.tag_removed or trigger.tag_present or ""
                grant._triggers.add(system.tags.watch(tag, partial(_on_tag, grant, trigger, tag)))

    def wake(self, grant: Grant) -> None:
        """Start a grant whose cause came before it, or before the avatar."""
        system, plan = self._system, grant._plan
        if grant.active is not None or not system.scene.authority:
            return
        if plan.on_spawn and (system._avatar is not None or not plan.needs_avatar):
            grant._activate(None, None, 0)
            return
        for trigger in plan.triggers:
            if trigger.tag_present and trigger.tag_present in system.tags:
                grant._activate(None, Event(trigger.tag_present, EMPTY), 0)
                return

    def forget(self, grant: Grant) -> None:
        del self.grants[grant.number]
        self.elsewhere.pop(grant.number, None)
        for tag, grants in self.by_input.items():
            if grant in grants:
                _strike(self.by_input, tag, grant)
                break
        if grant._plan.triggers:
            self._strike_events(grant)

    def _strike_events(self, grant: Grant) -> None:
        for trigger in grant._plan.triggers:
            if trigger.event:
                _strike(self._by_event, trigger.event.lower(), grant)

    def send(self, event: Event, key: int) -> int:
        """Wake the abilities that wait for an event, then start those that it triggers."""
        if self.events.listeners:
            emit(self.events, event)
        found: tuple[Grant, ...] = ()
        for tag in lineage(event.tag):
            found += self._by_event.get(tag, ())
        started = 0
        for grant in dict.fromkeys(found) if len(found) > 1 else found:
            started += grant._activate(event.get("target"), event, key).reason is None
        return started

    def blocker(self) -> str:
        """The name of a blocking ability that runs, or nothing."""
        for use in self.running:
            if use.grant._plan.blocking:
                return use.grant.name
        for grant in self.elsewhere.values():
            if grant._plan.blocking:
                return grant.name
        return ""

    def make_way(self, newcomer: Activation) -> None:
        exclusive, cancels = newcomer.grant._plan.exclusive, newcomer.grant._rules.cancels
        journal = self._system._journal
        for use in tuple(self.running):
            plan = use.grant._plan
            ousted = (exclusive and plan.replaceable) or not plan.keys.isdisjoint(cancels)
            if ousted and use is not newcomer and use.cancel() and journal is not None:
                journal.on_reject(newcomer, partial(journal.disown, use))

    def cancel(self, matches: Callable[[Grant], bool], force: bool) -> int:
        return sum(matches(use.grant) and use.cancel(force=force) for use in tuple(self.running))


def _enter(table: dict[str, tuple[Grant, ...]], tag: str, grant: Grant) -> None:
    table[tag.lower()] = (*table.get(tag.lower(), ()), grant)


def _strike(table: dict[str, tuple[Grant, ...]], key: str, grant: Grant) -> None:
    table[key] = tuple([kept for kept in table[key] if kept is not grant])


def _on_tag(grant: Grant, trigger: Trigger, tag: str, count: int) -> None:
    if bool(count) != bool(trigger.tag_removed):
        grant._activate(None, Event(tag, EMPTY), 0)
    elif trigger.tag_present and grant.active is not None:
        grant.active.cancel(force=True)
