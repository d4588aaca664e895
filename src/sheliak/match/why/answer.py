"""An answer: a sentence, the same as facts, and the reasons beneath it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from math import isfinite
from typing import Any, NamedTuple


class Place(NamedTuple):
    file: str
    """In full. For a `--set`, the option's text, with line 0."""
    line: int
    short: str
    """`FILE:LINE`, from the feature's folder."""


@dataclass(frozen=True)
class Answer:
    """`code` and `facts` are for programs; `text` is for people, and its wording may change."""

    code: str
    text: str
    because: tuple["Answer", ...] = ()
    place: Place | None = None
    facts: Mapping[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        return "\n".join(
            "  " * depth + part.text + (f"  [{part.place.short}]" if part.place else "")
            for depth, part in self.walk()
        )

    def __getitem__(self, fact: str) -> Any:
        return self.facts[fact]

    def walk(self, depth: int = 0) -> Iterator[tuple[int, "Answer"]]:
        """Itself and all beneath it, in reading order, each with its depth."""
        yield depth, self
        for reason in self.because:
            yield from reason.walk(depth + 1)

    def find_all(self, code: str) -> list["Answer"]:
        return [part for _, part in self.walk() if part.code == code]

    def find(self, code: str) -> "Answer | None":
        """The first part with this code, at any depth."""
        return next(iter(self.find_all(code)), None)

    def as_dict(self) -> dict[str, Any]:
        """Plain data, which JSON takes."""
        return {
            "code": self.code,
            "text": self.text,
            "facts": dict(self.facts),
            "place": self.place and self.place._asdict(),
            "because": [reason.as_dict() for reason in self.because],
        }


def said(
    code: str,
    text: str,
    because: Iterable[Answer | None] = (),
    place: Place | None = None,
    **facts: Any,
) -> Answer:
    plain = {name: _plain(value) for name, value in facts.items()}
    return Answer(code, text, tuple(filter(None, because)), place, plain)


def section(code: str, title: str, parts: Iterable[Answer]) -> Answer | None:
    """A heading over some parts, or nothing if there are none."""
    found = tuple(parts)
    return said(code, title, found) if found else None


def number(value: float) -> str:
    return f"{round(value, 3) + 0.0:.10g}"


def time_left(seconds: float) -> str:
    return f"{number(round(seconds, 2))} s left" if isfinite(seconds) else "no time limit"


def short(asset_id: str) -> str:
    return asset_id.rpartition("/")[2]


def _plain(value: Any) -> Any:
    if isinstance(value, float):
        return float(value) if isfinite(value) else None
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return value if value is None or isinstance(value, int) else str(value)
