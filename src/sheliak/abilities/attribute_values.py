"""The attributes of one system: base values, modifiers, bounds and who follows whom."""

from collections.abc import Iterator, Mapping
from math import isfinite
from sys import float_info

from ..core import Handle, SheliakError, Signal, did_you_mean
from .attribute_sets import Attribute
from .effect import ADD, MULTIPLY, OVERRIDE, PERCENT
from .fields import finite
from .guards import emit
from .magnitudes import FromAttribute

SCRATCH = ("damage", "healing")


def stacked(operation: int, amount: float, stacks: int) -> float:
    """What several stacks of one modifier come to."""
    if stacks == 1 or operation == OVERRIDE:
        return amount
    if operation != MULTIPLY:
        return amount * stacks
    try:
        return amount**stacks
    except OverflowError:
        return float_info.max


class LiveModifier:
    """A lasting effect's hold on one attribute."""

    __slots__ = ("amount", "enabled", "leader", "operation", "rule", "stacks", "value")

    def __init__(self, value: "AttributeValue", operation: int, amount: float) -> None:
        self.value = value
        self.operation = operation
        self.amount = amount
        self.stacks = 1
        self.enabled = False
        self.leader: AttributeValue | None = None
        """The attribute that `amount` follows, by `rule`."""
        self.rule: FromAttribute | None = None

    def attach(self) -> None:
        self.value.modifiers.append(self)
        if self.leader is not None:
            self.leader.followers.append(self)

    def detach(self) -> None:
        self.value.modifiers.remove(self)
        if self.leader is not None:
            self.leader.followers.remove(self)


class AttributeValue:
    """One attribute. It is undefined while modifiers or watchers wait for it to be granted."""

    __slots__ = (
        "base",
        "bounded",
        "changed",
        "current",
        "followers",
        "high",
        "holders",
        "low",
        "modifiers",
        "name",
        "scratch",
    )

    def __init__(self, name: str) -> None:
        self.name = name
        self.scratch = name.lower() in SCRATCH
        self.holders = int(self.scratch)
        """How many grants define it."""
        self.base = self.current = 0.0
        self.low: float | AttributeValue | None = None
        self.high: float | AttributeValue | None = None
        self.modifiers: list[LiveModifier] = []
        self.followers: list[LiveModifier] = []
        self.bounded: list[AttributeValue] = []
        self.changed: Signal[tuple[float, float]] = Signal()

    def clamp(self, number: float) -> float:
        low, high = self.low, self.high
        if high is not None:
            if isinstance(high, AttributeValue):
                high = high.current if high.holders else number
            if number > high:
                number = high
        if low is not None:
            if isinstance(low, AttributeValue):
                low = low.current if low.holders else number
            if number < low:
                number = low
        return number

    def set_base(self, base: float) -> None:
        self.base = base
        self.refresh()

    def refresh(self) -> None:
        """Work the current value out afresh, and pass a change on."""
        if not self.holders:
            return
        current = self.base = self.clamp(self.base)
        if self.modifiers:
            current = self.clamp(self._modified())
        old = self.current
        if current != old:
            self.current = current
            if self.bounded or self.followers:
                self._lead()
            if self.changed.listeners:
                emit(self.changed, (current, old))

    def bound_by(
        self, low: "float | AttributeValue | None", high: "float | AttributeValue | None"
    ) -> None:
        for bound in (self.low, self.high):
            if isinstance(bound, AttributeValue):
                bound.bounded.remove(self)
        self.low = self.high = None
        for bound in (low, high):
            if isinstance(bound, AttributeValue):
                self.refuse_cycle(bound)
        self.low, self.high = low, high
        for bound in (low, high):
            if isinstance(bound, AttributeValue):
                bound.bounded.append(self)

    def refuse_cycle(self, leader: "AttributeValue") -> None:
        """Raise if following `leader` would make this attribute depend on itself."""
        paths, seen = [[self]], {self}
        for path in paths:
            last = path[-1]
            if last is leader:
                names = " -> ".join(value.name for value in (self, *reversed(path)))
                raise SheliakError(f"attributes would follow each other in a cycle: {names}")
            for step in (*last.bounded, *(follower.value for follower in last.followers)):
                if step not in seen:
                    seen.add(step)
                    paths.append([*path, step])

    def _modified(self) -> float:
        adds = percents = finals = 0.0
        product = 1.0
        for modifier in reversed(self.modifiers):
            if modifier.enabled and modifier.operation == OVERRIDE:
                return modifier.amount
        for modifier in self.modifiers:
            if modifier.enabled:
                operation = modifier.operation
                amount = stacked(operation, modifier.amount, modifier.stacks)
                if operation == ADD:
                    adds += amount
                elif operation == PERCENT:
                    percents += amount
                elif operation == MULTIPLY:
                    product *= amount
                else:
                    finals += amount
        result = (self.base + adds) * max(0.0, 1.0 + percents / 100.0) * product + finals
        return result if isfinite(result) else saturated(result)

    def _lead(self) -> None:
        followers = tuple(self.followers)
        for follower in followers:
            if follower.rule is not None:
                follower.amount = saturated(follower.rule.scale(self.current))
        for value in (*self.bounded, *(follower.value for follower in followers)):
            value.refresh()


