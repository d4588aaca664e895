"""What every answer is worked out from."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from sheliak.abilities import AbilitySystem
from sheliak.abilities.guards import log as ability_log
from sheliak.content import Action
from sheliak.content.staging import PlannedAction
from sheliak.gameplay.game import Game

from .places import Places

_A = TypeVar("_A", bound=Action)


class Context:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.scene = game.scene
        self.tag_callers: dict[AbilitySystem, dict[str, tuple[str, int]]] = {}
        """While recording, the line of Python that last added each tag."""
        self._places: Places | None = None

    @property
    def places(self) -> Places:
        """Read afresh once a reload has brought another catalog."""
        catalog = self.game.library.catalog
        if self._places is None or self._places.catalog is not catalog:
            self._places = Places(catalog)
        return self._places

    def actions(self, kind: type[_A]) -> Iterator[tuple[_A, PlannedAction]]:
        """Those in force, in the order that they ran."""
        for planned, _ in self.game.loader._applied:
            if isinstance(planned.action, kind):
                yield planned.action, planned

    @contextmanager
    def untouched(self) -> Iterator[None]:
        """A game's own checks run when asked about: undo their draws, and hush their errors."""
        streams = self.scene.random._streams
        states = {name: stream.getstate() for name, stream in streams.items()}

        def hush(_: logging.LogRecord) -> bool:
            return False

        ability_log.addFilter(hush)
        try:
            yield
        finally:
            ability_log.removeFilter(hush)
            for name in tuple(streams):
                if name in states:
                    streams[name].setstate(states[name])
                else:
                    del streams[name]
