"""Notices that nothing a widget read has changed, so that its update can be left out."""

from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any

from sheliak.gameplay.hud import Model, Scope
from sheliak.gameplay.hud.scope import Readings

from .view import View

_SCALARS = frozenset((str, int, float, bool, type(None)))
_BUSY_FRAMES = 6
"""What changed in two frames running is probably moving, and is not copied for this long."""


class _NotPlainError(Exception):
    """A value might change in a way that comparing would not show."""


class ScreenReadings(Readings):
    """What all of a screen's widgets read in one frame.

    A model may have `prefetch(values)`, to put in many at once that are likely to be asked for.
    """

    def __init__(self) -> None:
        super().__init__({})
        self.derived: dict[str, Callable[[Scope], Any]] = {}
        """Values that are worked out from paths and change less often, under names of their own."""
        self._scope = Scope({})
        self._scope.readings = self

    def renew(self, model: Model) -> None:
        self.model = model
        self.clear()
        if (prefetch := getattr(model, "prefetch", None)) is not None:
            prefetch(self)

    def __missing__(self, path: str) -> Any:
        if (derive := self.derived.get(path)) is None:
            value = self[path] = self.model.get(path)
        else:
            value = self[path] = derive(self._scope)
        return value


class Watch:
    """The model of one widget's `scope`, which passes each path on to the screen's readings."""

    def __init__(self, readings: Readings) -> None:
        self._readings = readings
        self.get = readings.__getitem__
        self.scope = Scope(self)
        self._seen: list[tuple[str, type, Any]] | None = None
        self._wait = 0
        self._held = False

    def update(self, view: View[Any], dt: float) -> None:
        """Update the view, unless all that it read is as it was."""
        if self._seen is not None:
            readings = self._readings
            # In the order that they were read, so that it asks for nothing the widget would not.
            for path, kind, value in self._seen:
                if type(now := readings[path]) is not kind or now != value:
                    break
            else:
                self._held = True
                return
            self._seen, self._wait = None, 0 if self._held else _BUSY_FRAMES
        self.scope.refresh()
        context = view.context
        moving, context.moving = context.moving, False
        view.update(self.scope, dt)
        # A new layout can change what a view does, as a ring's size does its steps.
        if not (context.moving or (view.stale and view.shown)):
            self._remember()
        context.moving |= moving

    def _remember(self) -> None:
        if self._wait:
            self._wait -= 1
            return
        self._held, self._wait = False, _BUSY_FRAMES
        with suppress(_NotPlainError, RecursionError):
            read = self.scope.readings.items()
            self._seen = [(path, type(value), _copy(value)) for path, value in read]


class RowWatch:
    """The same for the contents of a list's row, if they read nothing but its item's fields."""

    def __init__(self, paths: Collection[str]) -> None:
        own = all(path.startswith("item.") for path in paths)
        self._fields = tuple({path.split(".")[1] for path in paths}) if own else None
        self._seen: tuple[list[type], list[Any]] | None = None

    def unchanged(self, item: Any) -> bool:
        if self._seen is not None and self._fields is not None and type(item) is dict:
            values = list(map(item.get, self._fields))
            if (list(map(type, values)), values) == self._seen:
                return True
        self._seen = None
        return False

    def remember(self, item: Any) -> None:
        if self._fields is not None and type(item) is dict:
            values = list(map(item.get, self._fields))
            with suppress(_NotPlainError, RecursionError):
                self._seen = list(map(type, values)), _copy(values)


def _copy(value: Any) -> Any:
    """A model may change its lists and tables in place."""
    if type(value) in _SCALARS:
        return value
    if isinstance(value, tuple):
        return tuple(map(_copy, value))
    if isinstance(value, list):
        return list(map(_copy, value))
    if isinstance(value, dict):
        return {key: _copy(inner) for key, inner in value.items()}
    raise _NotPlainError
