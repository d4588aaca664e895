"""Input tags: presses and releases are gathered, then given to abilities once a tick."""

from typing import TYPE_CHECKING

from .fields import INPUT_BLOCKED
from .guards import emit

if TYPE_CHECKING:
    from .grants import Grant
    from .system import AbilitySystem

_BLOCKED = INPUT_BLOCKED.lower()
# More than any one tick can bring; it only matters if nobody processes the input.
_MAX_QUEUE = 256


class Inputs:
    __slots__ = ("_system", "held", "queue")

    def __init__(self, system: "AbilitySystem") -> None:
        self._system = system
        self.held: dict[str, None] = {}
        self.queue: list[tuple[str, bool]] = []

    def change(self, key: str, down: bool) -> None:
        """`key` is a tag in lower case."""
        if down:
            self.held[key] = None
        else:
            self.held.pop(key, None)
        if len(self.queue) >= _MAX_QUEUE:
            del self.queue[0]
        self.queue.append((key, down))

    def is_held(self, tag: str | None) -> bool:
        held = tag is not None and tag.lower() in self.held
        return held and _BLOCKED not in self._system.tags._counts

    def clear(self) -> None:
        self.queue = [(key, False) for key in self.held] + [c for c in self.queue if not c[1]]
        self.held.clear()

    def process(self) -> None:
        system = self._system
        by_input, key = system._abilities.by_input, system.prediction_key
        tags = system.tags._counts
        tried: tuple[Grant, ...] = ()
        if queue := self.queue:
            self.queue = []
            for tag, down in queue:
                # A release always gets through, or an ability that waits for it would never end.
                if tag not in by_input or (down and _BLOCKED in tags):
                    continue
                for grant in by_input[tag]:
                    use = grant.active
                    if use is not None:
                        if use._input is not None:
                            emit(use._input, down)
                    elif down and not grant._plan.on_spawn and grant not in tried:
                        tried += (grant,)
                        grant._activate(None, None, key)
        for tag in tuple(self.held):
            for grant in by_input.get(tag, ()):
                idle = grant.active is None and grant._plan.while_held and grant not in tried
                if idle and _BLOCKED not in tags:
                    grant._activate(None, None, key)
