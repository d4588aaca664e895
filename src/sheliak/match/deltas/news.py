"""Cues and events as a phrase, which holds their names and layout, and a few whole numbers."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import msgspec

from sheliak.core import Cue, Triple
from sheliak.core.cues import CueEvent

from ..frames import Event, encode
from .bounds import MAX_VALUES
from .integers import LARGEST
from .phrases import MAX_PHRASES, Phrasebook
from .rounding import CUE_STEPS, is_modest, steps

_ACTOR, _INSTIGATOR, _ITS_OWN, _POSITION, _SAME_PLACE, _NORMAL, _KEY = (1 << n for n in range(7))
_UNIT, _WHOLE, _FRACTION, _HUGE, _SAME_SOURCE, _UP = (1 << n for n in range(7, 13))
_UPWARDS = (0.0, 0.0, 1.0)
_INT, _WHOLE_FLOAT, _OTHER = range(3)


class _CueShape(msgspec.Struct, array_like=True, tag=0):
    tag: str
    event: CueEvent
    sound: str
    visual: str
    parts: int


class _EventShape(msgspec.Struct, array_like=True, tag=1):
    name: str
    fields: dict[str, Literal[0, 1, 2] | str | bool | None]
    """Texts and truths stand for themselves; a number says how the value is sent."""


_decode_shape = lru_cache(MAX_PHRASES)(msgspec.msgpack.Decoder(_CueShape | _EventShape).decode)


class Items(NamedTuple):
    """The cues and events of one capture."""

    numbers: list[int]
    extras: list[Any]
    """Whatever is not a small whole number."""
    last: int = 0
    """The phrase of its last item. Each is sent as its step from the one before."""


def write_items(cues: Sequence[Cue], events: Sequence[Event], book: Phrasebook) -> Items:
    parts: list[tuple[object, Items]] = []
    place = None
    for last, cue in zip((None, *cues), cues, strict=False):
        parts.append(_split_cue(cue, last, place))
        place = place if cue.position is None else tuple(cue.position)
    parts += map(_split_event, events)
    numbers, extras, before = [len(parts)], list[Any](), 0
    for shape, own in parts:
        number = book.number(phrase := encode(shape))
        numbers += (number - before, *own.numbers)
        extras += own.extras if number else (phrase, *own.extras)
        before = number
    return Items(numbers, extras, before)


def joined(first: Items, second: Items) -> Items:
    if not second.numbers[0]:
        return first
    count, step = first.numbers[0] + second.numbers[0], second.numbers[1] - first.last
    numbers = [count, *first.numbers[1:], step, *second.numbers[2:]]
    return Items(numbers, first.extras + second.extras, second.last)


def _source(cue: Cue) -> tuple[int | None, int | None, int]:
    return cue.actor, cue.instigator, cue.key


def _split_cue(cue: Cue, last: Cue | None, last_place: object) -> tuple[_CueShape, Items]:
    parts, numbers, extras = 0, [], []
    if cue.actor is not None:
        parts |= _ACTOR
        numbers.append(cue.actor)
    if cue.instigator is not None:
        parts |= _ITS_OWN if cue.instigator == cue.actor else _INSTIGATOR
        numbers += [cue.instigator] * (cue.instigator != cue.actor)
    if cue.key:
        parts |= _KEY
        numbers.append(cue.key)
    if numbers and last is not None and _source(last) == _source(cue):
        parts, numbers = _SAME_SOURCE, []
    magnitude = cue.magnitude
    if not is_modest(magnitude) or any(abs(number) >= LARGEST for number in numbers):
        parts |= _HUGE
        kept = steps(magnitude, CUE_STEPS) / CUE_STEPS if is_modest(magnitude) else magnitude
        numbers, extras = [], [[cue.actor, cue.instigator, cue.key, kept]]
    elif (size := steps(magnitude, CUE_STEPS)) == CUE_STEPS:
        parts |= _UNIT
    elif size:
        parts |= _FRACTION if size % CUE_STEPS else _WHOLE
        numbers.append(size if size % CUE_STEPS else size // CUE_STEPS)
    if cue.position is not None:
        parts |= _SAME_PLACE if tuple(cue.position) == last_place else _POSITION
        if parts & _POSITION:
            numbers += [steps(value, CUE_STEPS) for value in cue.position]
    if cue.normal is not None and tuple(cue.normal) == _UPWARDS:
        parts |= _UP
    elif cue.normal is not None:
        parts |= _NORMAL
        numbers += [steps(value, CUE_STEPS) for value in cue.normal]
    return _CueShape(cue.tag, cue.event, cue.sound, cue.visual, parts), Items(numbers, extras)


def _split_event(event: Event) -> tuple[_EventShape, Items]:
    fields: dict[str, Any] = {}
    items = Items([], [])
    for name, value in event.fields.items():
        kind = type(value)
        if value is None or kind is bool or (kind is str and len(value) <= 64):
            fields[name] = value
        elif (kind is int or (kind is float and value.is_integer())) and abs(value) < LARGEST:
            fields[name] = _INT if kind is int else _WHOLE_FLOAT
            items.numbers.append(int(value))
        else:
            fields[name] = _OTHER
            items.extras.append(value)
    return _EventShape(event.name, fields), items


class ItemReader:
    def __init__(self, numbers: Iterator[int], extras: Iterator[Any], phrases: Sequence[bytes]):
        self._numbers, self._extras, self._phrases = numbers, extras, phrases
        self._place: Triple | None = None
        self._source: tuple[int | None, int | None, int] = (None, None, 0)
        self._values = 0

    def read(self) -> tuple[list[Cue], list[Event]]:
        """The next capture's."""
        cues, events, number = [], [], 0
        for _ in range(next(self._numbers)):
            number += next(self._numbers)
            if number:
                shape = _decode_shape(self._phrases[number - 1])
            else:
                shape = _decode_shape.__wrapped__(next(self._extras))
            if isinstance(shape, _CueShape):
                cues.append(self._cue(shape))
                self._values += 10
            else:
                fields = {name: self._value(how) for name, how in shape.fields.items()}
                events.append(Event(shape.name, fields))
                self._values += 4 + len(fields)
            if self._values > MAX_VALUES:
                raise ValueError("it holds too many cues and events")
        return cues, events

    def _value(self, how: Any) -> Any:
        if type(how) is not int:
            return how
        if how == _OTHER:
            return next(self._extras)
        return next(self._numbers) if how == _INT else float(next(self._numbers))

    def _cue(self, shape: _CueShape) -> Cue:
        parts, numbers = shape.parts, self._numbers
        if parts & _HUGE:
            actor, instigator, key, magnitude = msgspec.convert(
                next(self._extras), tuple[int | None, int | None, int, float]
            )
        else:
            actor = next(numbers) if parts & _ACTOR else None
            instigator = actor if parts & _ITS_OWN else None
            if parts & _INSTIGATOR:
                instigator = next(numbers)
            key = next(numbers) if parts & _KEY else 0
            if parts & _SAME_SOURCE:
                actor, instigator, key = self._source
            magnitude = 1.0 if parts & _UNIT else 0.0
            if parts & (_WHOLE | _FRACTION):
                magnitude = next(numbers) / (1 if parts & _WHOLE else CUE_STEPS)
        self._source = actor, instigator, key
        if parts & _POSITION:
            self._place = self._triple()
        position = self._place if parts & (_POSITION | _SAME_PLACE) else None
        normal = self._triple() if parts & _NORMAL else _UPWARDS if parts & _UP else None
        tag, event, sound, visual = shape.tag, shape.event, shape.sound, shape.visual
        return Cue(tag, event, actor, instigator, position, normal, magnitude, key, sound, visual)

    def _triple(self) -> Triple:
        numbers = self._numbers
        return next(numbers) / CUE_STEPS, next(numbers) / CUE_STEPS, next(numbers) / CUE_STEPS
