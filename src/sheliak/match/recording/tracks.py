"""Turns a run of moments on its side: each field's changes through time, which compress well."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from operator import sub
from typing import Any, TypeVar

import msgspec

from .container import ReplayError
from .moments import OWN_KEYS, Moment, Sample
from .schema import MAX_ACTORS, MAX_FIELDS, MAX_VALUES, Column, Life, Play, Standing, Track

_DIVISORS = (1, 10, 16, 100, 127, 200, 1000)
"""The steps in which commands and frames are quantised. The file names the one that it used."""
_FEWEST_FOR_COLUMNS = 4
_MOST_COLUMNS = 16
_LARGEST = 1 << 40
_T = TypeVar("_T")
_encode = msgspec.msgpack.encode


def pack(moments: Sequence[Moment], standing: Standing) -> Play:
    numbered = list(enumerate(moments))
    return Play(
        standing,
        _lives([moment.actors for moment in moments]),
        _lives([moment.commands for moment in moments]),
        [(offset, change) for offset, moment in numbered for change in moment.changes],
        [(offset, cue) for offset, moment in numbered for cue in moment.cues],
        [
            (offset, list(moment.lasting))
            for offset, moment in numbered
            if not offset or moment.lasting != moments[offset - 1].lasting
        ],
        [(offset, event) for offset, moment in numbered for event in moment.events],
        [moment.check for moment in moments],
    )


def unpack(play: Play, first: int) -> Iterator[Moment]:
    if any(life.keys[: len(OWN_KEYS)] != OWN_KEYS for life in play.actors):
        raise ReplayError("an actor has no place")
    tracks = (track for life in (*play.actors, *play.commands) for track in life.tracks)
    if sum(len(track.gaps) + 1 for track in tracks) > MAX_VALUES:
        raise ReplayError(f"a chunk holds more than the limit of {MAX_VALUES} values")
    actors, commands = _samples(play.actors), _samples(play.commands)
    changes, cues, events = _by_offset(play.changes), _by_offset(play.cues), _by_offset(play.events)
    lasting_from = dict(play.lasting)
    lasting = lasting_from.get(0, [])
    for at, check in enumerate(play.checks):
        lasting = lasting_from.get(at, lasting)
        given = (next(commands), changes[at], cues[at], events[at], lasting)
        yield Moment(first + at, next(actors), check, *given)


def _by_offset(rows: list[tuple[int, _T]]) -> dict[int, list[_T]]:
    found = defaultdict(list)
    for offset, row in rows:
        found[offset].append(row)
    return found


def _lives(ticks: list[dict[int, Sample]]) -> list[Life]:
    runs: list[tuple[int, int, list[Sample]]] = []
    latest: dict[int, tuple[int, int, list[Sample]]] = {}
    for offset, samples in enumerate(ticks):
        if len(samples) > MAX_ACTORS:
            raise ReplayError(f"a replay holds at most {MAX_ACTORS} actors at a time")
        for key, sample in samples.items():
            run = latest.get(key)
            if run and run[1] + len(run[2]) == offset and _same_shape(run[2][-1], sample):
                run[2].append(sample)
            else:
                latest[key] = (key, offset, [sample])
                runs.append(latest[key])
    return [_life(*run) for run in runs]


def _same_shape(a: Sample, b: Sample) -> bool:
    return a is b or (a.keys == b.keys and a.kind == b.kind and a.template == b.template)


def _life(key: int, first: int, samples: list[Sample]) -> Life:
    start = samples[0]
    if len(start.keys) > MAX_FIELDS:
        raise ReplayError(f"a replay holds at most {MAX_FIELDS} fields of an actor")
    changed = [(at, b.values) for at, (a, b) in enumerate(pairwise(samples), 1) if a is not b]
    tracks = []
    for index, value in enumerate(start.values):
        times, values = [0], [value]
        for at, row in changed:
            if row[index] != values[-1]:
                times.append(at)
                values.append(row[index])
        tracks.append(_track(_differences(times)[1:], values))
    return Life(key, start.kind, start.template, first, len(samples), start.keys, tracks)


def _track(gaps: list[int], values: list[Any]) -> Track:
    if len(values) >= _FEWEST_FOR_COLUMNS:
        width = len(values[0]) if type(values[0]) is list else 0
        rows = 0 < width <= _MOST_COLUMNS and all(
            type(value) is list and len(value) == width for value in values
        )
        series = [list(column) for column in zip(*values, strict=True)] if rows else [values]
        columns = [column for numbers in series if (column := _column(numbers))]
        if len(columns) == len(series):
            return Track(gaps, [], columns, not rows)
    return Track(gaps, values, [], False)


def _column(values: list[Any]) -> Column | None:
    """None unless they would come back exactly."""
    kinds = set(map(type, values))
    if kinds not in ({int}, {float}) or not all(-_LARGEST < value < _LARGEST for value in values):
        return None
    divisor, numbers = 0, values
    if kinds == {float}:
        for divisor in _DIVISORS:
            if all(round(value * divisor) / divisor == value for value in values):
                break
        numbers = [round(value * divisor) for value in values]
        if _encode([number / divisor for number in numbers]) != _encode(values):
            return None
    once = _differences(numbers)
    choices = (numbers, once, _differences(once))
    order = min(range(3), key=lambda order: sum(map(int.bit_length, choices[order])))
    return Column(divisor, order, choices[order])


def _differences(numbers: list[int]) -> list[int]:
    return list(map(sub, numbers, [0, *numbers]))


def _values(track: Track) -> list[Any]:
    count, series = len(track.gaps) + 1, []
    for column in track.columns:
        numbers: list[Any] = column.numbers
        for _ in range(column.order):
            numbers = list(accumulate(numbers))
        series.append([n / column.divisor for n in numbers] if column.divisor else numbers)
    if any(len(values) != count for values in series or [track.values]):
        raise ReplayError("a field has the wrong number of values")
    if not series:
        return track.values
    return series[0] if track.scalar else [list(row) for row in zip(*series, strict=True)]


def _samples(lives: list[Life]) -> Iterator[dict[int, Sample]]:
    """For each tick in turn, without end."""
    begun: dict[int, list[tuple[int, Sample]]] = defaultdict(list)
    ended: dict[int, list[int]] = defaultdict(list)
    changed: dict[int, dict[int, dict[int, Any]]] = defaultdict(lambda: defaultdict(dict))
    for life in lives:
        if len(life.tracks) != len(life.keys) or not life.ticks:
            raise ReplayError("an actor has the wrong number of fields or ticks")
        start = []
        for index, track in enumerate(life.tracks):
            value, *later = _values(track)
            start.append(value)
            if sum(track.gaps) >= life.ticks or 0 in track.gaps:
                raise ReplayError("a field changes outside its actor's life")
            for at, value in zip(accumulate(track.gaps), later, strict=True):
                changed[life.first + at][life.id][index] = value
        begun[life.first].append((life.id, Sample(life.kind, life.template, life.keys, start)))
        ended[life.first + life.ticks].append(life.id)
    now: dict[int, Sample] = {}
    offset = 0
    while True:
        now = dict(now)
        for key in ended.pop(offset, ()):
            del now[key]
        for key, sample in begun.pop(offset, ()):
            if key in now or len(now) >= MAX_ACTORS:
                raise ReplayError(f"two actors share an id, or there are over {MAX_ACTORS}")
            now[key] = sample
        for key, fields in changed.pop(offset, {}).items():
            last = now[key]
            values = list(last.values)
            for index, value in fields.items():
                values[index] = value
            now[key] = Sample(last.kind, last.template, last.keys, values)
        yield now
        offset += 1
