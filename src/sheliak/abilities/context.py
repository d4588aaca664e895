"""The circumstances of one application of an effect."""

from collections.abc import Mapping
from math import isfinite
from typing import TYPE_CHECKING, Any

from ..core import SheliakError, did_you_mean
from .effect import ADD, OVERRIDE, Effect
from .fields import finite

if TYPE_CHECKING:
    from .system import AbilitySystem

Change = tuple[str, int, float]
"""An attribute's name, an operation and an amount."""


class EffectContext:
    """Who applied what to whom. An execution reads it, and adds its results to it."""

    __slots__ = (
        "_changes",
        "context",
        "effect",
        "key",
        "level",
        "name",
        "source",
        "stacks",
        "target",
        "values",
    )

    def __init__(
        self,
        name: str,
        effect: Effect | None,
        source: "AbilitySystem | None",
        target: "AbilitySystem",
        level: float,
        values: Mapping[str, float],
        context: Mapping[str, Any],
        key: int,
    ) -> None:
        self.name = name
        self.effect = effect
        self.source = source
        self.target = target
        self.level = level
        self.values = values
        self.context = context
        """The caller's plain data, such as where a shot hit."""
        self.key = key
        self.stacks = 1
        self._changes: list[Change]

    def __repr__(self) -> str:
        return f"{self.name} on {self.target}"

    def value(self, name: str) -> float:
        """A value that the caller set. A missing one is an error."""
        value = self.values.get(name)
        if type(value) is float and isfinite(value):
            return value
        if value is None:
            value = {key.lower(): given for key, given in self.values.items()}.get(name.lower())
        if value is None:
            hint = did_you_mean(name, self.values)
            raise SheliakError(f"{self.name} needs the caller's value {name!r}{hint}")
        return finite(value, f"the value {name!r} for {self.name}")

    def add(self, attribute: str, amount: float) -> None:
        """Add to the base of a target's attribute, once every execution has succeeded."""
        self._changes.append((attribute, ADD, finite(amount, f"a change to {attribute}")))

    def set(self, attribute: str, value: float) -> None:
        self._changes.append((attribute, OVERRIDE, finite(value, attribute)))
