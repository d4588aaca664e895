"""The marker for fields that frames carry, so that a component needs no network code."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar, cast

_T = TypeVar("_T")


@dataclass(frozen=True)
class Replicated:
    default: Any
    owner_only: bool


def replicated(default: _T, *, owner_only: bool = False) -> _T:
    """Mark a component's field as state that viewers get: `score: int = replicated(0)`.

    It holds plain data: numbers, text, None, and lists, tuples and text-keyed dicts of those.
    """
    return cast(_T, Replicated(default, owner_only))


class ReplicatedProperty(property):
    owner_only = False


def replicated_property(
    getter: Callable[[Any], _T], setter: Callable[[Any, _T], None], *, owner_only: bool = False
) -> _T:
    """A replicated field whose value lives elsewhere. Only a replica calls the setter."""
    field = ReplicatedProperty(getter, setter)
    field.owner_only = owner_only
    return cast(_T, field)
