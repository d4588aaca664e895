"""The kinds of value that a blackboard holds, and the marker for fields that name a key."""

from collections.abc import Iterator
from math import isfinite
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel

from sheliak.core import Vec3

Kind = Literal["bool", "int", "float", "text", "vector", "actor"]
KINDS: tuple[Kind, ...] = get_args(Kind)
Location = tuple[str | int, ...]

_WANTED = {
    "bool": "true or false",
    "int": "a whole number",
    "float": "a finite number",
    "text": "text",
    "vector": "three finite numbers",
}


class KeyOf:
    """Marks a field as naming a key of one of these kinds: `Annotated[str, KeyOf("actor")]`."""

    def __init__(self, *kinds: Kind) -> None:
        self.kinds = kinds


Key = Annotated[str, KeyOf()]
"""A field that names a blackboard key. A tree checks it against its blackboard."""


def as_kind(kind: Kind, value: Any) -> Any:
    """The value as a key of this kind stores it; ValueError if it is of another kind."""
    if value is None or kind == "actor":
        return value
    if isinstance(value, bool):
        if kind == "bool":
            return value
    elif isinstance(value, str):
        if kind == "text":
            return value
    else:
        try:
            if kind == "float" and isfinite(value):
                return float(value)
            if kind == "int" and value == int(value):
                return int(value)
            if kind == "vector":
                x, y, z = value
                if isfinite(x + y + z):
                    return value if type(value) is Vec3 else Vec3(float(x), float(y), float(z))
            if kind == "bool" and getattr(value, "dtype", None) == "bool":  # NumPy's own
                return bool(value)
        except (TypeError, ValueError, OverflowError):
            pass
    raise ValueError(f"holds {_WANTED[kind]}, not {value!r:.80}")


def key_fields(model: BaseModel) -> Iterator[tuple[Location, str, KeyOf]]:
    """The place, name and marker of each key that the model's own fields name."""
    for field, info in type(model).model_fields.items():
        marker = _marker_in((*info.metadata, info.annotation))
        value = getattr(model, field)
        if marker is None or value is None:
            continue
        if isinstance(value, str):
            yield (field,), value, marker
        else:
            for index, name in enumerate(value):
                yield (field, index), name, marker


def _marker_in(hints: tuple[Any, ...]) -> KeyOf | None:
    for hint in hints:
        if marker := hint if isinstance(hint, KeyOf) else _marker_in(get_args(hint)):
            return marker
    return None
