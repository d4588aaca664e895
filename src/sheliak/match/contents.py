"""What a match is made of, as digests, so that a client or a replay can tell if it differs."""

import json
from collections.abc import Iterable, Iterator
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path

import msgspec

from sheliak.content import Catalog
from sheliak.content.files import entries, fold
from sheliak.content.limits import MAX_FOLDER_DEPTH
from sheliak.core import SheliakError

_TEXT = (".toml", ".py", ".gltf", ".obj", ".mtl", ".bvh", ".json", ".csv", ".glsl")
_BINARY = (".glb", ".bin", ".fbx", ".npy", ".npz", ".png", ".jpg", ".jpeg", ".wav", ".ogg")
# Beside its manifest, a feature under development gathers much that is no part of the game.
_AT_THE_TOP = (".py", ".gltf", ".glb", ".bin", ".obj", ".bvh", ".fbx", "feature.toml")
_SKIPPED_FOLDERS = ("tests", "docs", "venv", "build", "dist")


class Contents(msgspec.Struct, frozen=True, array_like=True):
    features: dict[str, dict[str, bytes]]
    """A digest of each file, by feature and path."""
    overrides: tuple[str, ...]

    def digest(self) -> bytes:
        return blake2b(msgspec.msgpack.encode(self, order="sorted"), digest_size=16).digest()


def contents_of(catalog: Catalog, feature_names: Iterable[str]) -> Contents:
    """Those of the features that are installed."""
    features = {
        name: dict(_digests(catalog.features[name].folder))
        for name in sorted(feature_names)
        if name in catalog.features
    }
    overrides = [one for one in catalog.overrides if one.asset_id.partition(":")[0] in features]
    texts = (
        f"{one.asset_id}.{'.'.join(one.path)}="
        + json.dumps(one.value.plain(), sort_keys=True, default=str, ensure_ascii=False)
        for one in sorted(overrides, key=lambda one: (one.asset_id, one.path))
    )
    return Contents(features, tuple(texts))


def _digests(folder: Path, above: tuple[str, ...] = ()) -> Iterator[tuple[str, bytes]]:
    try:
        for entry in entries(folder):
            name = fold(entry.name)
            if entry.is_dir():
                if len(above) < MAX_FOLDER_DEPTH and (above or name not in _SKIPPED_FOLDERS):
                    yield from _digests(Path(entry.path), (*above, name))
            elif entry.is_file() and name.endswith(_TEXT + _BINARY if above else _AT_THE_TOP):
                stat = entry.stat()
                yield "/".join((*above, name)), _digest(entry.path, stat.st_mtime_ns, stat.st_size)
    except OSError as error:
        raise SheliakError(f"{error.filename}: cannot be read: {error.strerror}") from None


@lru_cache(maxsize=8192)
def _digest(path: str, _changed: int, _size: int) -> bytes:
    data = Path(path).read_bytes()
    if path.lower().endswith(_TEXT):
        data = data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
    return blake2b(data, digest_size=8).digest()
