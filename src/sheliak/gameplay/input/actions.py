"""From keys to actions: which mappings are in force, and what they give together."""

from collections.abc import Iterable
from typing import NamedTuple

from .keys import REST, Pair
from .mappings import MappingContext
from .triggers import LiveMapping


class Firing(NamedTuple):
    """What one mapping gives its action."""

    mapping: LiveMapping
    value: Pair
    pressing: bool
    instant: bool


class Layer:
    """One adding of a context."""

    def __init__(self, context: MappingContext, priority: int) -> None:
        self.context = context
        self.priority = priority
        self.mappings: list[LiveMapping] = []

    def use(self, context: MappingContext) -> None:
        """Take the mappings of its context, or of a changed copy."""
        self.mappings = [LiveMapping(mapping) for mapping in context.mappings]


class ActionMapper:
    def __init__(self) -> None:
        self.layers: list[Layer] = []
        self._keys: dict[str, Pair] = {}
        self._in_force: list[LiveMapping] = []
        self._by_key: dict[str, list[LiveMapping]] = {}
        self._awake: list[LiveMapping] = []
        """The mappings whose keys are not at rest, or have only just come to it."""

    def rebuild(self) -> None:
        """Work out which mappings are in force, after `layers` has changed."""
        before, self._in_force, self._by_key = self._in_force, [], {}
        taken_at: dict[str, int] = {}
        for layer in sorted(self.layers, key=lambda layer: -layer.priority):
            for live in layer.mappings:
                if taken_at.get(live.key, layer.priority) > layer.priority:
                    continue
                if live.mapping.consume:
                    taken_at[live.key] = layer.priority
                if live not in before:
                    live.reset(self._keys.get(live.key, REST))
                self._in_force.append(live)
                self._by_key.setdefault(live.key, []).append(live)
        self._awake = [live for live in self._in_force if live.key in self._keys]

    def set_key(self, key: str, value: Pair) -> None:
        if value == REST:
            self._keys.pop(key, None)
        else:
            self._keys[key] = value
        for live in self._by_key.get(key, ()):
            live.set(value)
            if live not in self._awake:
                self._awake.append(live)

    def release_all(self) -> None:
        self._keys.clear()
        while self._awake:
            self._awake.pop().reset()

    def step(self, time: float) -> list[Firing]:
        """What fires now."""
        awake = self._awake
        # Chords are judged first, on what was active before, so that plain mappings can give way.
        instants = {live: self._step_chord(live, time) for live in awake if live.chord}
        firings = []
        for live in awake:
            instant = instants[live] if live.chord else live.step(time)
            if instant is not None:
                firings.append(Firing(live, instant, True, True))
            elif live.output != REST:
                firings.append(Firing(live, live.output, live.pressing, False))
        self._awake = [live for live in awake if live.key in self._keys]
        return firings

    @property
    def has_chords(self) -> bool:
        return any(live.chord for live in self._awake)

    @property
    def timed(self) -> bool:
        """Whether what fires may change with time alone."""
        return any(live.chord or live.mapping.trigger == "hold" for live in self._awake)

    def _step_chord(self, live: LiveMapping, time: float) -> Pair | None:
        allowed = any(other.pressing and other.action == live.chord for other in self._awake)
        if allowed and live.key in self._keys:
            for other in self._by_key[live.key]:
                if not other.chord and other.action != live.chord:
                    other.give_way()
        return live.step(time, allowed=allowed)


def strongest(values: Iterable[Pair]) -> Pair:
    """On each axis, the largest magnitude. Equal and opposite values cancel."""
    left = right = down = up = 0.0
    for x, y in values:
        left, right, down, up = min(left, x), max(right, x), min(down, y), max(up, y)
    return _stronger(left, right), _stronger(down, up)


def _stronger(negative: float, positive: float) -> float:
    return positive if positive > -negative else negative if positive < -negative else 0.0
