"""Differences between pieces of plain data.

A patch is one of:

- a number, text or None: the new value;
- `[value]`: the new value, which is a list or a dict;
- `[count, tail]`: keep so many leading entries, and add these;
- `{index: patch}`: change these entries, counted in order, so that no name is sent.
"""

from typing import Any

from ..frames import encode


def diff(old: Any, new: Any) -> Any:
    kind = type(new)
    if kind is dict:
        if type(old) is not dict:
            return [new]
        if list(old) != list(new):
            entries = list(new.items())
            kept = _in_common(list(old.items()), entries)
            return [kept, dict(entries[kept:])]
        old, new = old.values(), new.values()
    elif kind is not list:
        return new
    elif type(old) is not list:
        return [new]
    elif len(old) != len(new):
        kept = _in_common(old, new)
        return [kept, new[kept:]]
    patch = {}
    for index, (was, now) in enumerate(zip(old, new, strict=True)):
        if was is now:
            continue
        # Most entries are plain numbers, and are settled here without a call.
        kind = type(now)
        if kind is not dict and kind is not list:
            if was != now or type(was) is not kind:
                patch[index] = now
        elif not _same(was, now):
            patch[index] = diff(was, now)
    return patch


def patched(old: Any, patch: Any) -> Any:
    """A new value, which shares with `old` what did not change."""
    if type(patch) is list:
        if len(patch) == 1:
            return patch[0]
        kept, tail = patch
        if type(old) is dict and type(tail) is dict:
            return dict(list(old.items())[:kept]) | tail
        if type(old) is list and type(tail) is list:
            return old[:kept] + tail
    elif type(patch) is not dict:
        return patch
    elif type(old) is dict or type(old) is list:
        new, keys = old.copy(), list(old) if type(old) is dict else range(len(old))
        for index, change in patch.items():
            new[keys[index]] = patched(old[keys[index]], change)
        return new
    raise ValueError("a change does not fit what it changes")


def _in_common(old: list[Any], new: list[Any]) -> int:
    differing = (
        index for index, (a, b) in enumerate(zip(old, new, strict=False)) if not _same(a, b)
    )
    return next(differing, min(len(old), len(new)))


class Record:
    """One version of an actor's fields. It stays the same object until they change."""

    __slots__ = ("_patches", "mark", "since", "value")

    def __init__(self, value: Any, mark: Any, since: int) -> None:
        self.value = value
        """Plain data, which nothing changes."""
        self.mark = mark
        """Quick to make, and different if the value is."""
        self.since = since
        """The number of the capture that first held it."""
        self._patches: dict[int, Any] = {}

    def patch_from(self, old: "Record | None") -> Any:
        if old is None:
            return [self.value]
        if old.since not in self._patches:
            self._patches[old.since] = diff(old.value, self.value)
        return self._patches[old.since]


def diff_records(old: dict[int, Record], new: dict[int, Record]) -> dict[int, Any]:
    """A patch for each actor that is new or changed, and None for each that has gone."""
    changes = {
        actor_id: record.patch_from(was)
        for actor_id, record in new.items()
        if (was := old.get(actor_id)) is not record
    }
    if old.keys() != new.keys():
        changes.update({actor_id: None for actor_id in old if actor_id not in new})
    return changes


def _same(a: Any, b: Any) -> bool:
    """Patches count entries, so dicts in another order differ, at any depth."""
    if a is b:
        return True
    if a != b or type(a) is not type(b):
        return False
    return type(a) not in (dict, list, tuple) or encode(a) == encode(b)
