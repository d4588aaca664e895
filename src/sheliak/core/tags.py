"""Tags: dotted names that ignore case. Holding `A.B` satisfies a test for `A`."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Annotated

from pydantic import AfterValidator, ValidationInfo

from .errors import SheliakError, did_you_mean
from .handles import Handle
from .signals import Signal

MAX_TAG_LENGTH = 200
_WELL_FORMED = re.compile(r"\w+(\.\w+)*")


class TagError(SheliakError, ValueError):
    """A tag is malformed or undeclared."""


@lru_cache(maxsize=8192)
def lineage(tag: str) -> tuple[str, ...]:
    """The tag and then its ancestors, in lower case: `A.B` gives `a.b`, `a`."""
    parts = tag.lower().split(".")
    return tuple(".".join(parts[:end]) for end in range(len(parts), 0, -1))


def tag_matches(held: str, wanted: str) -> bool:
    """Whether `held` is `wanted` or one of its descendants."""
    return wanted.lower() in lineage(held)


def _well_formed(name: str) -> str:
    if len(name) > MAX_TAG_LENGTH:
        raise TagError(f"a tag has at most {MAX_TAG_LENGTH} characters, not {len(name)}")
    if not _WELL_FORMED.fullmatch(name):
        raise TagError(f"{name!r} is not a tag: write words joined by dots, like 'Status.Burning'")
    return name


class TagRegistry:
    """The declared tags, their spelling, and redirects from old names."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self._spelling: dict[str, str] = {}
        self._redirects: dict[str, str] = {}
        for name in names:
            self.declare(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._spelling.values())

    def __contains__(self, name: str) -> bool:
        return self._follow(name) in self._spelling

    def declare(self, name: str) -> None:
        """Declare a tag and its ancestors. The first spelling stays."""
        spelled = ""
        for part in _well_formed(name).split("."):
            spelled = f"{spelled}.{part}" if spelled else part
            spelled = self._spelling.setdefault(spelled.lower(), spelled)

    def redirect(self, old: str, new: str) -> None:
        old, step = _well_formed(old).lower(), _well_formed(new).lower()
        while step != old and step in self._redirects:
            step = self._redirects[step]
        if step == old:
            raise TagError(f"redirecting {old!r} to {new!r} makes a cycle")
        self._redirects[old] = new.lower()

    def resolve(self, name: str) -> str:
        """The declared spelling of `name`, after redirects."""
        spelled = self._spelling.get(self._follow(_well_formed(name)))
        if spelled is None:
            raise TagError(f"the tag {name!r} is not declared{did_you_mean(name, self)}")
        return spelled

    def _follow(self, name: str) -> str:
        name = name.lower()
        while name in self._redirects:
            name = self._redirects[name]
        return name


def _declared(name: str, info: ValidationInfo) -> str:
    registry: TagRegistry | None = getattr(info.context, "tags", None)
    return _well_formed(name) if registry is None else registry.resolve(name)


Tag = Annotated[str, AfterValidator(_declared)]
"""A field that holds a tag. In a feature's data the tag must be declared."""


class TagCounter:
    """The tags that something holds, counted."""

    __slots__ = ("_counts", "_exact", "_granted", "_spelling", "_watchers", "changed")

    def __init__(self, tags: Iterable[str] = ()) -> None:
        self._counts: dict[str, int] = {}
        self._exact: dict[str, int] = {}
        self._granted: dict[str, int] = {}
        self._spelling: dict[str, str] = {}
        self._watchers: dict[str, Signal[tuple[int, int]]] = {}
        self.changed: Signal[str] = Signal()
        """Emits the exact tag after each change of its count."""
        for tag in tags:
            self.add(tag)

    def __iter__(self) -> Iterator[str]:
        return iter([self._spelling[key] for key in self._exact])

    def __len__(self) -> int:
        return len(self._exact)

    def __contains__(self, tag: str) -> bool:
        return tag.lower() in self._counts

    def has(self, tag: str, *, exact: bool = False) -> bool:
        return tag.lower() in (self._exact if exact else self._counts)

    def has_any(self, tags: Iterable[str]) -> bool:
        counts = self._counts
        for tag in tags:  # noqa: SIM110 - on every activation, and twice as fast as any()
            if tag.lower() in counts:
                return True
        return False

    def has_all(self, tags: Iterable[str]) -> bool:
        return all(tag.lower() in self._counts for tag in tags)

    def count(self, tag: str, *, exact: bool = False) -> int:
        return (self._exact if exact else self._counts).get(tag.lower(), 0)

    def as_dict(self) -> dict[str, int]:
        """Exact counts by tag."""
        return {self._spelling[key]: count for key, count in self._exact.items()}

    def add(self, tag: str, count: int = 1) -> None:
        """Change a tag's count. It stops at zero."""
        keys, exact, counts = lineage(tag), self._exact, self._counts
        own = keys[0]
        held = exact.get(own, 0)
        if count < -held:
            count = -held
        if not count:
            return
        if own not in self._spelling:
            self._spelling[own] = tag
        if held + count:
            exact[own] = held + count
        else:
            del exact[own]
        watchers, news = self._watchers, []
        for key in keys:
            if total := counts.get(key, 0) + count:
                counts[key] = total
            else:
                del counts[key]
            if key in watchers:
                news.append((watchers[key], total))
        for signal, total in news:
            signal.emit((total - count, total))
        if self.changed.listeners:
            self.changed.emit(tag)

    def remove(self, tag: str, count: int = 1) -> None:
        self.add(tag, -count)

    def grant(self, *tags: str) -> Handle:
        """Add tags until the handle closes."""
        for tag in tags:
            _change(self._granted, tag.lower(), 1)
            self.add(tag)

        def revoke() -> None:
            for tag in tags:
                _change(self._granted, tag.lower(), -1)
                self.add(tag, -1)

        return Handle(revoke)

    def granted(self, tag: str) -> int:
        """How much of a tag's exact count the handles of `grant` hold."""
        return self._granted.get(tag.lower(), 0)

    def watch(
        self, tag: str, call: Callable[[int], object], *, every_change: bool = False
    ) -> Handle:
        """Call with the new count when it leaves or reaches zero, or on every change."""

        def on_change(change: tuple[int, int]) -> None:
            if every_change or 0 in change:
                call(change[1])

        return self._watchers.setdefault(tag.lower(), Signal()).connect(on_change)


def _change(counts: dict[str, int], key: str, by: int) -> None:
    total = counts.get(key, 0) + by
    if total:
        counts[key] = total
    else:
        del counts[key]
