"""Deltas back into frames. They may come from anyone: sizes, counts and nesting are bounded."""

from collections.abc import Mapping, Sequence
from itertools import chain
from math import isfinite
from typing import Annotated, Any, NamedTuple

import msgspec

from sheliak.core import Cue

from ..frames import ActorState, Event, Frame, encode
from .bounds import (
    MAX_FRAME_BYTES,
    MAX_VALUES,
    WireError,
    check_size,
    count_values,
    expand,
    refusing,
)
from .integers import unpack
from .motion import HAS_GAIT, HAS_PITCH, NO_MOTION, Motion, read_motion
from .news import ItemReader
from .patches import patched
from .phrases import MAX_PHRASE_BYTES, MAX_PHRASES
from .rounding import CM_A_SECOND, GAIT, PER_DEGREE, PER_METRE, PITCH

MAX_ACTORS = 20_000
_MAX_PRIVATE_BYTES = 1 << 20

_Count = Annotated[int, msgspec.Meta(ge=0, lt=1 << 32)]
_MOST_ACCEPTED = msgspec.Meta(max_length=20_000)
_Fields = dict[str, dict[str, Any]]
_Record = tuple[str, str, int | None, int | None, _Fields, int]


class MissedNews(Exception):
    """A frame leaves out news that its reader has not had. A later one will hold it."""


class Delta(msgspec.Struct, frozen=True, array_like=True, forbid_unknown_fields=True):
    number: Annotated[int, msgspec.Meta(ge=1, lt=1 << 32)]
    back: _Count
    """How many captures ago its baseline was; 0 in a keyframe."""
    ticks: _Count
    """Since the baseline."""
    tick_rate: Annotated[int, msgspec.Meta(ge=1, le=100_000)]
    numbers: bytes
    """Packed: motion, then cues and events."""
    structure: bytes
    """New phrases, patches to actors, and the rest of the cues and events."""
    own: bytes


class _Own(msgspec.Struct, array_like=True):
    viewer: int | None
    acknowledged: int
    changes: dict[int, Any]
    phrases: tuple[bytes, ...] = ()
    accepted: Annotated[tuple[tuple[_Count, int, int | str], ...], _MOST_ACCEPTED] = ()
    """An ability's name may go as the number of a phrase."""
    events: tuple[tuple[_Count, _Count, list[int], list[Any]], ...] = ()
    """Each as its age, its place among the public ones, and `Items` of its own."""
    lasting: tuple[tuple[_Count, Cue], ...] = ()
    """The cues that were already on when the viewer came."""


_decode_delta = msgspec.msgpack.Decoder(Delta).decode
_decode_own = msgspec.msgpack.Decoder(_Own).decode
_decode_structure = msgspec.msgpack.Decoder(tuple[list[bytes], dict[int, Any], list[Any]]).decode


class _Table(NamedTuple):
    """Each actor's record, with a measure of the memory that it takes."""

    values: dict[int, Any]
    weights: dict[int, int]


class Known(NamedTuple):
    """What a frame leaves behind, as the baseline of later ones."""

    number: int
    public: _Table
    private: _Table
    motion: Motion
    states: dict[int, ActorState]
    """As the public sees them."""
    phrases: tuple[bytes, ...]
    dictionary: bytes
    own_phrases: tuple[bytes, ...]
    weight: int
    """A measure of the memory that it does not share with its baseline."""


_NOTHING = Known(0, _Table({}, {}), _Table({}, {}), NO_MOTION, {}, (), b"", (), 0)


def open_delta(data: bytes) -> Delta:
    check_size("frame", len(data), MAX_FRAME_BYTES)
    with refusing("frame"):
        return _decode_delta(data)


def read_delta(delta: Delta, baselines: Mapping[int, Known], after: int) -> tuple[Known, Frame]:
    """The frame holds the news of the captures that came `after` that one."""
    old = baselines.get(delta.number - delta.back) if delta.back else _NOTHING
    if old is None:
        raise WireError("a frame builds on one that did not come before it")
    with refusing("frame"):
        return _read(delta, old, after)


def _read(delta: Delta, old: Known, after: int) -> tuple[Known, Frame]:
    added, changes, extras = _decode_structure(
        expand(delta.structure, MAX_FRAME_BYTES, old.dictionary)
    )
    own = _decode_own(expand(delta.own, _MAX_PRIVATE_BYTES))
    count_values([extras, [entry[2:] for entry in own.events]])
    phrases, dictionary = _extended(old.phrases, added), old.dictionary + b"".join(added)
    own_phrases = _extended(old.own_phrases, own.phrases)

    public, private = _patch(old.public, changes), _patch(old.private, own.changes)
    ids, tick = sorted(public.values), old.motion.tick + delta.ticks
    numbers = unpack(delta.numbers)
    motion, moved, numbers = read_motion(old.motion, tick, ids, delta.tick_rate, numbers)
    states = {actor_id: old.states.get(actor_id) for actor_id in ids} if changes else old.states
    states = _rebuilt(states, public, motion, moved, changes)

    rest = iter(numbers.tolist())
    reader = ItemReader(rest, iter(extras), phrases)
    # The count of captures is negative if there is older news that this frame does not repeat.
    if after - delta.number < (captures := next(rest)) < 0:
        raise MissedNews
    unheard = delta.number - after
    cues, events = _news(reader, abs(captures), own, own_phrases, unheard)
    accepted = tuple(
        (key, name if isinstance(name, str) else own_phrases[name - 1].decode())
        for age, key, name in own.accepted
        if age < unheard
    )
    actors = _with_private(states, private, own.acknowledged)
    weight = 10 * len(ids) + sum(public.weights.get(actor_id, 0) for actor_id in changes)
    weight += sum(private.weights.get(actor_id, 0) for actor_id in own.changes)
    return (
        Known(
            delta.number, public, private, motion, states, phrases, dictionary, own_phrases, weight
        ),
        Frame(tick, own.viewer, actors, cues, events, own.acknowledged, accepted),
    )


