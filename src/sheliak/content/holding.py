"""Counts who holds each loaded asset, and frees it with the last of them."""

from dataclasses import dataclass
from typing import Self

from .definition import Definition


@dataclass(slots=True)
class Entry:
    asset: Definition
    lineage: tuple[str, ...]
    contained: tuple[str, ...]
    """The assets that are values of its fields."""
    bundled: tuple[str, ...]
    """Its deferred references that the library's role loads."""
    holders: int = 0


class Lease:
    """Keeps assets loaded until it closes.

    It holds everything that they need directly, so assets that refer to each other are freed too.
    """

    def __init__(self, entries: dict[str, Entry]) -> None:
        self.assets: tuple[Definition, ...] = ()
        """The assets that were asked for."""
        self._entries = entries
        self._held: dict[str, Entry] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        held, self._held, self.assets = self._held, {}, ()
        for asset_id, entry in held.items():
            entry.holders -= 1
            if not entry.holders:
                del self._entries[asset_id]

    def _hold(self, asset_id: str) -> list[Entry]:
        """Hold a loaded asset and those that it contains. Returns the newly held."""
        new, pending = [], [asset_id]
        for step in pending:
            if step not in self._held:
                entry = self._held[step] = self._entries[step]
                entry.holders += 1
                new.append(entry)
                pending += entry.contained
        return new

    def _share(self, other: "Lease") -> None:
        for asset_id in other._held:
            self._hold(asset_id)
