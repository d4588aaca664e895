"""A copy of a match's replicated state: what all may know, and what only an owner may."""

import logging
from collections.abc import Callable, Collection, Mapping
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

import msgspec

from sheliak.core import Actor, Component, Scene

from ..frames import UNENCODABLE, encode
from .motion import HAS_GAIT, HAS_PITCH, NO_MOTION, Motion, measure
from .patches import Record
from .phrases import Phrasebook
from .rounding import GAIT, PER_DEGREE, PER_METRE, PITCH, is_gait, is_pitch, steps

log = logging.getLogger("sheliak.server")

_STILL = (0, 0, 0, 0)
_decode = msgspec.msgpack.Decoder().decode
_entries = msgspec.msgpack.Decoder(dict[str, msgspec.Raw]).decode
_Names = Mapping[str, Collection[str]]


class Public(NamedTuple):
    number: int
    """Counts captures from 1."""
    records: dict[int, Record]
    """For each actor: kind, template, owner, team, fields, and which of those `motion` holds."""
    motion: Motion
    phrases: tuple[bytes, ...]
    dictionary: bytes


NOTHING_PUBLIC = Public(0, {}, NO_MOTION, (), b"")


class _Layout:
    """Which fields an actor with these components has, and quick ways to read them."""

    def __init__(self, names: tuple[str, ...], kinds: tuple[type[Component], ...]) -> None:
        self.mark = encode(names)
        self.all = {n: k.replicated_fields for n, k in zip(names, kinds, strict=True)}
        self.all = {name: fields for name, fields in self.all.items() if fields}
        public = {n: [f for f in fields if not fields[f]] for n, fields in self.all.items()}
        self.public = {name: fields for name, fields in public.items() if fields}
        # Components with no private fields are listed too, which keeps them all in order.
        self.private = {n: [f for f in fields if fields[f]] for n, fields in self.all.items()}
        self.has_pitch = PITCH[1] in self.public.get(PITCH[0], ())
        self.has_gait = GAIT[1] in self.public.get(GAIT[0], ())
        self.private_getters = _getters(self.private)
        self.besides: list[_Names] = []
        """The public fields apart from those that go as motion, for each choice of those."""
        for lanes in range((HAS_PITCH | HAS_GAIT) + 1):
            apart = (PITCH if lanes & HAS_PITCH else None, GAIT if lanes & HAS_GAIT else None)
            self.besides.append(
                {n: [f for f in fields if (n, f) not in apart] for n, fields in self.public.items()}
            )
        self.public_getters = [_getters(names) for names in self.besides]


_cached_layout = lru_cache(512)(_Layout)


def _layout(actor: Actor) -> _Layout:
    """Kept among the actor's look-ups, which it forgets whenever its components change."""
    layout: _Layout | None = actor._found.get(_Layout)
    if layout is None:
        kinds = tuple(map(type, actor.components.values()))
        layout = actor._found[_Layout] = _cached_layout(tuple(actor.components), kinds)
    return layout


def _getters(names: _Names) -> list[tuple[str, Callable[[Component], Any]]]:
    return [(name, attrgetter(*fields)) for name, fields in names.items() if fields]


def _fields(actor: Actor, names: _Names) -> dict[str, dict[str, Any]]:
    return {
        name: {field: getattr(actor.components[name], field) for field in fields}
        for name, fields in names.items()
    }