def _extended(phrases: tuple[bytes, ...], added: Sequence[bytes]) -> tuple[bytes, ...]:
    if added:
        if len(phrases) + len(added) > MAX_PHRASES:
            raise ValueError("it has too many phrases")
        phrases += tuple(added)
        check_size("phrasebook", sum(map(len, phrases)), MAX_PHRASE_BYTES)
    return phrases


def _patch(old: _Table, changes: dict[int, Any]) -> _Table:
    if not changes:
        return old
    if len(changes) > 2 * MAX_ACTORS:
        raise ValueError(f"it changes over {2 * MAX_ACTORS} actors")
    values, weights = dict(old.values), dict(old.weights)
    for actor_id, patch in changes.items():
        if patch is None:
            del values[actor_id], weights[actor_id]
        else:
            value = values[actor_id] = patched(values.get(actor_id), patch)
            weights[actor_id] = count_values(value) + len(encode(value)) // 64
    if len(values) > MAX_ACTORS or sum(weights.values()) > MAX_VALUES:
        raise ValueError(f"it holds over {MAX_ACTORS} actors or {MAX_VALUES} values")
    return _Table(values, weights)


def _rebuilt(
    old: Mapping[int, Any],
    public: _Table,
    motion: Motion,
    moved: list[int],
    changes: dict[int, Any],
) -> dict[int, ActorState]:
    states, stale = dict(old), set(moved)
    for index, actor_id in enumerate(motion.ids if changes else ()):
        if actor_id in changes:
            if type(public.values[actor_id]) is not list:
                raise ValueError("an actor is not a list")
            msgspec.convert(public.values[actor_id], _Record)
            stale.add(index)
    indices = list(stale)
    for index, row in zip(indices, motion.rows.take(indices, axis=0).tolist(), strict=True):
        actor_id = motion.ids[index]
        kind, template, owner, team, fields, lanes = public.values[actor_id]
        if lanes:
            fields = dict(fields)
            if lanes & HAS_PITCH:
                fields[PITCH[0]] = fields[PITCH[0]] | {PITCH[1]: row[4] / PER_DEGREE}
            if lanes & HAS_GAIT:
                gait = [row[5] * CM_A_SECOND, row[6] * CM_A_SECOND, row[7] * CM_A_SECOND, row[8]]
                fields[GAIT[0]] = fields[GAIT[0]] | {GAIT[1]: gait}
        place = (row[0] / PER_METRE, row[1] / PER_METRE, row[2] / PER_METRE)
        yaw = row[3] / PER_DEGREE
        states[actor_id] = ActorState(actor_id, kind, template, owner, team, place, yaw, fields)
    return states


def _with_private(
    states: dict[int, ActorState], private: _Table, acknowledged: int
) -> tuple[ActorState, ...]:
    states = dict(states)
    for actor_id, value in private.values.items():
        if type(value) is list:
            state = msgspec.convert(value, ActorState)
            if state.id != actor_id or not all(map(isfinite, (*state.position, state.yaw))):
                raise ValueError("an actor has two ids, or is nowhere")
        else:
            known = states[actor_id].components
            fields = {
                name: known.get(name, {}) | values
                for name, values in msgspec.convert(value, _Fields).items()
            }
            snapshot = fields.get("Abilities", {}).get("private")
            if type(snapshot) is dict and snapshot.get("key", 0) is None:
                fields["Abilities"]["private"] = snapshot | {"key": acknowledged}
            state = msgspec.structs.replace(states[actor_id], components=fields)
        states[actor_id] = state
    return tuple(states[actor_id] for actor_id in sorted(states))


def _news(
    reader: ItemReader, captures: int, own: _Own, own_phrases: Sequence[bytes], unheard: int
) -> tuple[tuple[Cue, ...], tuple[Event, ...]]:
    private: dict[int, list[tuple[int, Event]]] = {}
    # One reader for them all, so that its limit is on all together.
    own_reader = ItemReader(
        chain.from_iterable(entry[2] for entry in own.events),
        chain.from_iterable(entry[3] for entry in own.events),
        own_phrases,
    )
    for age, place, _, _ in own.events:
        private.setdefault(age, []).extend((place, event) for event in own_reader.read()[1])
    cues = [cue for age, cue in own.lasting if age < unheard]
    events: list[Event] = []
    for age in reversed(range(captures)):
        its_cues, its_events = reader.read()
        if age < unheard:
            cues += its_cues
            # The sort is stable, so a private event precedes the public one whose place it has.
            placed = sorted([*private.get(age, ()), *enumerate(its_events)], key=lambda e: e[0])
            events += [event for _, event in placed]
    return tuple(cues), tuple(events)
