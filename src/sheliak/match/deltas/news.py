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
_UNIT, _WHOLE, _FRACTION, _HUGE = (1 << n for n in range(7, 11))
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


def write_items(cues: Sequence[Cue], events: Sequence[Event], book: Phrasebook) -> Items:
    items, place = Items([len(cues) + len(events)], []), None
    for cue in cues:
        _add(items, book, *_split_cue(cue, place))
        place = place if cue.position is None else cue.position
    for event in events:
        _add(items, book, *_split_event(event))
    return items


def joined(first: Items, second: Items) -> Items:
    count = first.numbers[0] + second.numbers[0]
    return Items([count, *first.numbers[1:], *second.numbers[1:]], first.extras + second.extras)


def _add(items: Items, book: Phrasebook, shape: object, own: Items) -> None:
    phrase = encode(shape)
    number = book.number(phrase)
    if not number:
        items.extras.append(phrase)
    items.numbers.append(number)
    items.numbers.extend(own.numbers)
    items.extras.extend(own.extras)


def _split_cue(cue: Cue, last_place: Triple | None) -> tuple[_CueShape, Items]:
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
        parts |= _SAME_PLACE if cue.position == last_place else _POSITION
        if parts & _POSITION:
            numbers += [steps(value, CUE_STEPS) for value in cue.position]
    if cue.normal is not None:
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
        self._values = 0

    def read(self) -> tuple[list[Cue], list[Event]]:
        """The next capture's."""
        cues, events = [], []
        for _ in range(next(self._numbers)):
            number = next(self._numbers)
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
            magnitude = 1.0 if parts & _UNIT else 0.0
            if parts & (_WHOLE | _FRACTION):
                magnitude = next(numbers) / (1 if parts & _WHOLE else CUE_STEPS)
        if parts & _POSITION:
            self._place = self._triple()
        position = self._place if parts & (_POSITION | _SAME_PLACE) else None
        normal = self._triple() if parts & _NORMAL else None
        tag, event, sound, visual = shape.tag, shape.event, shape.sound, shape.visual
        return Cue(tag, event, actor, instigator, position, normal, magnitude, key, sound, visual)

    def _triple(self) -> Triple:
        numbers = self._numbers
        return next(numbers) / CUE_STEPS, next(numbers) / CUE_STEPS, next(numbers) / CUE_STEPS
