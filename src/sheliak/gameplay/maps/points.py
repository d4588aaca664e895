"""Component settings that are places in the map, which symmetry must turn."""

from functools import lru_cache
from inspect import get_annotations
from typing import Annotated, Any, cast

from sheliak.content import ComponentSet
from sheliak.core import Component

from .brushes import Position

_MARK = "a point of the map"

MapPoint = Annotated[Position, _MARK]
"""The type of a setting, or of its items, that is a place in the map. Symmetry turns it."""

ROUND = "waypoints"
"""A setting of this name is a list of points, and a route fills it."""


def with_points_turned(components: ComponentSet) -> ComponentSet | None:
    """Half way round the origin. None if it has no points."""
    entries, changed = list(components), False
    for cls, settings in entries:
        for name in _point_settings(cast(Any, cls)):
            if settings.get(name):
                settings[name], changed = _turned(settings[name]), True
    return ComponentSet(entries) if changed else None


@lru_cache(maxsize=512)
def _point_settings(cls: type[Component]) -> tuple[str, ...]:
    hints = {
        name: hint for base in cls.__mro__[::-1] for name, hint in get_annotations(base).items()
    }
    # As text, since an annotation may be unevaluated, and the mark may lie at any depth.
    return tuple(
        name
        for name in cls.setting_names
        if name == ROUND or any(mark in str(hints.get(name)) for mark in (_MARK, "MapPoint"))
    )


def _turned(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _turned(item) for key, item in value.items()}
    if not isinstance(value, tuple | list):
        return value
    if len(value) == 3 and all(isinstance(item, int | float) for item in value):
        return (0.0 - value[0], 0.0 - value[1], value[2])
    return type(value)(map(_turned, value))
