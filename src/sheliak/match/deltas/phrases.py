"""What a match keeps saying, sent to each viewer once and from then on referred to.

Cues and events name a phrase by its number. All phrases together are also the dictionary with
which changes are deflated. Only public things may go in: every viewer gets them all.
"""

from typing import Any

from ..frames import encode

MAX_PHRASES = 1024
MAX_PHRASE_BYTES = 24_000
_LONGEST = 1000
_ROOM_FOR_SAMPLES = 8000


class Phrasebook:
    """It only grows. Once it is full, new things are spelled out each time."""

    def __init__(self) -> None:
        self.phrases: tuple[bytes, ...] = ()
        self.dictionary = b""
        self._numbers: dict[bytes, int] = {}
        self._sampled: set[tuple[str, str]] = set()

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

    def sample_texts(self, value: Any) -> None:
        if type(value) is str:
            if len(value) > 5 and (phrase := encode(value)) not in self.dictionary:
                self.number(phrase, _ROOM_FOR_SAMPLES)
        elif type(value) is dict:
            for item in (*value, *value.values()):
                self.sample_texts(item)
        elif type(value) is list:
            for item in value:
                self.sample_texts(item)
