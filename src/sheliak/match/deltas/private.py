"""A copy of what only an actor's owner may know.

It is kept as bytes, which are quick to compare and to free, and decoded only where it has changed.
"""

from typing import Any

from sheliak.core import Actor

from ..frames import UNENCODABLE, encode
from .fields import Layout, decode, fields_of, sendable_fields
from .patches import Record, diff
from .rounding import PER_DEGREE, PER_METRE, steps


class _Parts(Record):
    """Its value is the encoded private fields of each of a layout's `parts`, which is its mark."""

    __slots__ = ()

    def __init__(self, parts: list[bytes], layout: Layout, was: Record | None) -> None:
        self.value, self.mark = parts, layout
        # A change is sent until it is acknowledged, so each part's last patch is handed on.
        self._patches = {} if was is None or was.mark is not layout else was._patches

    def patch_from(self, old: Record | None) -> Any:
        layout: Layout = self.mark
        if not isinstance(old, _Parts):
            return [self._fields()]
        if old.mark is not layout:
            return diff(old._fields(), self._fields())
        patch, made = {}, self._patches
        for (place, name), was, now in zip(layout.parts, old.value, self.value, strict=True):
            if was != now:
                last = made.get(place)
                if last is None or last[0] != was or last[1] != now:
                    change = diff(decode(was), decode(now))
                    several = len(layout.private[name]) > 1
                    last = made[place] = was, now, change if several else {0: change}
                patch[place] = last[2]
        return patch

    def _fields(self) -> dict[str, dict[str, Any]]:
        layout: Layout = self.mark
        fields: dict[str, dict[str, Any]] = {name: {} for name in layout.private}
        for (_, name), part in zip(layout.parts, self.value, strict=True):
            names, read = layout.private[name], decode(part)
            fields[name] = dict(zip(names, read if len(names) > 1 else [read], strict=True))
        return fields


def capture_private(
    owned: list[Actor], last: dict[int, Record], number: int, acknowledged: int
) -> dict[int, Record]:
    """For each actor, a dict of its owner-only fields; or a list, if nobody else knows of it."""
    records = {}
    for actor in owned:
        fields, was = fields_of(actor), last.get(actor.id)
        layout, components = fields.layout, actor.components
        if actor.kind == "controller":
            records[actor.id] = _hidden(actor, layout, was, number)
            continue
        try:
            parts = [encode(get(components[name])) for name, get in layout.private_getters.items()]
            if fields.snapshots is not None:
                parts.append(fields.snapshots.private(acknowledged))
        except UNENCODABLE:
            sendable = sendable_fields(actor, layout.private)
            reads = [list(sendable[name].values()) for _, name in layout.parts]
            parts = [encode(read if len(read) > 1 else read[0]) for read in reads]
        if was is not None and was.mark is layout and was.value == parts:
            records[actor.id] = was
        else:
            records[actor.id] = _Parts(parts, layout, was)
    return records


def _hidden(actor: Actor, layout: Layout, was: Record | None, number: int) -> Record:
    head = (actor.id, actor.kind, actor.recipe, actor.owner, actor.team)
    fields = sendable_fields(actor, layout.all) if layout.all else {}
    mark = encode((head, *actor.position, actor.yaw, fields))
    if was is not None and was.mark == mark:
        return was
    place = [steps(metres, PER_METRE) / PER_METRE for metres in actor.position]
    yaw = steps(actor.yaw, PER_DEGREE) / PER_DEGREE
    return Record(decode(encode((*head, place, yaw, fields))), mark, number)
