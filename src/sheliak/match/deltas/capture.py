"""A copy of the replicated state that all may know."""

from typing import NamedTuple

from sheliak.core import Scene

from ..frames import UNENCODABLE, encode
from .fields import decode, fields_of, plain_fields, sendable_fields
from .motion import HAS_GAIT, HAS_PITCH, NO_MOTION, Motion, measure
from .patches import Record
from .phrases import Phrasebook
from .rounding import GAIT, PITCH, is_gait, is_pitch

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


def capture_public(scene: Scene, last: Public, book: Phrasebook) -> Public:
    number, records, values = last.number + 1, {}, list[float]()
    for actor_id, actor in sorted(scene.actors.items()):
        if actor.kind == "controller":
            continue
        components, known = actor.components, fields_of(actor)
        layout, lanes, pitch, gait = known.layout, 0, 0.0, _STILL
        if layout.has_pitch and is_pitch(found := getattr(components[PITCH[0]], PITCH[1])):
            lanes, pitch = HAS_PITCH, found
        if layout.has_gait and is_gait(found := getattr(components[GAIT[0]], GAIT[1])):
            lanes, gait = lanes | HAS_GAIT, found
        values += (*actor.position, actor.yaw, pitch, *gait)
        head = (actor.kind, actor.recipe, actor.owner, actor.team)
        read = [get(components[name]) for name, get in layout.public_getters[lanes].items()]
        try:
            snapshot = known.snapshots and known.snapshots.public()
            mark, fields = (layout, encode((head, lanes, read)), snapshot), None
        except UNENCODABLE:
            fields = sendable_fields(actor, layout.besides[lanes])
            mark = (layout, encode((head, lanes, fields)), None)
        was = last.records.get(actor_id)
        if was is not None and was.mark == mark:
            records[actor_id] = was
            continue
        value = (*head, fields or plain_fields(actor, layout.besides[lanes]), lanes)
        record = records[actor_id] = Record(decode(encode(value)), mark, number)
        if was is None:
            book.sample_actor(actor.kind, actor.recipe, record.value)
        elif book.has_room:
            book.sample_change(record.patch_from(was))
    motion = measure(scene.clock.tick, list(records), values)
    return Public(number, records, motion, book.phrases, book.dictionary)
