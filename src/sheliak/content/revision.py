"""A library's assets as a newer catalog has them: loaded to one side, then moved in at once."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

from .catalog import Catalog
from .definition import Definition
from .errors import ContentError, Problem, refusal
from .grafting import forget_cached, graft, leaves, repoint, same_inside
from .library import Library
from .snapshots import edited_assets, file_of, with_files_of
from .staging import Staging


class Revision:
    """Raises `ContentError` if anything is wrong. Until `commit`, the library is untouched.

    A changed asset takes its new values in place, so that whoever holds it has them. One whose
    type is in `whole` is replaced instead, so that what is using it can finish with the old.
    `files` are changed files that are not TOML, such as a level's or a character's.
    """

    def __init__(
        self,
        library: Library,
        fresh: Catalog,
        experience_id: str,
        whole: Collection[str],
        files: Collection[Path] = (),
    ) -> None:
        self._library, self._whole = library, whole
        self.draft = Library(with_files_of(library.catalog, fresh), library.role)
        """Holds the new version of every asset."""
        self.changed: list[str] = []
        self.replaced: set[str] = set()
        self.deleted = [key for key in library.loaded if file_of(fresh, key) is None]
        if experience_id in self.deleted:
            file = file_of(library.catalog, experience_id)
            raise refusal("this experience is being played; put its file back", file, 1)
        edited = edited_assets(library.catalog, fresh)
        touched = {key for key in library.loaded if files and self._reads(key, files)}
        self._stale = self._stale_ids(edited | touched)
        for key, entry in library._entries.items():
            if key not in self._stale:
                self.draft._entries[key] = replace(entry, holders=1)
        self.staging = Staging(self.draft, experience_id, None)
        self._load(edited)
        self._compare(touched)

    def old(self, asset_id: str) -> Any:
        return self._library._entries[asset_id].asset

    def new(self, asset_id: str) -> Any:
        return self.draft._entries[asset_id].asset

    def commit(self) -> None:
        library, entries = self._library, self._library._entries
        library.catalog = self.draft.catalog
        library._full_ids.clear()
        # An asset comes after those that it contains.
        for key, drafted in self._drafted.items():
            if key not in entries:
                entries[key] = replace(drafted, asset=self.repointed(drafted.asset), holders=0)
                for keeper in library._keepers:
                    keeper._hold(key)
                continue
            entry = entries[key]
            entry.lineage, entry.contained = drafted.lineage, drafted.contained
            entry.bundled = drafted.bundled
            if key in self.replaced:
                entry.asset = self.repointed(drafted.asset)
            elif key in self.changed:
                graft(entry.asset, self.repointed(drafted.asset), self._whole)
            if entry.asset.asset_type not in self._whole:
                # It may have worked something out from an asset that has changed in place.
                forget_cached(entry.asset)

    def repointed(self, drafted: Any) -> Any:
        """Something of the draft's, made to hold the library's assets. For after `commit`."""
        return repoint(drafted, self._live)

    def _live(self, asset: Definition) -> Definition:
        entry = self._library._entries.get(asset.id)
        return asset if entry is None else entry.asset

    def _reads(self, asset_id: str, files: Collection[Path]) -> bool:
        return any(isinstance(leaf, Path) and leaf in files for leaf in self._paths(asset_id))

    def _paths(self, asset_id: str) -> list[Any]:
        asset = self.old(asset_id)
        listed = getattr(asset, "files", None)
        return [*leaves(asset), *(listed() if callable(listed) else ())]

    def _stale_ids(self, edited: set[str]) -> set[str]:
        """Those that are edited, extend one that is, or contain one of these."""
        entries = self._library._entries
        stale = {key for key, entry in entries.items() if not edited.isdisjoint(entry.lineage)}
        while more := {
            key
            for key, entry in entries.items()
            if key not in stale and not stale.isdisjoint(entry.contained)
        }:
            stale |= more
        return stale

    def _load(self, edited: set[str]) -> None:
        problems: list[Problem] = []
        draft, catalog = self.draft, self.draft.catalog
        try:
            for _ in self.staging.steps:
                pass
        except ContentError as error:
            problems += error.problems
        wanted = [key for key in self._library._entries if key not in self.deleted]
        # Edits to what is not in use yet are checked too: it may be asked for at any tick.
        unused = [key for key in sorted(edited) if file_of(catalog, key) is not None]
        unused = [key for key in unused if key.partition(":")[0] in self.staging.features]
        try:
            draft.acquire(*(key for key in wanted if key in self._stale))
            self._drafted = {
                key: entry
                for key, entry in draft._entries.items()
                if key in self._stale or key not in self._library._entries
            }
            draft.acquire(*unused).close()
        except ContentError as error:
            problems += error.problems
        if problems:
            raise ContentError(problems)

    def _compare(self, touched: set[str]) -> None:
        for key, drafted in self._drafted.items():
            if key not in self._stale:
                continue
            old, new = self.old(key), drafted.asset
            if key not in touched and same_inside(old, new, self.replaced):
                # So that nothing is built again for it.
                drafted.asset = old
                continue
            self.changed.append(key)
            if old.asset_type in self._whole or type(old) is not type(new):
                self.replaced.add(key)
