"""Compares two loadings of a definition, and moves the newer one's values into the older."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import fields, is_dataclass
from functools import cached_property
from typing import Any

from .components import ComponentSet
from .definition import Definition


def parts(value: Any) -> dict[Any, Any] | None:
    """What a value is made of, by name or position. None if it is not made of anything."""
    if isinstance(value, Definition):
        own = {name: getattr(value, name) for name in type(value).model_fields}
        return own | (value.__pydantic_private__ or {})
    if isinstance(value, ComponentSet):
        return value._settings
    if isinstance(value, dict):
        return value
    if isinstance(value, tuple | list):
        return dict(enumerate(value))
    if is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in fields(value) if field.compare}
    return None


def is_asset(value: Any) -> bool:
    return isinstance(value, Definition) and ":" in value.id


def same(old: Any, new: Any, replaced: Collection[str] | None = None) -> bool:
    """Whether two values say the same. The assets in them are not looked into.

    Those must be one object or, given the ids that are `replaced`, have one id that is not.
    """
    if old is new:
        return True
    if is_asset(old) or is_asset(new):
        both = is_asset(old) and is_asset(new)
        return both and replaced is not None and old.id == new.id and old.id not in replaced
    return same_inside(old, new, replaced)


def same_inside(old: Any, new: Any, replaced: Collection[str] | None = None) -> bool:
    before, after = parts(old), parts(new)
    if before is None or after is None:
        equal = old == new
        return bool(equal.all() if hasattr(equal, "all") else equal)
    return (
        type(old) is type(new)
        and list(before) == list(after)
        and all(same(before[key], after[key], replaced) for key in before)
    )


def leaves(value: Any) -> Iterator[Any]:
    """The plain values and the assets inside a value."""
    for part in (parts(value) or {}).values():
        if is_asset(part) or parts(part) is None:
            yield part
        else:
            yield from leaves(part)


def repoint(value: Any, live: Callable[[Definition], Definition]) -> Any:
    """Make a value that nobody has yet hold `live(asset)` in place of each asset inside it."""
    inside = parts(value) or {}
    after = {k: live(v) if is_asset(v) else repoint(v, live) for k, v in inside.items()}
    moved = {key: part for key, part in after.items() if part is not inside[key]}
    if moved and isinstance(value, tuple):
        return tuple.__new__(type(value), after.values())
    for key, part in moved.items():
        if isinstance(value, dict):
            dict.__setitem__(value, key, part)  # Even if it is frozen.
        elif isinstance(value, list):
            value[key] = part
        elif key in (private := getattr(value, "__pydantic_private__", None) or {}):
            private[key] = part
        else:
            object.__setattr__(value, key, part)
    if moved and isinstance(value, Definition):
        forget_cached(value)
    return value


def graft(old: Definition, new: Definition, whole: Collection[str]) -> None:
    """Give `old` the values of `new`. Tables written in it stay the same objects, if they can.

    Definitions whose asset type is in `whole` are never changed, only replaced.
    """
    for name in type(new).model_fields:
        before, after = getattr(old, name), getattr(new, name)
        if same(before, after):
            continue
        # One that was not written is a default, which other assets share.
        own = name in old.model_fields_set and isinstance(before, Definition)
        inline = own and type(before) is type(after) and not (before.id or after.id)
        if inline and before.asset_type not in whole:
            graft(before, after, whole)
        else:
            vars(old)[name] = after
    for slot in ("__pydantic_fields_set__", "__pydantic_private__"):
        object.__setattr__(old, slot, getattr(new, slot))


def forget_cached(value: Any) -> None:
    """Drop the cached properties of a definition, and of those written inside it."""
    if isinstance(value, Definition):
        for name in vars(value).keys() - type(value).model_fields.keys():
            if isinstance(getattr(type(value), name, None), cached_property):
                del vars(value)[name]
    for part in (parts(value) or {}).values():
        if not is_asset(part):
            forget_cached(part)
