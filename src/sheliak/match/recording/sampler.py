"""Reads a live match into plain samples, without changing it."""

import zlib
from math import isfinite
from typing import Any

import msgspec

from sheliak.core import Actor, Command, Cue, Scene, Triple

from ..frames import ActorState, encode, encode_actor, state_of
from .moments import OWN_KEYS, Moment, Sample
from .schema import StoredCue

_STEPS_PER_METRE = 200
_STEPS_PER_DEGREE = 10
_CUE_STEPS = 100
_LARGEST = 1e9
_decode = msgspec.msgpack.Decoder().decode
_decode_state = msgspec.msgpack.Decoder(ActorState).decode
_COMMAND_KEYS = tuple(("", name, False) for name in Command.__struct_fields__)


class Sampler:
    """Places and angles are rounded; each actor's hash, and the tick's check, are of exact ones."""

    def __init__(self, scene: Scene) -> None:
        self.weight = 0
        """Bytes of changed actors so far: more than they will take in a chunk."""
        self._scene = scene
        self._last: dict[int, tuple[bytes, int, Sample]] = {}

    def moment(self) -> Moment:
        scene, now = self._scene, {}
        for actor in scene.actors.values():
            seen, known = encode(state_of(actor, owner=True)), self._last.get(actor.id)
            if known is None or known[0] != seen:
                checksum, sample = _sample(actor)
                if known is not None and known[2] == sample:
                    sample = known[2]
                else:
                    self.weight += len(seen)
                known = (seen, checksum, sample)
            now[actor.id] = known
        self._last = now
        exact = [(key, checksum) for key, (_, checksum, _) in now.items()]
        check = zlib.crc32(encode((exact, scene.random.save()["streams"])))
        return Moment(scene.clock.tick, {key: known[2] for key, known in now.items()}, check)


def _sample(actor: Actor) -> tuple[int, Sample]:
    state = _decode_state(encode_actor(actor))
    # The key is the command's sequence again, and would drag all the abilities' state along.
    if "key" in (abilities := state.components.get("Abilities", {}).get("private", {})):
        abilities["key"] = 0
    checksum = zlib.crc32(encode((state.position, state.yaw, state.components)))
    position = [_rounded(number, _STEPS_PER_METRE) for number in state.position]
    yaw = _rounded(state.yaw, _STEPS_PER_DEGREE)
    keys, values = list(OWN_KEYS), [state.owner, state.team, position, yaw, checksum & 0xFFFF]
    for component, fields in state.components.items():
        private = actor.components[component].replicated_fields
        for name, value in fields.items():
            # Only prediction needs the exact movement, and the hash covers it.
            if (component, name) != ("Movement", "state"):
                angle = (component, name) == ("Hero", "pitch")
                keys.append((component, name, private[name]))
                values.append(_rounded(value, _STEPS_PER_DEGREE) if angle else value)
    return checksum, Sample(state.kind, state.template, tuple(keys), values)


def command_sample(command: Command) -> Sample:
    fields = msgspec.structs.asdict(command) | {"view_tick": float(command.view_tick)}
    return Sample("", "", _COMMAND_KEYS, plain(list(fields.values())))


def stored_cue(cue: Cue) -> StoredCue:
    return StoredCue(
        cue.tag,
        cue.event,
        cue.actor,
        cue.instigator,
        _rounded_point(cue.position),
        _rounded_point(cue.normal),
        _rounded(cue.magnitude, _CUE_STEPS),
        cue.key,
        cue.sound,
        cue.visual,
    )


def plain(value: Any) -> Any:
    """A copy, as it would be read back."""
    return _decode(encode(value))


def _rounded(number: float, steps: int) -> float:
    if not isfinite(number):
        return 0.0
    return round(min(max(number, -_LARGEST), _LARGEST) * steps) / steps


def _rounded_point(point: Triple | None) -> Triple | None:
    if point is None:
        return None
    x, y, z = (_rounded(number, _CUE_STEPS) for number in point)
    return x, y, z
