"""What a match keeps saying, sent to each viewer once and from then on referred to.

Cues and events name a phrase by its number. All phrases together are also the dictionary with
which changes are deflated. Only public things may go in: every viewer gets them all.
"""

from typing import Any

from ..frames import encode

MAX_PHRASES = 1024
MAX_PHRASE_BYTES = 24_000
_LONGEST = 1000
_LONGEST_CHANGE = 120
_ROOM_FOR_SAMPLES = 8000


class Phrasebook:
    """It only grows. Once it is full, new things are spelled out each time."""

    def __init__(self) -> None:
        self.phrases: tuple[bytes, ...] = ()
        self.dictionary = b""
        self._numbers: dict[bytes, int] = {}
        self._sampled: set[tuple[str, str] | bytes] = set()

    def number(self, phrase: bytes, room: int = MAX_PHRASE_BYTES) -> int:
        """Its number, from 1; or 0 if it is new and there is no room."""
        number = self._numbers.get(phrase, 0)
        if (
            not number
            and len(phrase) <= min(_LONGEST, room - len(self.dictionary))
            and len(self.phrases) < MAX_PHRASES
        ):
            self.phrases += (phrase,)
            self.dictionary += phrase
            number = self._numbers[phrase] = len(self.phrases)
        return number

    def sample_actor(self, kind: str, template: str, record: Any) -> None:
        """Keep one actor of each sort, so that the next to be spawned costs few bytes."""
        if (kind, template) not in self._sampled and self.number(encode(record), _ROOM_FOR_SAMPLES):
            self._sampled.add((kind, template))

    @property
    def has_room(self) -> bool:
        """Whether it takes more samples."""
        return len(self.dictionary) < _ROOM_FOR_SAMPLES and len(self._sampled) < MAX_PHRASES

    def sample_change(self, patch: Any) -> None:
        """Keep one change of each form, so that the next costs little more than its numbers."""
        form = encode(_form(patch))
        if form not in self._sampled and len(form) <= _LONGEST_CHANGE:
            self._sampled.add(form)
            self.number(encode(patch), _ROOM_FOR_SAMPLES)


def _form(value: Any) -> Any:
    if type(value) is dict:
        return {key: _form(item) for key, item in value.items()}
    if type(value) is list:
        return [_form(item) for item in value]
    return value if type(value) is str else None
