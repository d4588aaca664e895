"""A catalog whose data files are held as they were at one moment, and what differs between two."""

from copy import copy
from pathlib import Path

from .catalog import Catalog
from .documents import read_bytes
from .errors import ContentError
from .features import Feature, read_feature


def snapshot(catalog: Catalog) -> Catalog:
    """The same features, code and overrides, with the files that are on disk now.

    Its assets load from memory, so a later edit, good or broken, cannot reach them by accident.
    """
    fresh = copy(catalog)
    fresh.features = {name: _read_again(feature) for name, feature in catalog.features.items()}
    fresh._scopes, fresh._tables, fresh._texts = {}, {}, {}
    for cached in ("problems", "tags"):
        vars(fresh).pop(cached, None)
    for feature in fresh.features.values():
        for key, path in feature.files.paths.items():
            if key not in feature.files.refused:
                try:
                    fresh._texts[path] = read_bytes(path)
                except ContentError:
                    continue  # Whoever loads it is told why.
    return fresh


def with_files_of(catalog: Catalog, fresh: Catalog) -> Catalog:
    """`fresh`, with the overrides of `catalog`."""
    other = copy(fresh)
    other._overrides = catalog._overrides
    return other


def edited_assets(old: Catalog, fresh: Catalog) -> set[str]:
    """The ids whose files are new, gone or changed, and those that may name a new or gone one.

    If `old` is no snapshot, or a manifest has changed, that is all of them.
    """
    before, after = _texts_by_id(old), _texts_by_id(fresh)
    manifests = ([f.manifest.plain() for f in c.features.values()] for c in (old, fresh))
    if next(manifests) != next(manifests):
        return {*before, *after}
    edited = {key for key, text in after.items() if text is None or before.get(key) != text}
    moved = before.keys() ^ after.keys()
    names = {key.rpartition("/")[2] for key in moved}
    for key, text in after.items() if names else ():
        # Without its zeros, UTF-16 is near enough to UTF-8 for this.
        words = (text or b"").replace(b"\0", b"").decode(errors="replace").lower()
        if any(name in words or not name.isascii() for name in names):
            edited.add(key)
    return edited | moved


def file_of(catalog: Catalog, asset_id: str) -> Path | None:
    name, _, key = asset_id.partition(":")
    return catalog.features[name].files.paths.get(key)


def _texts_by_id(catalog: Catalog) -> dict[str, bytes | None]:
    return {
        f"{name}:{key}": catalog._texts.get(path)
        for name, feature in catalog.features.items()
        for key, path in feature.files.paths.items()
    }


def _read_again(feature: Feature) -> Feature:
    fresh = read_feature(feature.folder)
    if fresh.name != feature.name:
        if not fresh.problems:
            cause = f"name: it is running as {feature.name!r}; start Sheliak again to rename it"
            fresh.problems.append(fresh.problem(cause, "name"))
        fresh.name = feature.name
    return fresh