def capture_public(scene: Scene, last: Public, book: Phrasebook) -> Public:
    number, records, values = last.number + 1, {}, list[float]()
    for actor_id, actor in sorted(scene.actors.items()):
        if actor.kind == "controller":
            continue
        components = actor.components
        layout, lanes, pitch, gait = _layout(actor), 0, 0.0, _STILL
        if layout.has_pitch and is_pitch(found := getattr(components[PITCH[0]], PITCH[1])):
            lanes, pitch = HAS_PITCH, found
        if layout.has_gait and is_gait(found := getattr(components[GAIT[0]], GAIT[1])):
            lanes, gait = lanes | HAS_GAIT, found
        values += (*actor.position, actor.yaw, pitch, *gait)
        head = (actor.kind, actor.recipe, actor.owner, actor.team)
        read = [get(components[name]) for name, get in layout.public_getters[lanes]]
        try:
            mark, fields = encode((layout.mark, head, lanes, read)), None
        except UNENCODABLE:
            fields = _sendable_fields(actor, layout.besides[lanes])
            mark = encode((layout.mark, head, lanes, fields))
        was = last.records.get(actor_id)
        if was is not None and was.mark == mark:
            records[actor_id] = was
            continue
        value = (*head, fields or _fields(actor, layout.besides[lanes]), lanes)
        record = records[actor_id] = Record(_decode(encode(value)), mark, number)
        if was is None:
            book.sample_actor(actor.kind, actor.recipe, record.value)
        elif book.has_room:
            book.sample_change(record.patch_from(was))
    motion = measure(scene.clock.tick, list(records), values)
    return Public(number, records, motion, book.phrases, book.dictionary)


def capture_private(owned: list[Actor], last: dict[int, Record], number: int) -> dict[int, Record]:
    """For each actor, a dict of its owner-only fields; or a list, if nobody else knows of it."""
    records = {}
    for actor in owned:
        components = actor.components
        layout, was = _layout(actor), last.get(actor.id)
        if actor.kind == "controller":
            records[actor.id] = _hidden(actor, layout, was, number)
            continue
        try:
            marks = [encode(get(components[name])) for name, get in layout.private_getters]
        except UNENCODABLE:
            sendable = _sendable_fields(actor, layout.private).values()
            reads = [list(values.values()) for values in sendable if values]
            marks = [encode(read if len(read) > 1 else read[0]) for read in reads]
        if was is None or was.mark[0] is not layout:
            value: dict[str, Any] = {name: {} for name in layout.private}
            old_marks = [b""] * len(marks)
        elif was.mark[1] == marks:
            records[actor.id] = was
            continue
        else:
            value, old_marks = was.value.copy(), was.mark[1]
        for (name, _), mark, old in zip(layout.private_getters, marks, old_marks, strict=True):
            if mark != old:
                # A getter of one field gives its value, and one of several gives a tuple.
                fields = layout.private[name]
                if len(fields) > 1:
                    value[name] = dict(zip(fields, _decode(mark), strict=True))
                else:
                    value[name] = {fields[0]: _renewed(value[name].get(fields[0]), old, mark)}
        records[actor.id] = Record(value, (layout, marks), number)
    return records


def _renewed(value: Any, was: bytes, now: bytes) -> Any:
    """Decode `now`. Of a dict, keep the entries that did not change: they need no comparing."""
    if type(value) is dict:
        try:
            old, new = _entries(was), _entries(now)
        except msgspec.ValidationError:
            return _decode(now)
        return {
            key: value[key] if old.get(key) == raw else _decode(raw) for key, raw in new.items()
        }
    return _decode(now)


def _hidden(actor: Actor, layout: _Layout, was: Record | None, number: int) -> Record:
    head = (actor.id, actor.kind, actor.recipe, actor.owner, actor.team)
    fields = _sendable_fields(actor, layout.all)
    mark = (None, encode((head, *actor.position, actor.yaw, fields)))
    if was is not None and was.mark == mark:
        return was
    place = [steps(metres, PER_METRE) / PER_METRE for metres in actor.position]
    yaw = steps(actor.yaw, PER_DEGREE) / PER_DEGREE
    return Record(_decode(encode((*head, place, yaw, fields))), mark, number)


def _sendable_fields(actor: Actor, names: _Names) -> dict[str, dict[str, Any]]:
    """One that is not plain data goes as its default: a slip must not end everyone's match."""
    fields = _fields(actor, names)
    for name, values in fields.items():
        for field, value in values.items():
            try:
                encode(value)
            except UNENCODABLE as error:
                _report(f"{name}.{field}", str(error))
                values[field] = _default(type(actor.components[name]), field)
    return fields


def _default(kind: type[Component], field: str) -> Any:
    try:
        return _decode(encode(getattr(kind, field)))
    except UNENCODABLE:
        return None


@lru_cache(256)
def _report(field: str, cause: str) -> None:
    """Once, and not on every tick."""
    log.error("%s cannot be replicated, so clients get its default: %s", field, cause)
