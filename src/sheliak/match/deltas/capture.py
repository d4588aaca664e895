"""A copy of a match's replicated state: what all may know, and what only an owner may."""

from functools import lru_cache
from typing import Any, NamedTuple

from sheliak.core import Actor, Component, Scene

from ..frames import UNENCODABLE, encode, encode_actor
from .motion import HAS_GAIT, HAS_PITCH, NO_MOTION, Motion, measure
from .patches import Record
from .phrases import Phrasebook
from .rounding import GAIT, PER_DEGREE, PER_METRE, PITCH, is_gait, is_pitch, steps

_STILL = (0, 0, 0, 0)


class Public(NamedTuple):
    number: int
    """Counts captures from 1."""
    records: dict[int, Record]
    """For each actor: kind, template, owner, team, fields, and which of those `motion` holds."""
    motion: Motion
    phrases: tuple[bytes, ...]
    dictionary: bytes


NOTHING_PUBLIC = Public(0, {}, NO_MOTION, (), b"")


@lru_cache(1024)
def _field_names(kind: type[Component]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Those that everyone gets, and those that only the owner does."""
    fields = kind.replicated_fields
    return tuple(f for f in fields if not fields[f]), tuple(f for f in fields if fields[f])


def capture_public(scene: Scene, last: Public, book: Phrasebook) -> Public:
    number, records, values = last.number + 1, {}, []
    for actor_id, actor in sorted(scene.actors.items()):
        if actor.kind == "controller":
            continue
        fields = {
            name: {field: getattr(component, field) for field in names}
            for name, component in actor.components.items()
            if component.replicated_fields and (names := _field_names(type(component))[0])
        }
        lanes, pitch, gait = 0, 0.0, _STILL
        if PITCH[0] in fields and is_pitch(fields[PITCH[0]].get(PITCH[1])):
            lanes, pitch = HAS_PITCH, fields[PITCH[0]].pop(PITCH[1])
        if GAIT[0] in fields and is_gait(fields[GAIT[0]].get(GAIT[1])):
            lanes, gait = lanes | HAS_GAIT, fields[GAIT[0]].pop(GAIT[1])
        values += (*actor.position, actor.yaw, pitch, *gait)
        was = last.records.get(actor_id)
        value = (actor.kind, actor.recipe, actor.owner, actor.team, fields, lanes)
        record = records[actor_id] = _record(actor, value, was, number)
        if was is None:
            book.sample_actor(actor.kind, actor.recipe, record.encoded)
        elif record is not was:
            book.sample_texts(record.patch_from(was))
    motion = measure(scene.clock.tick, list(records), values)
    return Public(number, records, motion, book.phrases, book.dictionary)


def capture_private(owned: list[Actor], last: dict[int, Record], number: int) -> dict[int, Record]:
    """For each actor, a dict of its owner-only fields; or a list, if nobody else knows of it."""
    records = {}
    for actor in owned:
        hidden = actor.kind == "controller"
        # Components with no such fields are listed too, which keeps them all in order.
        fields = {
            name: {
                field: getattr(component, field)
                for field in (names if hidden else _field_names(type(component))[1])
            }
            for name, component in actor.components.items()
            if (names := component.replicated_fields)
        }
        value: Any = fields
        if hidden:
            place = [steps(metres, PER_METRE) / PER_METRE for metres in actor.position]
            yaw = steps(actor.yaw, PER_DEGREE) / PER_DEGREE
            value = (
                actor.id,
                actor.kind,
                actor.recipe,
                actor.owner,
                actor.team,
                place,
                yaw,
                fields,
            )
        records[actor.id] = _record(actor, value, last.get(actor.id), number)
    return records


def _record(actor: Actor, value: Any, was: Record | None, number: int) -> Record:
    try:
        encoded = encode(value)
    except UNENCODABLE:
        encode_actor(actor)  # Raises an error that names the field.
        raise
    return was if was is not None and was.encoded == encoded else Record(encoded, number)