def refresh_together(values: list[AttributeValue]) -> None:
    """Refresh as one change: bounds before what they bound, and only then tell anyone."""
    if len(values) == 1:
        values[0].refresh()
        return
    pending = dict.fromkeys(values, True)
    changes = []

    def visit(value: AttributeValue) -> None:
        if pending.pop(value, False) and value.holders:
            for bound in (value.low, value.high):
                if isinstance(bound, AttributeValue):
                    visit(bound)
            old = value.current
            value.base = value.clamp(value.base)
            value.current = value.clamp(value._modified())
            if value.current != old:
                changes.append((value, value.current, old))

    for value in values:
        visit(value)
    for value, _, _ in changes:
        value._lead()
    for value, new, old in changes:
        emit(value.changed, (new, old))


def saturated(number: float) -> float:
    """The nearest finite number, so that an overflow never spreads or spoils a save."""
    return max(-float_info.max, min(number, float_info.max)) if number == number else 0.0


class AttributeValues:
    """Names ignore case."""

    __slots__ = ("_by_key", "by_name")

    def __init__(self) -> None:
        self._by_key: dict[str, AttributeValue] = {}
        self.by_name: dict[str, AttributeValue] = {}
        """Every spelling that has been asked for, to spare the hot path a `lower()`."""
        self.slot("Damage")
        self.slot("Healing")

    def __iter__(self) -> Iterator[AttributeValue]:
        """The defined attributes, without the scratch ones."""
        return iter([v for v in self._by_key.values() if v.holders and not v.scratch])

    def find(self, name: str) -> AttributeValue | None:
        value = self.by_name.get(name) or self._by_key.get(name.lower())
        return value if value is not None and value.holders else None

    def get(self, name: str) -> AttributeValue:
        value = self.find(name)
        if value is None:
            raise SheliakError(self.lack(name))
        return value

    def lack(self, name: str) -> str:
        return f"there is no attribute {name!r}{did_you_mean(name, (v.name for v in self))}"

    def slot(self, name: str) -> AttributeValue:
        """The attribute's place, whether it is defined yet or not."""
        value = self.by_name.get(name)
        if value is None:
            value = self._by_key.get(name.lower()) or AttributeValue(name)
            self.by_name[name] = self._by_key[name.lower()] = value
        return value

    def define(self, entries: Mapping[str, float | Attribute]) -> Handle:
        """Add attributes until the handle closes. One that exists already is left as it is."""
        new = {n: e for n, e in entries.items() if self.find(n) is None}
        names = [*entries, *(value.name for value in self)]
        keys = {name.lower() for name in names}
        for name, entry in new.items():
            if not isinstance(entry, Attribute):
                finite(entry, name)
                continue
            for bound in (entry.min, entry.max):
                if isinstance(bound, str) and bound.lower() not in keys:
                    hint = did_you_mean(bound, (other for other in names if other != name))
                    raise SheliakError(f"{name} is bounded by {bound!r}, which is missing{hint}")
        fresh = [self.slot(name) for name in new]
        try:
            for value, (name, entry) in zip(fresh, new.items(), strict=True):
                value.name = name
                if isinstance(entry, Attribute):
                    value.bound_by(self.bound(entry.min), self.bound(entry.max))
                value.base = entry.value if isinstance(entry, Attribute) else float(entry)
        except SheliakError:
            for value in fresh:
                value.bound_by(None, None)
            raise
        held = [self.slot(name) for name in entries]
        for value in held:
            value.holders += 1
        refresh_together(fresh)
        return Handle(lambda: self.release(held))

    def bound(self, bound: float | str | None) -> float | AttributeValue | None:
        return self.slot(bound) if isinstance(bound, str) else bound

    def release(self, values: list[AttributeValue]) -> None:
        for value in values:
            value.holders = max(value.holders - 1, 0)
            if not value.holders:
                value.bound_by(None, None)
                value.base = value.current = 0.0
        for value in values:
            for bounded in tuple(value.bounded):
                bounded.refresh()
