"""Gives live components the settings that their data now has."""

import logging
from collections.abc import Collection
from functools import cached_property
from typing import TYPE_CHECKING, Any

from sheliak.ai import Blackboard, Brain
from sheliak.content import ComponentSet
from sheliak.content.grafting import same
from sheliak.core import Actor, Component, SheliakError
from sheliak.gameplay import Appearance, Model, Scoring, Zone
from sheliak.gameplay.game import Game

from .notes import Notes

if TYPE_CHECKING:
    from ..replica import Replica

log = logging.getLogger("sheliak.reload")

_STARTERS = ("__init__", "on_attach", "on_start", "on_init_state")
_READ_ONCE = {
    "Loadout": ("items",),
    "PawnAbilities": ("ability_sets",),
    "Scoring": ("first_phase", "time_limit"),
    "Interactor": ("offers",),
    "StimuliSource": ("senses",),
}
"""Settings that are read once, though by none of the `_STARTERS` itself."""


class LiveSettings:
    """Make it before the assets change: it remembers what each actor's data said."""

    def __init__(self, game: Game, replica: "Replica | None", notes: Notes) -> None:
        self._game, self._replica, self._notes = game, replica, notes
        self.looks_changed = False
        self._before = {actor: self._data_of(actor) for actor in game.scene.actors.values()}

    def follow_templates(self, skipped: Collection[str]) -> None:
        """Only what the data changed is set, so the rest keeps any value that code gave it.

        Actors whose recipes are `skipped` are on their way out.
        """
        for actor, before in self._before.items():
            if actor.destroyed or before is None or self._recipe(actor) in skipped:
                continue
            if (after := self._data_of(actor)) is None:
                continue
            old, new = dict(before), dict(after)
            for cls in {**old, **new}:
                if cls not in old or cls not in new:
                    self._defer(actor, f"{'adding' if cls in new else 'removing'} {cls.name}")
                elif type(component := actor.components.get(cls.name)) is cls:
                    self._set(component, old[cls], new[cls])

    def follow_requests(self, kind: str, before: ComponentSet, after: ComponentSet) -> None:
        """The same for components that are injected, as rules are."""
        old, new = dict(before), dict(after)
        for cls in {**old, **new}:
            request = self._game.scene.injector._requests.get((kind, cls))
            if cls not in old or cls not in new:
                self._notes.restart.append(f"{'adding' if cls in new else 'removing'} {cls.name}")
            elif request is not None:
                request.settings = new[cls]
                for component in tuple(request.made.values()):
                    self._set(component, old[cls], new[cls])

    def _recipe(self, actor: Actor) -> str:
        state = None if self._replica is None else self._replica._states.get(actor.id)
        return actor.recipe if state is None else state.template

    def _data_of(self, actor: Actor) -> ComponentSet | None:
        try:
            recipe = self._recipe(actor)
            return self._game.templates.find(recipe).components if recipe else None
        except (SheliakError, IndexError, AttributeError):
            return None  # Made in Python, or from something that is no longer there.

    def _set(self, component: Component, old: dict[str, Any], new: dict[str, Any]) -> None:
        cls = type(component)
        defaults = {name: getattr(cls, name, None) for name in {**old, **new}}
        old, new = defaults | old, defaults | new
        changed = tuple(name for name in new if not same(old[name], new[name]))
        if not changed:
            return
        self.looks_changed |= isinstance(component, Appearance | Model)
        try:
            for name in changed:
                setattr(component, name, new[name])
            for name in tuple(vars(component)):
                if isinstance(getattr(cls, name, None), cached_property):
                    delattr(component, name)
            if not component.attached:
                return
            followed = self._follow_up(component, changed)
            component.on_reload(changed)
        except Exception:
            log.exception("%s failed as it took new settings", component)
            self._defer(component.actor, cls.name)
            return
        for name in changed if cls.on_reload is Component.on_reload else ():
            other = not same(old[name], new[name], ())
            if other and name not in followed and _is_read_once(cls, name):
                self._defer(component.actor, f"{cls.name}.{name}")

    def _follow_up(self, component: Component, changed: tuple[str, ...]) -> tuple[str, ...]:
        """What the framework's own components need. Returns the settings that it saw to."""
        if isinstance(component, Brain) and "tree" in changed:
            _rethink(component)
            return ("tree",)
        if isinstance(component, Zone):
            component.moved()
        if isinstance(component, Scoring) and "target" in changed:
            self._game.state.target = component.target
            return ("target",)
        return ()

    def _defer(self, actor: Actor, what: str) -> None:
        """Players' pawns come and go; what a map placed, and the rules, last the match."""
        placed = actor in self._game._population.placed.values()
        if placed or actor.kind in ("game_state", "player_state", "controller"):
            self._notes.restart.append(f"{actor.template or 'rules'}: {what}")
        elif self._replica is None:
            self._notes.later.append(f"{actor.template}: {what} applies from the next spawn")


def _rethink(brain: Brain) -> None:
    """Start the new tree from its root, with what the old one knew."""
    if brain.tree is None:
        brain.stop()
    elif brain.runner is not None:
        brain.stop()
        # Other components hold the blackboard and watch it, so it stays, and they hear nothing.
        board, schema = brain.blackboard, brain.tree.blackboard
        listeners, keys = board.changed, board.schema.keys
        known = {key: board[key] for key in board if board[key] != keys[key].default}
        Blackboard.__init__(board, schema)
        brain.restart()
        for key, value in known.items():
            if key in schema.keys and schema.keys[key].kind == keys[key].kind:
                board[key] = value
        board.changed = listeners


def _is_read_once(cls: type[Component], name: str) -> bool:
    """Whether the code that starts a component names the setting."""
    for base in cls.__mro__:
        codes = (getattr(vars(base).get(method), "__code__", None) for method in _STARTERS)
        named = any(code is not None and name in code.co_names for code in codes)
        if named or name in _READ_ONCE.get(base.__name__, ()):
            return True
    return False
