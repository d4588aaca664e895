"""Effects that reach every player, including those who join later."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from ..core import Handle, SheliakError
from .context import EffectContext
from .effects import Application
from .fields import EMPTY
from .guards import log
from .plans import EffectPlan

if TYPE_CHECKING:
    from .system import AbilitySystem


class GlobalEffect(Handle):
    __slots__ = ("_transient", "applications", "level", "plan", "values")

    def __init__(
        self, group: "GlobalEffects", plan: EffectPlan, level: float, values: Mapping[str, float]
    ) -> None:
        self._undo = lambda: group.withdraw(self)
        self.plan = plan
        self.level = level
        self.values = dict(values)
        self.applications: dict[AbilitySystem, Application] = {}
        self._transient = False

    def _mark_held(self) -> None:
        self._transient = True

    def reach(self, system: "AbilitySystem") -> None:
        if system in self.applications or self.closed or not system.scene.authority:
            return
        plan = self.plan
        context = EffectContext(
            plan.label, plan.effect, None, system, self.level, self.values, EMPTY, 0
        )
        # A player who has only just joined may get its attributes a moment later.
        application = system._effects.apply(plan, context, warn=False)
        if self.closed:
            application.close()
        else:
            self.applications[system] = application


class GlobalEffects:
    def __init__(self) -> None:
        self.entries: list[GlobalEffect] = []

    def add(self, plan: EffectPlan, level: float, values: Mapping[str, float]) -> GlobalEffect:
        self.entries.append(entry := GlobalEffect(self, plan, level, values))
        return entry

    def withdraw(self, entry: GlobalEffect) -> None:
        self.entries.remove(entry)
        while entry.applications:
            entry.applications.pop(next(iter(entry.applications))).close()

    def update(self, system: "AbilitySystem") -> None:
        """Give a new player every global effect, or take them from one who is no longer."""
        for entry in tuple(self.entries):
            if system.is_player and not system.closed:
                try:
                    entry.reach(system)
                except SheliakError as error:
                    log.error("a global effect could not reach %s: %s", system, error)
            elif (application := entry.applications.pop(system, None)) is not None:
                application.close()
