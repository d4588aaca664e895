"""Follows one mapping's key through time, and says when the mapping fires."""

from math import hypot

from .keys import REST, Pair
from .mappings import Mapping

# Differences of seconds are inexact.
_SLACK = 1e-9


class LiveMapping:
    __slots__ = (
        "_down_since",
        "_last_down",
        "_spent",
        "action",
        "chord",
        "key",
        "mapping",
        "output",
        "pressing",
        "value",
    )

    def __init__(self, mapping: Mapping) -> None:
        self.mapping = mapping
        self.key = mapping.key
        self.action = mapping.action.lower()
        self.chord = mapping.chord and mapping.chord.lower()
        self.reset()

    def reset(self, raw: Pair = REST) -> None:
        """Start afresh. A key that is down already has no press, release or tap to give."""
        self.set(raw)
        self.output = REST
        """What it gives its action now."""
        self.pressing = False
        """Whether it holds a button down."""
        self._down_since: float | None = None
        self._last_down = REST
        lasting = self.mapping.trigger in ("down", "chord", "hold")
        self._spent = not lasting and hypot(*self.value) >= self.mapping.threshold

    def set(self, raw: Pair) -> None:
        self.value = REST if raw == REST else self.mapping.modified(raw)

    def give_way(self) -> None:
        """Stay silent until the key has been let go."""
        self._spent = True

    def step(self, time: float, *, allowed: bool = True) -> Pair | None:
        """Bring `output` up to date. Return the value of a firing that lasts only an instant."""
        mapping, value, since = self.mapping, self.value, self._down_since
        down = hypot(*value) >= mapping.threshold
        self.output, self.pressing = REST, False
        if self._spent or not allowed:
            self._spent = self._spent and down
            self._down_since = None
            return None
        if down:
            self._last_down = value
        self._down_since = (time if since is None else since) if down else None
        lasted = 0.0 if since is None else time - since
        match mapping.trigger:
            case "down" | "chord":
                self.output, self.pressing = value, down
            case "hold" if down and lasted >= mapping.seconds - _SLACK:
                self.output, self.pressing = value, True
            case "press" if down and since is None:
                return value
            case "release" if not down and since is not None:
                return self._last_down
            case "tap" if not down and since is not None and lasted <= mapping.seconds + _SLACK:
                return self._last_down
        return None
